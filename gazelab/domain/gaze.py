"""Gaze data from any source, in one shape."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SESSION, TRIAL, READER = "RECORDING_SESSION_LABEL", "TRIAL_INDEX", "READER"
# Trial columns that only some sources have.
ESSAY, PROMPT, SOURCE = "ESSAY_ID", "PROMPT_ID", "GAZE_SOURCE"
MISSING = "MISSING_REASON"  # set when a trial's measures are missing, rather than zero
REREAD = "REREAD"  # 1 when the reader had already seen the essay in an interrupted attempt

# Samples are an array with these columns; gaze is NaN where the eye was lost.
SAMPLE_COLUMNS = ("time_ms", "x_px", "y_px", "pupil")
Samples = NDArray[np.float64]

_TIMES = {"trial": 0, "start_ms": np.nan, "end_ms": np.nan, "duration_ms": np.nan}
_EDGES = dict.fromkeys(("left", "top", "right", "bottom"), np.nan)
# Each table's columns, with the value that stands in when a source lacks one.
_COLUMNS: Mapping[str, Mapping[str, object]] = {
    "fixations": {**_TIMES, "x_px": np.nan, "y_px": np.nan, "pupil": np.nan, "page": 1, "area_id": np.nan},
    "saccades": {
        **_TIMES,
        **dict.fromkeys(("start_x_px", "start_y_px", "end_x_px", "end_y_px"), np.nan),
        "amplitude_deg": np.nan,
        "peak_velocity_deg_s": np.nan,
    },
    "blinks": _TIMES,
    "areas": {"trial": 0, "area_id": 0, "label": "", **_EDGES, "page": 1, "line": np.nan, "shown": True},
}


@dataclass(frozen=True, eq=False)
class Gaze:
    """Trials with their events and interest areas.

    `trials` has a row per trial, under report column names: SESSION, TRIAL, READER and whatever else the
    source knows. Every column is copied to the reports. In the other tables, `trial` is a row number in
    `trials`, and rows are sorted by trial and then by time or by area id. Times count from the start of the
    trial's reading period. A fixation's `area_id` is the source's own, used where there are no coordinates.
    Columns that a source leaves out are filled in, and extra ones are kept.
    """

    trials: pd.DataFrame
    fixations: pd.DataFrame
    areas: pd.DataFrame = field(default_factory=pd.DataFrame)
    saccades: pd.DataFrame = field(default_factory=pd.DataFrame)
    blinks: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __post_init__(self) -> None:
        for name, columns in _COLUMNS.items():
            table = getattr(self, name)
            table = table.assign(**{key: value for key, value in columns.items() if key not in table})
            table = table.astype({key: type(value) for key, value in columns.items()})
            order = ["trial", "area_id" if name == "areas" else "start_ms"]
            object.__setattr__(self, name, table.sort_values(order, kind="stable", ignore_index=True))
        object.__setattr__(self, "trials", self.trials.reset_index(drop=True))
