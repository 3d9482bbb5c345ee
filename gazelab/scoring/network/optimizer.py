"""RMSprop through torch's function for it. `torch.optim.RMSprop` loads torch's compiler, which takes seconds."""

import torch
from torch import nn
from torch.optim.rmsprop import rmsprop

from gazelab.scoring.network.settings import NetworkSettings

_EPSILON = 1e-7  # Keras's


class RMSprop:
    def __init__(self, network: nn.Module, settings: NetworkSettings) -> None:
        self._weights, self._settings = dict(network.named_parameters()), settings
        self.mean_squares = {name: torch.zeros_like(weight) for name, weight in self._weights.items()}

    @torch.no_grad()
    def step(self) -> None:
        """Move the weights that have a gradient. The gaze heads have none in a batch without gaze."""
        gradients = {name: weight.grad for name, weight in self._weights.items() if weight.grad is not None}
        rmsprop(
            [self._weights[name] for name in gradients],
            list(gradients.values()),
            [self.mean_squares[name] for name in gradients],
            grad_avgs=[],
            momentum_buffer_list=[],
            state_steps=[torch.zeros(()) for _ in gradients],  # only counted, never read
            lr=self._settings.learning_rate,
            alpha=self._settings.rmsprop_decay,
            eps=_EPSILON,
            weight_decay=0,
            momentum=0,
            centered=False,
        )
