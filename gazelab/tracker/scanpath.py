"""Where a simulated reader looks, and for how long.

The effects have the directions and rough sizes that reading research reports. They are not fitted to any data.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gazelab.domain.page import WordBox

_COMMON_WORDS = (
    "the of and to a in is it that i you for was on are with as they be at this have from or had by but not what all "
    "were we when your can said there an which she he his her do how their if will up other about out many then them "
    "these so some would like into has more him see time could no make than been its who now people my over did down "
    "only way use may because just think also our us me should get go very most much one even know want need good"
)
_COMMON = frozenset(_COMMON_WORDS.split())


@dataclass(frozen=True)
class Habits:
    """What sets one reader apart from another."""

    pace_ms: float  # on an easy word
    skipping: float
    regressing: float

    @classmethod
    def draw(cls, random: np.random.Generator) -> "Habits":
        return cls(random.uniform(165, 215), random.uniform(0.8, 1.15), random.uniform(0.06, 0.16))


@dataclass(frozen=True)
class Look:
    x_px: float
    y_px: float
    duration_ms: float


def scanpath(boxes: Sequence[WordBox], habits: Habits, random: np.random.Generator) -> Iterator[Look]:
    def look(box: WordBox, place: float, typical_ms: float) -> Look:
        x = box.left + (box.right - box.left) * min(max(random.normal(place, 0.15), 0.05), 0.95)
        y = (box.top + box.bottom) / 2 + random.normal(0, (box.bottom - box.top) / 14)
        return Look(x, y, max(60.0, typical_ms * random.lognormal(0, 0.27)))

    met: Counter[str] = Counter()
    for index, box in enumerate(boxes):
        word = "".join(filter(str.isalnum, box.word)).casefold()
        rarity = _rarity(word, met[word])
        met[word] += 1
        if index and box.line != boxes[index - 1].line:
            # A return sweep often falls short, and is corrected at once.
            if random.random() < 0.5 and index + 1 < len(boxes) and boxes[index + 1].line == box.line:
                yield look(boxes[index + 1], 0.4, 135)
        elif index and random.random() < habits.skipping * np.exp(-0.14 * len(word) - 1.1 * rarity):
            continue
        ends_sentence = box.word.rstrip("\"'”’)").endswith((".", "!", "?"))
        yield look(box, 0.45, habits.pace_ms + 2 * min(len(word), 15) + 55 * rarity + 30 * ends_sentence)
        if random.random() < 0.04 * (min(len(word), 20) - 3) * (0.5 + rarity):
            yield look(box, 0.75, habits.pace_ms)
        if index and random.random() < habits.regressing * (0.5 + rarity + ends_sentence):
            earlier = max(0, index - int(random.geometric(0.55)))
            for again in boxes[earlier : index + 1 : 2]:
                yield look(again, 0.5, habits.pace_ms)


def _rarity(word: str, times_met: int) -> float:
    """From 0 to 1. Outside the commonest words, length stands in for frequency; a word just met is easier."""
    return 0.0 if word in _COMMON else min(1.0, 0.15 + len(word) / 11) * 0.7**times_met
