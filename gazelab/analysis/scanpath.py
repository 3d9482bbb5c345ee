"""Fixations annotated once with their areas, runs and passes, for the measures to aggregate."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gazelab.analysis.hits import OUTSIDE, Rows, first_hits, hits
from gazelab.domain.gaze import Gaze

Values = NDArray[np.float64]
Flags = NDArray[np.bool]


class Scanpath:
    """The fixations that count, and their hits: a hit is one fixation on one area, and areas may overlap.

    Hits are sorted by area and then by time. Area rows rise with trial and id, so "a later area" is a higher row.
    """

    def __init__(self, gaze: Gaze) -> None:
        self.rows = np.flatnonzero(~gaze.fixations["discarded"])  # in gaze.fixations
        self.fixations = gaze.fixations.assign(number=fixation_numbers(gaze.fixations)).iloc[self.rows]
        self.area_count, self.trial_count = len(gaze.areas), len(gaze.trials)
        self.trial = self.fixations["trial"].to_numpy()

        # For each hit, its fixation and its area. For each fixation, the one area that places it in the text.
        self.fixation, self.area = hits(self.fixations, gaze.areas)
        self.place = first_hits(len(self.fixations), self.fixation, self.area)

        self.is_first = np.diff(self.area, prepend=OUTSIDE) != 0
        self.is_last = np.diff(self.area, append=OUTSIDE) != 0
        self.starts_run = self.is_first | (np.diff(self.fixation, prepend=0) != 1)
        self.ends_run = self.is_last | (np.diff(self.fixation, append=0) != 1)
        self._first = np.flatnonzero(self.is_first)[np.cumsum(self.is_first) - 1]  # the area's first hit
        self.nth = self.counting(np.ones(len(self.area), bool))
        self.run = self.counting(self.starts_run)

    def counting(self, flags: Flags) -> Rows:
        """For each hit, how many of its area's hits so far are flagged."""
        seen = np.cumsum(flags)
        return seen - (seen - flags)[self._first]

    def of_hits(self, column: str) -> Values:
        return self.fixations[column].to_numpy(float)[self.fixation]

    def neighbour(self, values: ArrayLike, step: int, otherwise: float = np.nan) -> np.ndarray:
        """For each fixation, the value of the next (1) or previous (-1) one in its trial."""
        other = np.arange(len(self.trial)) + step
        exists = (other >= 0) & (other < len(self.trial)) & (np.roll(self.trial, -step) == self.trial)
        return np.where(exists, np.roll(values, -step), otherwise)

    def trial_run(self) -> Rows:
        """For each fixation, its run's position in the trial. Fixations outside every area form runs too."""
        runs = np.cumsum(self.place != self.neighbour(self.place, -1))
        return runs - runs[np.searchsorted(self.trial, self.trial)] + 1

    def areas_visited_before(self) -> Rows:
        """For each fixation, how many areas were fixated earlier in the trial."""
        entered = np.bincount(self.fixation[self.is_first], minlength=len(self.trial))
        before = np.cumsum(entered) - entered
        return before - before[np.searchsorted(self.trial, self.trial)]

    def is_progressive(self) -> Flags:
        """For each hit, whether no later area was fixated before the first fixation on its area."""
        return np.maximum.accumulate(self.place)[self.fixation[self._first]] <= self.area

    def go_past_end(self) -> Rows:
        """For each hit, the fixation that closes its area's go-past window: the next on a later area, or the end."""
        start, area = self.fixation[self.is_first], self.area[self.is_first]
        trial_end = np.searchsorted(self.trial, self.trial[start], "right")
        # furthest[k][i] is the furthest place among fixations i to i + 2**k - 1; every window leaps at once.
        furthest = [np.append(self.place, self.area_count)]
        while (width := 2 ** (len(furthest) - 1)) * 2 <= (trial_end - start).max(initial=0):
            widest = furthest[-1]
            furthest.append(np.append(np.maximum(widest[:-width], widest[width:]), np.full(width, self.area_count)))
        end = start.copy()
        for level in reversed(range(len(furthest))):
            end += 2**level * (furthest[level][end] <= area)
        return np.minimum(end, trial_end)[np.cumsum(self.is_first) - 1]

    def total(self, values: ArrayLike, where: Flags | bool = True) -> Values:
        """For each area, the sum over its chosen hits; missing if it has none."""
        chosen = np.broadcast_to(where, self.area.shape)
        sums = np.bincount(self.area[chosen], np.broadcast_to(values, self.area.shape)[chosen], self.area_count)
        return np.where(np.bincount(self.area[chosen], minlength=self.area_count), sums, np.nan)

    def pick(self, values: np.ndarray, where: Flags) -> Values:
        """For each area, the value of its one chosen hit; missing if it has none."""
        picked = np.full(self.area_count, np.nan)
        picked[self.area[where]] = values[where]
        return picked

    def trial_total(self, values: ArrayLike) -> Values:
        """For each trial, the sum over its fixations."""
        return np.bincount(self.trial, np.broadcast_to(values, self.trial.shape), self.trial_count).astype(float)


def fixation_numbers(fixations: pd.DataFrame) -> Values:
    """Each fixation's number in its trial: the source's own, or else counted from 1."""
    trial, own = fixations["trial"].to_numpy(), fixations["number"].to_numpy()
    return np.where(np.isnan(own), positions_in_trial(trial), own)


def positions_in_trial(trial: Rows) -> Rows:
    return np.arange(len(trial)) - np.searchsorted(trial, trial) + 1
