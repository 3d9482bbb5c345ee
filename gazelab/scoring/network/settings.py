"""Settings of the networks. Importing this does not load torch."""

from dataclasses import dataclass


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

    # Departures from the paper.
    patience: int = 4  # epochs with no gain before training stops
    min_improvement: float = 0.005  # the share by which dev loss must fall to count as a gain
    averaging_decay: float = 0.85  # per step, of the running average of the weights
    min_steps_per_epoch: int = 8  # few essays get smaller batches
