"""Word vectors in the text format of GloVe and word2vec."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from gazelab.domain.errors import file_error
from gazelab.domain.vectors import WordVectors
from gazelab.formats.text import decode, require_file

MAX_VECTOR_BYTES = 20_000_000_000


def read_vectors(path: Path, wanted: Container[str]) -> WordVectors:
    """The vectors of the wanted lower-case words. The file is streamed, since it can be gigabytes."""
    require_file(path, MAX_VECTOR_BYTES)
    found: dict[str, np.ndarray] = {}
    size = 0
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(1_000_000), b""), 1):
            parts = line.split(None, 1)
            if not parts or (number == 1 and len(line.split()) == 2):  # word2vec starts with its two sizes
                continue
            word = decode(parts[0]).lower()
            if size and (word not in wanted or word in found):
                continue
            cells = line.split()[1:]
            try:
                values = np.array(cells, np.float32)
            except ValueError as error:
                if size and len(cells) > size:  # a phrase: some releases have entries with spaces
                    continue
                raise file_error(path, "expected a word and then numbers, as text.", number) from error
            size = size or len(values)
            if len(values) != size or not size or not np.isfinite(values).all():
                raise file_error(path, f"expected a word and then {size or 'its'} numbers.", number)
            if word in wanted:
                found[word] = values
    if not found:
        raise file_error(path, "none of its words is in the essays. Is it for the same language?")
    return WordVectors(tuple(found), np.stack(list(found.values())))
