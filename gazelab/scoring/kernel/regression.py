"""Kernel ridge regression, with its settings chosen by the evidence and leave-one-out predictions in closed form."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

_TEXT_WEIGHTS = (0.3, 1.0, 3.0)
_NOISES = (0.5, 1.1, 2.5)


@dataclass(frozen=True, eq=False)
class Solution:
    text_weight: float
    weights: NDArray[np.float64]  # (essays,)
    fitted: NDArray[np.float64]
    left_out: NDArray[np.float64]  # each essay's prediction from all the others


def solve(text: NDArray[np.float32], profile: NDArray[np.float32], targets: NDArray[np.float64]) -> Solution:
    """Fit centred targets with a weighted sum of two kernels, each (essays, essays)."""

    def factor(text_weight: float, noise: float) -> NDArray[np.float32]:
        kernel = text_weight * text + profile
        kernel[np.diag_indices_from(kernel)] += noise
        return linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)

    def cost(settings: tuple[float, float]) -> float:
        """Minus twice the log evidence of a Gaussian process, with a prior that decides when essays are few."""
        lower = factor(*settings)
        whitened = linalg.solve_triangular(lower, targets.astype(np.float32), lower=True, check_finite=False)
        misfit = len(targets) * np.log(float(whitened @ whitened) + 1e-12)
        return float(misfit + 2 * np.log(lower.diagonal(), dtype=float).sum() + 2 * np.square(np.log(settings)).sum())

    text_weight, noise = min(product(_TEXT_WEIGHTS, _NOISES), key=cost)
    inverse = linalg.lapack.strtri(factor(text_weight, noise), lower=True, overwrite_c=True)[0].astype(float)
    weights = inverse.T @ (inverse @ targets)
    left_out = targets - weights / np.einsum("ij,ij->j", inverse, inverse)
    return Solution(text_weight, weights, targets - noise * weights, left_out)
