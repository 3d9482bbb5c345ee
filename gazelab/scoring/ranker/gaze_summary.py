"""Summarise the gaze predicted for an essay's words as a few measures of the essay."""

from collections.abc import Sequence

import numpy as np

from gazelab.domain.features import FEATURES
from gazelab.scoring.gaze.predictor import GazePredictor
from gazelab.scoring.ranker.groups import Group, Measures


def gaze_measures(texts: Sequence[str], predictor: GazePredictor) -> list[Measures]:
    """The mean, spread and total of each gaze feature that the predictor learned."""
    measures: list[Measures] = []
    for bins in predictor.predict(texts):
        summaries = {"mean": bins.mean(0), "spread": bins.std(0), "total": bins.sum(0)} if len(bins) else {}
        named = {
            f"{kind} of {feature.title.lower()}": float(value)
            for kind, values in summaries.items()
            for feature, value in zip(FEATURES, values, strict=True)
            if not np.isnan(value)
        }
        measures.append({Group.GAZE: named})
    return measures
