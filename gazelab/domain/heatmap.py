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


class HeatmapWriter(Protocol):
    def __call__(self, heatmap: Heatmap, path: Path) -> None: ...
