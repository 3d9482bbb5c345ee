"""Pre-trained word vectors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: tuple[str, ...]
    values: NDArray[np.float32]  # (words, dimensions)
