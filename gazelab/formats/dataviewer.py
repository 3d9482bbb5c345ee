"""Data Viewer's fixation and interest-area reports."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gazelab.domain.errors import file_error
from gazelab.domain.features import FEATURES
from gazelab.domain.gaze import ESSAY, MISSING, READER, REREAD, SESSION, SOURCE, TRIAL, Gaze
from gazelab.formats.tables import Column, Table, read_table

_FIXATION_COLUMNS = {
    "CURRENT_FIX_DURATION": "duration_ms",
    "CURRENT_FIX_START": "start_ms",
    "CURRENT_FIX_END": "end_ms",
    "CURRENT_FIX_X": "x_px",
    "CURRENT_FIX_Y": "y_px",
    "CURRENT_FIX_PUPIL": "pupil",
    "CURRENT_FIX_INTEREST_AREA_ID": "area_id",
}


def _optional(*names: str) -> list[Column]:
    return [Column(name, required=False) for name in names]


def _trial_keys(table: Table) -> pd.DataFrame:
    """Each row's session, trial and reader. The session defaults to the file's name, the reader to the session."""
    sessions = table.ids(SESSION) if SESSION in table else [table.path.stem] * len(table)
    readers = table.ids(READER) if READER in table else sessions
    return pd.DataFrame({SESSION: sessions, TRIAL: table.integers(TRIAL), READER: readers})


def read_fixation_report(path: Path) -> Gaze:
    duration, *others = _FIXATION_COLUMNS
    table = read_table(path, [Column(TRIAL), Column(duration), *_optional(SESSION, READER, *others)])
    keys = _trial_keys(table)
    fixations = pd.DataFrame({ours: table.numbers(name) for name, ours in _FIXATION_COLUMNS.items() if name in table})
    fixations["trial"] = keys.groupby([SESSION, TRIAL], sort=False).ngroup()
    return Gaze(keys.drop_duplicates([SESSION, TRIAL]), fixations.dropna(subset="duration_ms"))


def read_word_report(path: Path, required: Sequence[str] = ()) -> pd.DataFrame:
    """An interest-area report with its keys, gaze features and bins as numbers. Other cells stay text."""
    numeric = [REREAD, *(name for f in FEATURES for name in (f.column, f.bin_column))]
    known = _optional(SESSION, READER, ESSAY, SOURCE, MISSING, "IA_LABEL", *numeric)
    table = read_table(path, [Column(TRIAL), Column("IA_ID"), *map(Column, required), *known])
    if not any(feature.column in table for feature in FEATURES):
        raise file_error(path, f"it has none of the columns {', '.join(f.column for f in FEATURES)}.")
    words = table.cells.assign(IA_ID=table.integers("IA_ID"), **_trial_keys(table))
    return words.assign(**{name: table.numbers(name) for name in numeric if name in table})
