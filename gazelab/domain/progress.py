"""How a long job tells its caller where it is."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    label: str
    done: int
    total: int


@dataclass(frozen=True)
class Epoch(Step):
    """A step of training; `total` is an estimate, since training can stop early."""

    prompt_id: str
    train_loss: float
    dev_loss: float
    dev_qwk: float
    left_s: float  # an estimate, for the networks of all prompts


# A callback stops the job by raising Cancelled.
Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """The progress callback of a caller who is not watching."""
