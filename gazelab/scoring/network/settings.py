"""Settings of the networks. Importing this does not load torch."""

from dataclasses import dataclass, replace
from typing import Literal, Self


@dataclass(frozen=True)
class NetworkSettings:
    # The paper's Tables 3 and 4.
    co_attention: bool = False
    vocabulary_size: int = 4000
    embedding_size: int = 50  # when no word vectors are given
    kernel_size: int = 5
    filters: int = 100
    hidden_size: int = 100
    dropout: float = 0.5
    batch_size: int = 100
    epochs: int = 100
    learning_rate: float = 0.001
    rmsprop_decay: float = 0.9
    gaze_weights: tuple[float, ...] = (0.05, 0.05, 0.01, 0.01, 0.1)  # in the order of FEATURES

    # As in the authors' code.
    dropout_on: Literal["embeddings", "output"] = "embeddings"
    convolution_relu: bool = False
    best_epoch_by: Literal["qwk", "loss"] = "qwk"  # on the dev essays; QWK is of plainly rounded scores
    patience: int | None = None  # epochs with no gain in dev loss before training stops; None runs them all

    # Departures from the paper.
    min_improvement: float = 0.005  # the share by which dev loss must fall to count as a gain
    averaging_decay: float = 0.85  # per step, of the running average of the weights
    weight_decay: float = 0.004  # the share that the layers' weights lose at each step
    min_steps_per_epoch: int = 8  # few essays get smaller batches

    def quickened(self) -> Self:
        """A network that stops after about a dozen epochs: the ensemble's, and that of every version-1 model."""
        return replace(
            self, dropout_on="output", convolution_relu=True, best_epoch_by="loss", patience=4, weight_decay=0.0
        )
