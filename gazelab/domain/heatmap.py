"""A heatmap before it is painted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Heatmap:
    title: str
    subtitle: str  # whose gaze it is, and whether it is simulated
    words: tuple[str, ...]
    values: NDArray[np.float64]  # one a word; NaN for no data
    legend_title: str
    top: float  # the value that gets the darkest colour; 0 gets the lightest
    signed: bool = False  # a difference, which runs from -top to top
    details: tuple[str, ...] = ()  # for each word, the lines of tab-separated text shown under the pointer


class HeatmapWriter(Protocol):
    def __call__(self, heatmap: Heatmap, path: Path) -> None: ...
