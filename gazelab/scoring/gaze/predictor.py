"""A ridge regression from word cues to the five gaze bins.

The networks' gaze heads exist to shape the word convolution, and their small loss weights leave them a poor guide
to gaze itself. So the heatmaps that users see come from this model.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.errors import require
from gazelab.domain.features import FEATURES, GazeEssay
from gazelab.scoring.gaze.word_cues import WordCues, count_words

_FILE = "gaze-predictor.json"
_PENALTIES = np.logspace(0, 4, 9)
_FEWEST_WORDS = 10


@dataclass(frozen=True, eq=False)
class GazePredictor:
    cues: WordCues
    weights: NDArray[np.float64]  # (1 + cues, features); the column of a feature with no data is NaN
    essays: tuple[str, ...]  # the ids of the essays whose gaze it learned
    sources: tuple[str, ...]  # as in GazeEssay

    @classmethod
    def fit(cls, gaze: Sequence[GazeEssay], texts: Iterable[str]) -> "GazePredictor":
        """Word frequencies come from `texts`, which should be all the training essays."""
        gaze = [row for row in gaze if len(row.bins)]
        require(bool(gaze), "Gaze cannot be predicted without gaze to learn from.")
        cues = WordCues(count_words(texts))
        design = np.vstack([cues.of(row.essay.words) for row in gaze])
        weights = np.column_stack([fit_ridge(design, bins) for bins in np.vstack([row.bins for row in gaze]).T])
        return cls(cues, weights, tuple(row.essay.id for row in gaze), tuple(sorted({row.source for row in gaze})))

    def predict(self, texts: Iterable[str]) -> list[NDArray[np.float64]]:
        """For each text, the mean bins expected on its whitespace words: (words, features)."""
        return [self._predict(text.split()) for text in texts]

    def _predict(self, words: Sequence[str]) -> NDArray[np.float64]:
        if not words:
            return np.empty((0, len(FEATURES)))
        bins = self.weights[0] + self.cues.of(words) @ self.weights[1:]
        return bins.clip(0, [feature.top_bin for feature in FEATURES])

    def save(self, folder: Path) -> None:
        saved = {
            "weights": [[None if np.isnan(weight) else weight for weight in row] for row in self.weights.tolist()],
            "essays": self.essays,
            "sources": self.sources,
            "counts": list(self.cues.counts.items()),
        }
        (folder / _FILE).write_text(json.dumps(saved), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "GazePredictor":
        saved = json.loads((folder / _FILE).read_text(encoding="utf-8-sig"))
        cues = WordCues(dict(saved["counts"]))
        weights = np.array(saved["weights"], float).reshape(1 + cues.of(["a"]).shape[1], len(FEATURES))
        return cls(cues, weights, tuple(saved["essays"]), tuple(saved["sources"]))


def fit_ridge(design: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The intercept and weights, from the rows that have a value. Leaving out each in turn chooses the penalty."""
    from sklearn.linear_model import RidgeCV

    known = ~np.isnan(values)
    if known.sum() < _FEWEST_WORDS:
        return np.full(1 + design.shape[1], np.nan)
    spread = design[known].std(0).clip(min=0.2)  # a rare cue is not blown up
    ridge = RidgeCV(_PENALTIES, gcv_mode="svd").fit(design[known] / spread, values[known])
    return np.array([ridge.intercept_, *(ridge.coef_ / spread)])
