"""Keep the libraries that a page loads from slowing the window afterwards."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Their objects live for ever, yet each full garbage collection would stall the window to go through them all."""
    loaded = len(sys.modules)
    yield
    if len(sys.modules) > loaded:
        gc.freeze()
