"""How much each member of an ensemble counts, learned from predictions for held-out essays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import nnls

PRIOR_SHARES = {"kernel": 0.55, "ranker": 0.2, "network": 0.25}
FEWEST_ESSAYS = 50  # a member that is held out on fewer essays than this, and than the others, is not weighed

_PRIOR_STRENGTH = 15.0  # members agree so closely that a few hundred essays barely tell them apart
_LEAST_SHARE = 0.1
_LEAST_SLOPE = 0.5  # below it, the cut points could not stretch the blend back to the scores' spread


@dataclass(frozen=True)
class Blend:
    shares: Mapping[str, float]  # of the members that count; they sum to 1
    slopes: Mapping[str, float]
    intercept: float

    @classmethod
    def fit(cls, raw: pd.DataFrame, gold: pd.Series) -> Self:
        """`raw` has a column for each member, as `completed` gives it."""
        raw = raw.loc[:, raw.std(ddof=0) > 1e-9]
        gold = gold[raw.index]
        if raw.empty or not gold.std(ddof=0) > 0:
            return cls({}, {}, float(gold.mean()))
        standard = (raw - raw.mean()) / raw.std(ddof=0)
        target = ((gold - gold.mean()) / gold.std(ddof=0)).to_numpy()
        shares = _shares(standard, target)
        if (shares < _LEAST_SHARE).any():
            shares = _shares(standard.loc[:, shares >= _LEAST_SHARE], target)
        mixed = standard[shares.index] @ shares
        spread = max(float(mixed.std(ddof=0)), 1e-9)
        correlation = float(mixed @ target) / len(target) / spread
        slopes = shares / raw.std(ddof=0)[shares.index] * max(correlation, _LEAST_SLOPE) * gold.std(ddof=0) / spread
        return cls(shares.to_dict(), slopes.to_dict(), float(gold.mean() - raw.mean()[shares.index] @ slopes))

    def apply(self, raw: pd.DataFrame) -> NDArray[np.float64]:
        """The least-squares estimate of each score. Only the columns of the members that count are needed."""
        return self.intercept + raw[list(self.slopes)].to_numpy(float) @ np.array(list(self.slopes.values()))


def completed(raw: pd.DataFrame) -> pd.DataFrame:
    """Members' held-out predictions with no gaps, for the members that can be weighed.

    A network is held out on its dev essays alone. Elsewhere it stands at what the other members suggest that it would
    say, so that the weights, cut points and intervals rest on every essay.
    """
    raw = raw.loc[:, raw.count() >= min(FEWEST_ESSAYS, raw.count().max())].dropna(how="all")
    design = raw.dropna(axis="columns").assign(constant=1.0)
    for name in raw.columns[raw.isna().any()]:
        known = raw[name].notna()
        line = np.linalg.lstsq(design[known], raw[name][known])[0]
        raw = raw.assign(**{name: raw[name].fillna(design @ line)})
    return raw


def _shares(standard: pd.DataFrame, target: NDArray[np.float64]) -> pd.Series:
    """Non-negative least squares, drawn towards the prior shares."""
    prior = np.array([PRIOR_SHARES[name] for name in standard])
    design = standard.to_numpy()
    mixed = design @ prior
    prior *= max(mixed @ target / max(mixed @ mixed, 1e-9), 1e-3)
    pull = _PRIOR_STRENGTH**0.5
    weights = nnls(np.vstack([design, pull * np.eye(len(prior))]), np.concatenate([target, pull * prior]))[0]
    weights = weights if weights.any() else prior
    return pd.Series(weights / weights.sum(), standard.columns)
