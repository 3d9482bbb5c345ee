"""Choose the essays that readers will see, as Mathias et al. (2020) do."""

from collections.abc import Sequence

from gazelab.domain.essay import Essay

MAX_WORDS = 250


def select_essays(essays: Sequence[Essay], count: int, max_words: int = MAX_WORDS) -> list[Essay]:
    """Greedily, up to `count` essays under `max_words` that cover every score and add the most new tokens."""
    tokens = {e: {word.casefold() for word in e.words} for e in essays if 0 < len(e.words) < max_words}
    uncovered = {essay.score for essay in tokens} - {None}
    seen: set[str] = set()
    chosen: set[Essay] = set()
    while tokens and len(chosen) < count:
        must_cover = len(uncovered) >= count - len(chosen)
        candidates = [essay for essay in tokens if not must_cover or essay.score in uncovered]
        best = max(candidates, key=lambda essay: len(tokens[essay] - seen))
        seen |= tokens.pop(best)
        uncovered.discard(best.score)
        chosen.add(best)
    return [essay for essay in essays if essay in chosen]
