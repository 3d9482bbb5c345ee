"""Agreement between two sets of scores."""

import numpy as np
from numpy.typing import ArrayLike


def qwk(first: ArrayLike, second: ArrayLike) -> float:
    """Cohen's kappa with quadratic weights, for scores on an evenly spaced scale.

    This closed form equals the usual one over the confusion matrix of the whole declared scale.
    It is NaN when there are no scores, or both sides always give one and the same score.
    """
    a, b = np.asarray(first, float), np.asarray(second, float)
    chance = a.var() + b.var() + (a.mean() - b.mean()) ** 2 if len(a) else 0.0
    return float(1 - np.mean((a - b) ** 2) / chance) if chance > 1e-18 else float("nan")
