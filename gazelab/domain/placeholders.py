"""The marks, such as @CAPS1, that stand for names and numbers in anonymised essays."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from gazelab.domain.essay import Essay

PLACEHOLDER = re.compile(r"@[A-Z]{2,}\d+|(?<!\w)@[A-Z]{2,}\b")
_CONTEXT_WORDS = 7


@dataclass(frozen=True)
class Placeholder:
    """The same name stands for different words in different essays."""

    essay_id: str
    name: str
    count: int
    context: str  # the words around its first use


def find_placeholders(essays: Iterable[Essay]) -> list[Placeholder]:
    """Those that a reader would still see."""
    found = []
    for essay in essays:
        words = essay.words
        places: dict[str, list[int]] = {}
        for place, word in enumerate(words):
            for name in PLACEHOLDER.findall(word):
                places.setdefault(name, []).append(place)
        for name, (first, *others) in places.items():
            context = words[max(0, first - _CONTEXT_WORDS) : first + _CONTEXT_WORDS + 1]
            found.append(Placeholder(essay.id, name, 1 + len(others), " ".join(context)))
    return found


def replace_placeholders(text: str, replacements: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda match: replacements.get(match[0], match[0]), text)
