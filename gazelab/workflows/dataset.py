"""A study's binned gaze, as a report and as a dataset."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gazelab.analysis.measures import word_report
from gazelab.domain.errors import file_error
from gazelab.domain.features import FEATURES, GazeEssay
from gazelab.domain.gaze import ESSAY, SOURCE
from gazelab.domain.study import Study
from gazelab.formats.dataset import write_dataset
from gazelab.store.gaze import study_gaze
from gazelab.store.session import Session, read_sessions
from gazelab.store.study import open_study
from gazelab.workflows.bins import add_bins

log = logging.getLogger(__name__)


def chosen_sessions(study: Study, readers: Sequence[str] | None = None) -> list[Session]:
    """The sessions to pool, which all come from one kind of tracker: the real one, if any do."""
    sessions = [session for session in read_sessions(study.folder) if session.trials]
    if not sessions:
        raise file_error(study.folder, "the study has no completed trial yet. Record a session first.")
    known = [session.reader_id for session in sessions]
    if unknown := [id for id in readers or () if id not in known]:
        raise file_error(study.folder, f"there is no reader {', '.join(unknown)}. It has {', '.join(known)}.")
    sessions = [session for session in sessions if not readers or session.reader_id in readers]
    real = [session for session in sessions if session.source not in ("simulated", "mouse")]
    if len({session.source for session in sessions}) == 1 or len(real) == len(sessions):
        return sessions
    if readers or not real:
        kinds = ", ".join(f"{session.reader_id} ({session.source})" for session in sessions)
        raise file_error(study.folder, f"real, simulated and mouse gaze never pool. Choose one kind from {kinds}.")
    log.warning("Left out as not real gaze: %s.", ", ".join(s.reader_id for s in sessions if s not in real))
    return real


def binned_words(study: Study, readers: Sequence[str] | None = None, include_reread: bool = False) -> pd.DataFrame:
    """The study's interest-area report with bins."""
    words = word_report(study_gaze(study, chosen_sessions(study, readers)))
    return add_bins(words, include_reread=include_reread)


def study_dataset(study: Study, readers: Sequence[str] | None = None, include_reread: bool = False) -> list[GazeEssay]:
    """Each essay that was read, with each word's mean bins over the readers who have data for it."""
    words = binned_words(study, readers, include_reread)
    means = words.groupby([ESSAY, "IA_ID"])[[feature.bin_column for feature in FEATURES]].mean()
    read = set(means.dropna(how="all").index.get_level_values(ESSAY))
    source = words[SOURCE].iat[0]
    return [GazeEssay(essay, means.loc[essay.id].to_numpy(), source) for essay in study.essays if essay.id in read]


def export_dataset(folder: Path, path: Path, *, readers: Sequence[str] | None = None) -> None:
    write_dataset(study_dataset(open_study(folder), readers), path)
