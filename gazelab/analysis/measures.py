"""Word measures, by Data Viewer's rules. Fixations are annotated once, and each measure is an aggregation."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gazelab.analysis.hits import OUTSIDE, area_rows
from gazelab.domain.gaze import MISSING, Gaze


def word_report(gaze: Gaze) -> pd.DataFrame:
    """The interest-area report: a row per area of each trial."""
    gaze = replace(gaze, fixations=gaze.fixations[~gaze.fixations["discarded"]])
    areas = gaze.areas
    trial, duration = gaze.fixations["trial"].to_numpy(), gaze.fixations["duration_ms"].to_numpy()
    # Area rows rise with trial and id, so "a later area" is a higher row, even across trials.
    area = area_rows(gaze)
    inside = area != OUTSIDE
    following = np.where(np.roll(trial, -1) == trial, np.roll(area, -1), OUTSIDE)
    following[-1:] = OUTSIDE
    furthest = np.maximum.accumulate(area)
    starts_run = area != np.concatenate([[OUTSIDE], area[:-1]])
    fixated, first = np.unique(area[inside], return_index=True)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(area[inside], values[inside], len(areas))

    def at_first_fixation(values: np.ndarray) -> np.ndarray:
        result = np.full(len(areas), np.nan)
        result[fixated] = values[inside][first]
        return result

    count = total(np.ones(len(area)))
    regressions = total((area == furthest) & (following != OUTSIDE) & (following < area))
    measures = pd.DataFrame(
        {
            "IA_DWELL_TIME": total(duration),
            "IA_FIXATION_COUNT": count,
            "IA_FIRST_FIXATION_DURATION": at_first_fixation(duration),
            "IA_RUN_COUNT": total(starts_run),
            "IA_SKIP": at_first_fixation(area == furthest) != 1,
            "IA_REGRESSION_OUT": np.where(count > 0, regressions > 0, np.nan),
        },
        dtype=float,
    )
    trials = gaze.trials.iloc[areas["trial"]].reset_index(drop=True)
    no_data = ~areas["shown"] | (trials[MISSING].notna() if MISSING in trials else False)
    measures[no_data] = np.nan
    names = {"area_id": "IA_ID", "label": "IA_LABEL"}
    names |= {edge: f"IA_{edge.upper()}" for edge in ("left", "top", "right", "bottom")}
    return pd.concat([trials, areas[list(names)].rename(columns=names), measures], axis=1)
