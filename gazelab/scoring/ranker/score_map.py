"""The line that turns an essay's standing in the ranking into a score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.essay import Scale

COMMON_SPAN = 60.0  # TAP and MTL-TAP put every prompt on the scale 0 to 60

Values = NDArray[np.float64]


@dataclass(frozen=True)
class ScoreMap:
    slope: float
    intercept: float

    def __call__(self, standing: Values) -> Values:
        return self.slope * standing + self.intercept

    @classmethod
    def regression(cls, standing: Values, scores: Values) -> "ScoreMap":
        """The paper's map: least squares on the training essays."""
        varies = standing.std() > 1e-6
        slope = float(np.cov(standing, scores, bias=True)[0, 1] / standing.var()) if varies else 0.0
        return cls(slope, float(scores.mean() - slope * standing.mean()))

    @classmethod
    def stretched(cls, standing: Values, scores: Values) -> "ScoreMap":
        """Give held-out standings the mean and spread of the scores, which suits QWK."""
        slope = float(scores.std() / standing.std()) if standing.std() > 1e-6 else 0.0
        return cls(slope, float(scores.mean() - slope * standing.mean()))

    def from_common_scale(self, scale: Scale) -> "ScoreMap":
        ratio = scale.span / COMMON_SPAN
        return ScoreMap(self.slope * ratio, self.intercept * ratio + scale.minimum)


def on_common_scale(score: float, scale: Scale) -> float:
    # Rounded, so that equal places on two scales are a tie.
    return round((score - scale.minimum) / scale.span * COMMON_SPAN, 9)
