"""Agreement between raters."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def qwk(first: ArrayLike, second: ArrayLike) -> float:
    """Cohen's kappa with quadratic weights, for scores on an evenly spaced scale.

    This closed form equals the usual one over the confusion matrix of the whole declared scale.
    It is NaN when there are no scores, or both sides always give one and the same score.
    """
    a, b = np.asarray(first, float), np.asarray(second, float)
    chance = a.var() + b.var() + (a.mean() - b.mean()) ** 2 if len(a) else 0.0
    return float(1 - np.mean((a - b) ** 2) / chance) if chance > 1e-18 else float("nan")


def paired_qwk(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """QWK over the items to which both gave a value."""
    both = np.isfinite(first) & np.isfinite(second)
    return qwk(first[both], second[both])


def krippendorff_alpha(values: NDArray[np.float64]) -> float:
    """Krippendorff's alpha for interval data, over (raters, items) with NaN where a rater gave no value.

    It is NaN when no item has two values, or when all values are the same.
    """
    values = values[:, np.isfinite(values).sum(axis=0) > 1]
    given = values[np.isfinite(values)]
    if not len(given) or given.min() == given.max():
        return float("nan")
    within = np.average(np.nanvar(values, axis=0, ddof=1), weights=np.isfinite(values).sum(axis=0))
    return float(1 - within / given.var(ddof=1))
