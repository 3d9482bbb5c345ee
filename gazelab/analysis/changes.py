"""How cleaning and editing mark fixations. No row is ever removed, so every change can be seen and counted."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gazelab.domain.cleaning import DISCARDED, MERGED, MOVED, Discard
from gazelab.domain.gaze import Gaze


def changeable(gaze: Gaze) -> pd.DataFrame:
    """A copy of the fixations with `discard_reason`, and the recorded `raw_x_px` and `raw_y_px`."""
    fixations = gaze.fixations
    marks = {"discard_reason": "", "raw_x_px": fixations["x_px"], "raw_y_px": fixations["y_px"]}
    return fixations.assign(**{name: value for name, value in marks.items() if name not in fixations})


def discard(fixations: pd.DataFrame, chosen: ArrayLike, reason: Discard) -> None:
    """A fixation that is discarded already keeps its first reason."""
    fresh = np.asarray(chosen, bool) & ~fixations["discarded"].to_numpy()
    fixations.loc[fresh, "discard_reason"] = reason.value
    fixations["discarded"] |= fresh


def with_fixations(gaze: Gaze, fixations: pd.DataFrame) -> Gaze:
    """The gaze with these changed fixations, and each trial's count of the changes."""
    gone, merged = fixations["discarded"], fixations["discard_reason"] == Discard.MERGED.value
    shift = (fixations["x_px"] - fixations["raw_x_px"]).abs() + (fixations["y_px"] - fixations["raw_y_px"]).abs()
    kinds = {MERGED: merged, DISCARDED: gone & ~merged, MOVED: ~gone & (shift > 0)}
    counts = {name: np.bincount(fixations["trial"][own], minlength=len(gaze.trials)) for name, own in kinds.items()}
    fixations = fixations.assign(line=fixations["line"].mask(gone & fixations["line"].notna(), 0))
    return gaze.with_tables(trials=gaze.trials.assign(**counts), fixations=fixations)
