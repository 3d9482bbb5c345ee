"""Which of the labels that go into exports could be people's names. Files are often named after their writers."""

import re
from collections.abc import Iterable, Sequence

from gazelab.domain.errors import listing
from gazelab.domain.essay import Essay

_NOT_NAMES = re.compile("essay|text|prompt|task|topic|set|sample|student|pupil|response|answer|doc|file|item", re.I)
_WORD = re.compile(r"[^\W\d_]{3,}")
_RANDOM_ID = re.compile(r"(?=.*\d)[\da-f-]+", re.IGNORECASE)
_TWO_WORDS = re.compile(r"(?:[^\W\d_]|['’-])+(?:[ ,_]+(?:[^\W\d_]|['’-])+){1,2}")


def _words(label: str) -> list[str]:
    return [] if _RANDOM_ID.fullmatch(label) else _WORD.findall(_NOT_NAMES.sub(" ", label))


def ids_like_names(ids: Sequence[str]) -> list[str]:
    """Such as Anna Meier, meier_anna_7b or Anna, but not essay_12 or ID007.

    dupont2 looks like train2 until the other ids are seen: a label is shared by many, and a name by few.
    """
    words = {id: _words(id) for id in ids}
    stems = {word.casefold() for own in words.values() for word in own}
    varied = len(stems) > max(1, sum(map(bool, words.values())) / 3)
    return [
        id
        for id, own in words.items()
        if len(own) > 1 or (own and (varied or own[0].istitle() or not any(map(str.isdigit, id))))
    ]


def prompts_like_names(ids: Iterable[str]) -> list[str]:
    """Such as Zoé Dupont, from a folder for each pupil. One word is much more often a topic."""
    return [id for id in ids if _TWO_WORDS.fullmatch(id) and sum(word[0].isupper() for word in _words(id)) > 1]


def names_warning(essays: Sequence[Essay]) -> str:
    """Empty if nothing looks like a name."""
    found_in = {
        "essay ids": ids_like_names([essay.id for essay in essays]),
        "prompts' names": prompts_like_names(dict.fromkeys(essay.prompt_id for essay in essays)),
    }
    found = {kind: listing(names, 3) for kind, names in found_in.items() if names}
    if not found:
        return ""
    return f"The {' and '.join(found)} go into every export, and these could be names: {'; '.join(found.values())}."
