"""Essays that a person should look at, because they are unlike any that the model learned from."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from gazelab.domain.essay import Prompt
from gazelab.scoring.words import bare_words

_RUN_WORDS = 4  # repeats and copies are found as runs of this many words
_FEWEST_WORDS = 8  # fewer cannot show a topic, a repeat or a copy
_REPEATED_SHARE = 0.25
_COPIED_SHARE = 0.7
_LENGTH_FACTOR = 2  # how far beyond the shortest and longest 1% of the training essays is far off
_KEYWORD_SHARE = 0.05  # of the training essays must hold a word for it to mark the topic
_TOPIC_SHARE = 0.35  # of a typical essay's topic score


class Flag(StrEnum):
    EMPTY = "empty"
    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"
    OFF_TOPIC = "off_topic"
    REPEATED = "repeated"
    COPIED = "copied"


@dataclass(frozen=True)
class Screen:
    """What one prompt's training essays were like."""

    fewest_words: float
    most_words: float
    keywords: Mapping[str, float]
    lowest_topic_score: float
    source: str  # the question and the article

    @classmethod
    def fit(cls, texts: Sequence[str], prompt: Prompt) -> Self:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        essays = [words for words in map(bare_words, texts) if words] or [[""]]
        short, long = np.quantile([len(words) for words in essays], [0.01, 0.99]).tolist()
        holders = Counter(word for words in essays for word in dict.fromkeys(words) if word not in ENGLISH_STOP_WORDS)
        # One holder is taken off, so that a training essay scores about as an unseen one would.
        shares = {word: (count - 1) / len(essays) for word, count in holders.items()}
        keywords = {word: round(share**2, 5) for word, share in shares.items() if share >= _KEYWORD_SHARE}
        scores = [_topic_score(set(words), keywords) for words in essays]
        lowest = min(_TOPIC_SHARE * np.median(scores), np.quantile(scores, 0.02))
        source = f"{prompt.question}\n{prompt.article}".strip()
        return cls(short / _LENGTH_FACTOR, long * _LENGTH_FACTOR, keywords, float(lowest), source)

    @cached_property
    def _source_runs(self) -> set[tuple[str, ...]]:
        return _runs(bare_words(self.source))

    def flags(self, text: str) -> list[Flag]:
        words = bare_words(text)
        if not words:
            return [Flag.EMPTY]
        found = {Flag.TOO_SHORT: len(words) < self.fewest_words, Flag.TOO_LONG: len(words) > self.most_words}
        if len(words) >= _FEWEST_WORDS:
            runs = _runs(words)
            found[Flag.OFF_TOPIC] = _topic_score(set(words), self.keywords) < self.lowest_topic_score
            found[Flag.REPEATED] = len(runs) < (1 - _REPEATED_SHARE) * (len(words) - _RUN_WORDS + 1)
            found[Flag.COPIED] = len(runs & self._source_runs) > _COPIED_SHARE * len(runs)
        return [flag for flag, holds in found.items() if holds]


def flag_text(flags: Sequence[Flag]) -> str:
    """As a cell of a table."""
    return " ".join(flags)


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False))


def _topic_score(words: Collection[str], keywords: Mapping[str, float]) -> float:
    """The weight of the topic's words that an essay uses, allowing for a longer essay's using more."""
    return math.fsum(map(keywords.get, words, repeat(0.0))) / len(words) ** 0.5
