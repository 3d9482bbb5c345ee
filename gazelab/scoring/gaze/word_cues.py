"""What is known to draw the eye to a word: its length, rarity and neighbours, and its place in the text."""

import math
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

LENGTH, FREQUENCY, _ENDS_SENTENCE = 0, 1, 3  # columns of the cues
_EDGE_MARKS = string.punctuation + "‘’“”…"
_LENGTH_KNOTS = (2, 3, 4, 6, 8, 11)
_LONGEST = 16
_NEIGHBOURS = (-2, -1, 1, 2)
_COMMONEST = 30  # words with a cue of their own
_WIDTHS = {  # in a proportional font, where most letters have 1
    **dict.fromkeys(string.ascii_uppercase, 1.3),
    **dict.fromkeys("iljtfrI.,';:!", 0.45),
    **dict.fromkeys("mwMW", 1.5),
}


def _bare(word: str) -> str:
    return word.strip(_EDGE_MARKS).lower()


def count_words(texts: Iterable[str]) -> dict[str, int]:
    """Commonest first. A word seen once is left out, and so is as rare as one in a new essay that was never seen."""
    counts: Counter[str] = Counter()
    for word, count in Counter(word for text in texts for word in text.split()).items():
        counts[_bare(word)] += count
    return {word: count for word, count in counts.most_common() if count > 1}


class WordCues:
    def __init__(self, counts: Mapping[str, int], with_layout: bool = True) -> None:
        """Some saved predictors have no weights for the cues of layout."""
        self.counts, self.with_layout = counts, with_layout
        self._ranks = {word: rank for rank, word in zip(range(_COMMONEST), counts, strict=False)}
        self._of_word = lru_cache(maxsize=100_000)(self._describe)

    def _describe(self, word: str) -> tuple[float, ...]:
        bare = _bare(word)
        ending = word.rstrip("\"')’”")[-1:]
        return (
            min(len(word), _LONGEST),
            math.log(self.counts.get(bare, 1)),
            bare not in self.counts,  # a misspelling, more often than not
            ending in (".", "!", "?"),
            ending in (",", ";", ":"),
            word[0].isupper(),
            not bare.replace("'", "").isalpha(),
            self._ranks.get(bare, _COMMONEST),
        )

    def of(self, words: Sequence[str]) -> NDArray[np.float64]:
        """(words, cues), for one or more whitespace words."""
        described = np.array([self._of_word(word) for word in words])
        own, rank = described[:, :-1], described[:, -1:]
        length, frequency = own[:, [LENGTH]], own[:, [FREQUENCY]]
        reach = max(_NEIGHBOURS)
        padded = np.pad(np.hstack([own, np.log(length), length <= 3]), ((reach, reach), (0, 0)), "edge")
        position = np.arange(len(words))[:, None]
        return np.hstack(
            [
                own,
                np.maximum(length - _LENGTH_KNOTS, 0),
                frequency * np.log(length),
                frequency**2,
                *(padded[reach + offset :][: len(words)] for offset in _NEIGHBOURS),
                position == np.arange(3),
                position[::-1] == np.arange(3),
                np.log1p(np.minimum(position, 300)),  # bounded, since essays read on a tracker are short
                position / len(words),
                rank == np.arange(_COMMONEST),
                *([_layout(words, own[:, _ENDS_SENTENCE])] if self.with_layout else []),
            ]
        )


def _layout(words: Sequence[str], ends_sentence: NDArray[np.float64]) -> NDArray[np.float64]:
    """A wide word draws more fixations than a narrow one of as many letters. Its place in its sentence counts too."""
    width = np.array([sum(_WIDTHS.get(letter, 1.0) for letter in word) for word in words]).clip(max=_LONGEST)
    position = np.arange(len(words))
    sentence_start = np.maximum.accumulate(position * np.roll(ends_sentence, 1))
    return np.column_stack([width, np.log1p(width), np.log1p(position - sentence_start)])
