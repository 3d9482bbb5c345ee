"""What the kernel knows of an essay from outside the training essays: its usage, and a pretrained encoder's vector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.progress import Progress, silent
from gazelab.scoring.kernel.profiles import mean_square_distances
from gazelab.scoring.kernel.usage import usage_measures
from gazelab.scoring.pretrained.encoder import shared_encoder
from gazelab.scoring.pretrained.files import Pretrained
from gazelab.scoring.ranker.error_rate import has_language_model, require_language_model
from gazelab.scoring.scorer import TrainingData

_USAGE_WEIGHT = 0.3  # of its linear kernel, in which an average essay has 1 in common with itself
_ENCODER_WEIGHT, _ENCODER_FALLOFF = 2.0, 0.3  # of its Gaussian kernel


@dataclass(frozen=True, eq=False)
class AidValues:
    values: NDArray[np.float64]  # (texts, columns): usage, and then the encoder's. With no aid there are no columns.
    usage_columns: int = 0

    @property
    def weights(self) -> NDArray[np.float64]:
        """Of each column in the linear kernel."""
        return (np.arange(self.values.shape[1]) < self.usage_columns) * _USAGE_WEIGHT / max(self.usage_columns, 1)


def encoder_kernel(first: NDArray[np.floating], second: NDArray[np.floating]) -> NDArray[np.floating] | float:
    """How alike the encoder's standardised vectors are."""
    return _ENCODER_WEIGHT * np.exp(-_ENCODER_FALLOFF * mean_square_distances(first, second)) if first.size else 0.0


@dataclass(frozen=True)
class Aids:
    usage: bool = False
    language_model: bool = False  # among the measures of usage
    encoder: Pretrained | None = None

    @classmethod
    def for_data(cls, data: TrainingData) -> Self:
        """Pooled prompts share few words, so usage earns its time there."""
        pooled = bool(data.origins)
        return cls(pooled, pooled and has_language_model(), data.encoder)

    def measure(self, texts: Sequence[str], progress: Progress = silent) -> AidValues:
        nothing = np.empty((len(texts), 0))
        usage = usage_measures(texts, self.language_model, progress) if self.usage else nothing
        vectors = shared_encoder(self.encoder).vectors(texts, progress) if self.encoder else nothing
        return AidValues(np.hstack([usage, vectors]), usage.shape[1])

    def described(self) -> dict[str, bool]:
        """The encoder is recorded once, by the model."""
        return {"usage": self.usage, "language_model": self.language_model}

    @classmethod
    def restored(cls, described: Mapping[str, bool]) -> Self:
        aids = cls(described.get("usage", False), described.get("language_model", False))
        if aids.language_model:
            require_language_model()
        return aids
