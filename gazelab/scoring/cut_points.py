"""Turn unrounded predictions into scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.essay import Scale

MAX_STRETCH = 2.0  # a model that has learned little must not have its noise blown up


@dataclass(frozen=True)
class CutPoints:
    """Evenly spaced cut points, as a line applied before rounding. The default is plain rounding."""

    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fit(cls, raw: NDArray[np.float64], gold: NDArray[np.float64]) -> "CutPoints":
        """Give held-out predictions the mean and spread of their gold scores.

        Least squares shrinks predictions to the mean, and QWK punishes that. Of all lines, this one
        maximises QWK before rounding, and with two parameters it cannot overfit as free cut points do.
        """
        if len(raw) < 2 or raw.std() < 1e-9 or gold.std() < 1e-9:
            return cls()
        slope = float(np.clip(gold.std() / raw.std(), 1 / MAX_STRETCH, MAX_STRETCH))
        return cls(slope, float(gold.mean() - slope * raw.mean()))

    def stretch(self, raw: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.slope * raw + self.intercept

    def scores(self, raw: NDArray[np.float64], scale: Scale) -> NDArray[np.float64]:
        return scale.nearest(self.stretch(raw))
