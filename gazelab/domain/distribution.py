"""The share of essays that should get each score, for marking on a curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Distribution:
    scores: tuple[float, ...]  # rising
    shares: tuple[float, ...]  # above 0, in any unit

    def score_at(self, percentiles: NDArray[np.float64]) -> NDArray[np.float64]:
        """The lowest score that at least this percentage of essays do not exceed."""
        tops = 100 * np.cumsum(self.shares) / sum(self.shares)
        return np.array(self.scores)[np.searchsorted(tops[:-1], percentiles - 1e-9)]
