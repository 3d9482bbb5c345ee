"""Record, analyse and learn from the gaze of people who grade essays.

The names here are the public API. They load on first use, so that importing gazelab costs nothing.
"""

import importlib
from typing import TYPE_CHECKING

from gazelab.domain.errors import GazelabError
from gazelab.domain.version import __version__

if TYPE_CHECKING:
    from gazelab.api import add_bins, copy_sample, dataset, evaluate, read_essays, report, score, train

__all__ = [
    "GazelabError",
    "__version__",
    "add_bins",
    "copy_sample",
    "dataset",
    "evaluate",
    "read_essays",
    "report",
    "score",
    "train",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'gazelab' has no attribute '{name}'")
    return getattr(importlib.import_module("gazelab.api"), name)


def __dir__() -> list[str]:
    return __all__
