"""Word 1- to 3-grams, weighted by tf-idf. An n-gram is one integer, so counting them is a sort."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gazelab.scoring.tokens import tokenize

MIN_ESSAYS = 2  # an n-gram of one essay says nothing about any other

_BITS = 21  # for each of up to three word numbers; 0 stands for no word
_SHIFTS = (2 * _BITS, _BITS, 0)
_UNKNOWN = 2**_BITS - 1


@dataclass(frozen=True, eq=False)
class Ngrams:
    words: tuple[str, ...]  # numbered from 1
    keys: NDArray[np.int64]  # sorted, one a column
    idf: NDArray[np.float32]

    def __post_init__(self) -> None:
        highest = max(int((self.keys >> shift & _UNKNOWN).max(initial=0)) for shift in _SHIFTS)
        if self.keys.shape != self.idf.shape or highest > len(self.words):
            raise ValueError("its n-grams do not match its words")

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def fit(cls, texts: Sequence[str]) -> tuple["Ngrams", sparse.csr_array]:
        """The n-grams of these texts, and their `transform`."""
        tokens = [tokenize(text) for text in texts]
        words = tuple(dict.fromkeys(itertools.chain.from_iterable(tokens)))[: _UNKNOWN - 1]
        keys, counts = _count(tokens, words)
        essays = np.bincount(counts.indices, minlength=len(keys))
        kept = np.flatnonzero(essays >= MIN_ESSAYS)
        ngrams = cls(words, keys[kept], (1 + np.log(len(texts) / essays[kept])).astype(np.float32))
        return ngrams, ngrams._weigh(keys, counts)

    def transform(self, texts: Sequence[str]) -> sparse.csr_array:
        """A row of length 1 for each text, or of zeros if it has no known n-gram."""
        return self._weigh(*_count([tokenize(text) for text in texts], self.words))

    def name(self, column: int) -> str:
        numbers = [(int(self.keys[column]) >> shift) & _UNKNOWN for shift in _SHIFTS]
        return " ".join(self.words[number - 1] for number in numbers if number)

    def _weigh(self, keys: NDArray[np.int64], counts: sparse.csr_array) -> sparse.csr_array:
        _, found, columns = np.intersect1d(keys, self.keys, assume_unique=True, return_indices=True)
        known = counts[:, found]
        columns = columns.astype(known.indices.dtype)[known.indices]
        values = (1 + np.log(known.data)) * self.idf[columns]
        rows = sparse.csr_array((values, columns, known.indptr), shape=(counts.shape[0], len(self.keys)))
        rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
        return rows


def _count(tokens: Sequence[Sequence[str]], words: Sequence[str]) -> tuple[NDArray[np.int64], sparse.csr_array]:
    """Every n-gram that occurs, and how often it does in each text."""
    number = {word: index for index, word in enumerate(words, 1)}
    occurring = []
    for own in tokens:
        ones = np.fromiter(map(number.get, own, itertools.repeat(_UNKNOWN)), np.int64, len(own))
        twos = ones[:-1] << _BITS | ones[1:]
        occurring.append(np.unique(np.concatenate([ones, twos, twos[:-1] << _BITS | ones[2:]]), return_counts=True))
    empty = np.empty(0, np.int64)
    keys, columns = np.unique(np.concatenate([empty, *(own for own, _ in occurring)]), return_inverse=True)
    counts = np.concatenate([empty, *(times for _, times in occurring)]).astype(np.float32)
    starts = np.cumsum([0, *(len(own) for own, _ in occurring)], dtype=np.int32)
    return keys, sparse.csr_array((counts, columns.astype(np.int32), starts), shape=(len(tokens), len(keys)))
