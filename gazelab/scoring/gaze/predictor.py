"""A ridge regression from word cues to the five gaze bins.

The networks' gaze heads exist to shape the word convolution, and their small loss weights leave them a poor guide
to gaze itself. So the heatmaps that users see come from this model.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.errors import require
from gazelab.domain.features import FEATURES, GazeEssay
from gazelab.scoring.gaze.word_cues import WordCues, count_words
from gazelab.scoring.pretrained.files import Pretrained
from gazelab.scoring.pretrained.surprisal import LanguageModel

_FILE = "gaze-predictor.json"
_PENALTIES = np.logspace(0, 4, 9)
_FEWEST_WORDS = 10
_SURPRISAL_CUES = 6  # surprisal and entropy, of the word and of its two neighbours


@dataclass(frozen=True, eq=False)
class GazePredictor:
    cues: WordCues
    weights: NDArray[np.float64]  # (1 + cues, features); the column of a feature with no data is NaN
    essays: tuple[str, ...]  # the ids of the essays whose gaze it learned
    sources: tuple[str, ...]  # as in GazeEssay
    language_model: Mapping[str, str] | None = None  # as recorded, if surprisal is among the cues

    @classmethod
    def fit(
        cls, gaze: Sequence[GazeEssay], texts: Iterable[str], language_model: Pretrained | None = None
    ) -> "GazePredictor":
        """Word frequencies come from `texts`, which should be all the training essays."""
        gaze = [row for row in gaze if len(row.bins)]
        require(bool(gaze), "Gaze cannot be predicted without gaze to learn from.")
        cues = WordCues(count_words(texts))
        reader = LanguageModel(language_model) if language_model else None
        design = np.vstack([_design(row.essay.words, cues, reader) for row in gaze])
        weights = np.column_stack([fit_ridge(design, bins) for bins in np.vstack([row.bins for row in gaze]).T])
        essays, sources = tuple(row.essay.id for row in gaze), tuple(sorted({row.source for row in gaze}))
        return cls(cues, weights, essays, sources, language_model.recorded() if language_model else None)

    @cached_property
    def _reader(self) -> LanguageModel | None:
        """Looked for only when gaze is predicted, since scores do not need it."""
        advice = "This model needs it to predict gaze. Training any model with --surprisal fetches it."
        return LanguageModel(Pretrained.as_recorded(self.language_model, advice)) if self.language_model else None

    def predict(self, texts: Iterable[str]) -> list[NDArray[np.float64]]:
        """For each text, the mean bins expected on its whitespace words: (words, features)."""
        return [self._predict(text.split()) for text in texts]

    def _predict(self, words: Sequence[str]) -> NDArray[np.float64]:
        if not words:
            return np.empty((0, len(FEATURES)))
        bins = self.weights[0] + _design(words, self.cues, self._reader) @ self.weights[1:]
        return bins.clip(0, [feature.top_bin for feature in FEATURES])

    def save(self, folder: Path) -> None:
        saved = {
            "weights": [[None if np.isnan(weight) else weight for weight in row] for row in self.weights.tolist()],
            "essays": self.essays,
            "sources": self.sources,
            "language_model": self.language_model,
            "with_layout": self.cues.with_layout,
            "counts": list(self.cues.counts.items()),
        }
        (folder / _FILE).write_text(json.dumps(saved), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "GazePredictor":
        saved = json.loads((folder / _FILE).read_text(encoding="utf-8-sig"))
        cues = WordCues(dict(saved["counts"]), saved.get("with_layout", False))
        language_model = saved.get("language_model")
        count = cues.of(["a"]).shape[1] + (_SURPRISAL_CUES if language_model else 0)
        weights = np.array(saved["weights"], float).reshape(1 + count, len(FEATURES))
        return cls(cues, weights, tuple(saved["essays"]), tuple(saved["sources"]), language_model)


def _design(words: Sequence[str], cues: WordCues, reader: LanguageModel | None) -> NDArray[np.float64]:
    """(words, cues). A hard word slows the eye on its neighbours too."""
    if reader is None:
        return cues.of(words)
    bits = np.pad(reader.measures([words])[0], ((1, 1), (0, 0)), "edge")
    return np.hstack([cues.of(words), bits[:-2], bits[1:-1], bits[2:]])


def fit_ridge(design: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The intercept and weights, from the rows that have a value. Leaving out each in turn chooses the penalty."""
    from sklearn.linear_model import RidgeCV

    known = ~np.isnan(values)
    if known.sum() < _FEWEST_WORDS:
        return np.full(1 + design.shape[1], np.nan)
    spread = design[known].std(0).clip(min=0.2)  # a rare cue is not blown up
    ridge = RidgeCV(_PENALTIES, gcv_mode="svd").fit(design[known] / spread, values[known])
    return np.array([ridge.intercept_, *(ridge.coef_ / spread)])
