"""The scorers that a user can name. Each is imported on first use, since torch takes seconds to load."""

from collections.abc import Callable
from dataclasses import dataclass

from gazelab.domain.errors import GazelabError
from gazelab.scoring.scorer import Scorer


@dataclass(frozen=True)
class ScorerKind:
    name: str
    summary: str
    make: Callable[[], Scorer]


def _network(co_attention: bool) -> Scorer:
    from gazelab.scoring.network.scorer import NetworkScorer
    from gazelab.scoring.network.settings import NetworkSettings

    return NetworkScorer(NetworkSettings(co_attention=co_attention))


KINDS = (
    ScorerKind("self-attention", "A network that learns gaze as a second task.", lambda: _network(False)),
    ScorerKind("co-attention", "The gaze network, reading the source article too.", lambda: _network(True)),
)


def kind_named(name: str) -> ScorerKind:
    for kind in KINDS:
        if kind.name == name:
            return kind
    raise GazelabError(f"There is no model '{name}'. Choose from {', '.join(kind.name for kind in KINDS)}.")
