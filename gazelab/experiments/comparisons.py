"""Whether one system beats another on the same essays."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

BOOTSTRAP_SAMPLES = 2000
RUN = ["prompt", "fold", "seed"]


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float  # of a 95% interval
    high: float


def paired_t_test(first: pd.Series, second: pd.Series) -> tuple[float, float]:
    """t and its two-sided p. They are NaN for fewer than two pairs, or a difference that never varies."""
    differences = (first - second).dropna()
    if len(differences) < 2 or differences.std() < 1e-12:
        return np.nan, np.nan
    result = stats.ttest_1samp(differences, 0)
    return float(result.statistic), float(result.pvalue)


def paired_bootstrap(first: pd.DataFrame, second: pd.DataFrame, column: str = "score") -> Difference:
    """The difference in QWK, averaged over runs, of tables with `essay_id`, `gold`, the column and those of RUN.

    Essays are drawn again within each prompt and fold, and one draw serves both systems and every seed.
    So the interval covers the choice of essays, but not that of seeds.
    """
    paired = first.merge(second, on=[*RUN, "essay_id", "gold"], suffixes=("_first", "_second"), validate="1:1")
    random = np.random.default_rng(0)
    differences = []
    for _, fold in paired.groupby(["prompt", "fold"]):
        size = fold["essay_id"].nunique()
        drawn = random.multinomial(size, np.full(size, 1 / size), BOOTSTRAP_SAMPLES)
        shares = np.vstack([np.ones(size), drawn]) / size  # row 0 is the essays as they are
        for _, run in fold.sort_values("essay_id").groupby("seed"):
            ours, theirs = (weighted_qwk(run["gold"], run[column + side], shares) for side in ("_first", "_second"))
            differences.append(ours - theirs)
    means = pd.DataFrame(np.array(differences)).mean()  # passes over the runs in which QWK is undefined
    return Difference(means[0], *means[1:].quantile([0.025, 0.975]))


def weighted_qwk(gold: pd.Series, scores: pd.Series, shares: np.ndarray) -> np.ndarray:
    """`analysis.agreement.qwk` for each row of shares at once."""
    a, b = gold.to_numpy(float), scores.to_numpy(float)
    chance = shares @ (a**2 + b**2) - 2 * (shares @ a) * (shares @ b)
    return 1 - shares @ (a - b) ** 2 / np.where(chance > 1e-9, chance, np.nan)
