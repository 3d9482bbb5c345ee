"""What an essay is like as a whole: its length, style and vocabulary, and the mean of its word vectors."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.features import WordVectors
from gazelab.domain.fingerprint import fingerprint
from gazelab.scoring.words import bare_words

_SENTENCE_END = re.compile(r"[.!?。！？।؟]+")
_COMMAS, _QUOTES = ",，、،", '"“”«»„「」'
_LONG_WORD_LETTERS = 7
# A profile's columns: how much was written, its style, and then the mean word vector if there are vectors.
_AMOUNT, _STYLE, _MEANING = slice(0, 10), slice(10, 25), slice(25, None)
_FURTHEST_SPREADS = 4


@dataclass(frozen=True, eq=False)
class Lexicon:
    """How many of the training essays hold each word, and those words' vectors."""

    essays: int
    counts: Mapping[str, int]
    vector_rows: Mapping[str, int]
    vectors: NDArray[np.float32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._fingerprint == other._fingerprint

    def __hash__(self) -> int:
        return hash(self._fingerprint)

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(self)

    @classmethod
    def of(cls, texts: Sequence[str], vectors: WordVectors | None) -> "Lexicon":
        counts: Counter[str] = Counter()
        for words in map(bare_words, texts):
            counts.update(dict.fromkeys(words).keys())
        if vectors is None:
            return cls(len(texts), dict(counts), {}, np.zeros((0, 0), np.float32))
        kept = {word: row for row, word in enumerate(vectors.words) if word in counts}
        rows = {word: row for row, word in enumerate(kept)}
        return cls(len(texts), dict(counts), rows, vectors.values[list(kept.values())])

    def profile(self, text: str, counted: bool = False) -> NDArray[np.float64]:
        """`counted` takes a training essay out of the counts, so that it looks as an unseen one would."""
        words = bare_words(text) or [""]
        distinct = list(dict.fromkeys(words))
        holders = np.maximum(np.fromiter(map(self.counts.get, distinct, repeat(0)), float) - counted, 0)
        share = holders / self.essays
        letters = np.fromiter(map(len, words), float)
        distinct_letters = np.fromiter(map(len, distinct), float)
        sentences = [part.strip() for part in _SENTENCE_END.split(text) if part.strip()] or [" "]
        lengths = np.fromiter(map(len, sentences), float)
        commas = sum(map(text.count, _COMMAS))
        counts = [
            len(words),
            len(distinct),
            len(sentences),
            commas,
            np.count_nonzero(distinct_letters >= _LONG_WORD_LETTERS),
            np.count_nonzero(share >= 0.2),
            np.count_nonzero((share >= 0.03) & (share < 0.2)),
            len(zlib.compress(" ".join(words).encode(), 1)),  # length, less what is repeated
        ]
        amount = [*np.sqrt(np.array(counts, float)), np.log1p(letters.sum()), len(distinct) / len(words) ** 0.5]
        style = [
            letters.mean(),
            letters.std(),
            distinct_letters.mean(),
            np.log(lengths.mean()),
            np.log(lengths.max()),
            lengths.std() / lengths.mean(),
            (sum(sentence[0].isupper() for sentence in sentences) + 0.5) / (len(sentences) + 1),
            (sum(map(str.isupper, text)) / (1 + len(text))) ** 0.5,
            (commas / len(words)) ** 0.5,
            sum(not (sign.isalnum() or sign.isspace()) for sign in set(text)),
            sum(map(text.count, _QUOTES)) ** 0.5,
            # Words that no other essay holds are mostly misspellings.
            (np.count_nonzero(holders == 0) / len(words)) ** 0.5,
            (np.count_nonzero((holders > 0) & (holders < 4)) / len(words)) ** 0.5,
            np.count_nonzero((holders >= 4) & (share < 0.03)) ** 0.5,
            np.log1p(holders).mean(),
        ]
        known = [word for word, count in zip(distinct, holders, strict=True) if count]
        return np.concatenate([amount, style, self._meaning(known)])

    def _meaning(self, words: Sequence[str]) -> NDArray[np.float32]:
        rows = [self.vector_rows[word] for word in words if word in self.vector_rows]
        return self.vectors[rows].sum(0) / max(len(rows), 1)


def standardised(
    profiles: NDArray[np.float64], mean: NDArray[np.float64], spread: NDArray[np.float64]
) -> NDArray[np.float64]:
    """In units of the training essays' spread. What never varied among them counts for nothing."""
    scaled = np.divide(profiles - mean, spread, out=np.zeros_like(profiles), where=spread > 1e-9)
    return scaled.clip(-_FURTHEST_SPREADS, _FURTHEST_SPREADS)


def mean_square_distances(first: NDArray[np.floating], second: NDArray[np.floating]) -> NDArray[np.floating]:
    """Between each row of the first and each of the second."""
    squares = np.square(first).sum(1)[:, None] + np.square(second).sum(1)
    return (squares - 2 * first @ second.T) / max(first.shape[1], 1)


def profile_kernel(first: NDArray[np.floating], second: NDArray[np.floating]) -> NDArray[np.floating]:
    """How alike standardised profiles are: a sum of Gaussians, and a constant that stands for the mean score."""

    def distance(columns: slice) -> NDArray[np.floating]:
        return mean_square_distances(first[:, columns], second[:, columns])

    amount = distance(_AMOUNT)
    broad = 2 * np.exp(-0.05 * (amount + distance(_STYLE))) + 0.3 * np.exp(-0.1 * distance(_MEANING))
    return 1 + broad + 0.2 * np.exp(-0.7 * amount)
