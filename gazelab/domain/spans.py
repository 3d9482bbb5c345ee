"""Many ranges of whole numbers at once."""

import numpy as np
from numpy.typing import NDArray


def spans(starts: NDArray[np.int64], stops: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every whole number in every range [start, stop), each after the position of its range."""
    lengths = stops - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (stops - np.cumsum(lengths))[owner]
