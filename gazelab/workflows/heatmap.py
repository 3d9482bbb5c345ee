"""The heatmap of one essay or trial, from a study, a report or a dataset."""

from pathlib import Path

import pandas as pd

from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.features import FEATURES, Feature, feature_named
from gazelab.domain.gaze import ESSAY, READER, SOURCE, TRIAL
from gazelab.domain.heatmap import Heatmap
from gazelab.formats.dataset import GAZE_COLUMNS, read_dataset
from gazelab.formats.dataviewer import read_word_report
from gazelab.formats.tables import Column, read_table
from gazelab.store.study import open_study
from gazelab.workflows.bins import add_bins
from gazelab.workflows.dataset import binned_words


def heatmap(
    path: Path,
    *,
    essay: str | None = None,
    trial: int | None = None,
    reader: str | None = None,
    feature: str = "dt",
) -> Heatmap:
    chosen = feature_named(feature)
    if (essay is None) == (trial is None):
        raise GazelabError("Give either an essay or a trial.")
    if path.is_dir():
        words = binned_words(open_study(path), [reader] if reader else None)
    elif GAZE_COLUMNS[0] in read_table(path, [Column(GAZE_COLUMNS[0], required=False)]):
        if essay is None or reader:
            raise file_error(path, "a dataset holds means over readers. Give an essay, and no reader or trial.")
        return _of_dataset(path, essay, chosen)
    else:
        words = read_word_report(path, required=["IA_LABEL"])
        words = words if chosen.bin_column in words else add_bins(words)
    for column, value in ((READER, reader), (ESSAY, essay), (TRIAL, trial)):
        if value is not None:
            words = _where(words, column, value, path)
    return heatmap_of_words(words, chosen, f"Essay {essay}" if essay else f"Trial {trial}")


def heatmap_of_words(words: pd.DataFrame, feature: Feature, name: str) -> Heatmap:
    """The mean bins of binned report rows that are all about one text."""
    by_area = words.groupby("IA_ID")
    readers = words.loc[words[feature.bin_column].notna(), READER].unique()
    if (by_area["IA_LABEL"].nunique() > 1).any():
        raise GazelabError(f"{name} is a different text for different readers. Choose one with --reader.")
    whose = f"Reader {readers[0]}" if len(readers) == 1 else f"Mean of {len(readers)} readers"
    source = words[SOURCE].iat[0] if SOURCE in words else ""
    values = by_area[feature.bin_column].mean().to_numpy()
    labels = tuple(by_area["IA_LABEL"].first())
    return Heatmap(f"{name}: {feature.title}", _marked(whose, source), labels, values, "Bin", feature.top_bin)


def _marked(whose: str, source: str) -> str:
    return f"{whose} · {source.upper()} gaze" if source in ("simulated", "mouse") else whose


def _where(words: pd.DataFrame, column: str, value: object, path: Path) -> pd.DataFrame:
    if column not in words:
        raise file_error(path, f"there is no column {column}. Choose a trial instead.")
    if not (words[column] == value).any():
        known = ", ".join(map(str, words[column].unique()[:30]))
        raise file_error(path, f"no row has {column} {value}. It has {known}.")
    return words[words[column] == value]


def _of_dataset(path: Path, essay_id: str, feature: Feature) -> Heatmap:
    rows = {row.essay.id: row for row in read_dataset(path)}
    if essay_id not in rows:
        raise file_error(path, f"there is no essay {essay_id}. It has {', '.join(list(rows)[:30])}.")
    row = rows[essay_id]
    title, whose = f"Essay {essay_id}: {feature.title}", _marked("Mean of the dataset's readers", row.source)
    values = row.bins[:, FEATURES.index(feature)]
    return Heatmap(title, whose, tuple(row.essay.words), values, "Bin", feature.top_bin)
