"""The scorers that a user can name. Each is imported on first use, since torch takes seconds to load."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gazelab.domain.errors import GazelabError
from gazelab.scoring.scorer import Scorer


@dataclass(frozen=True)
class ScorerKind:
    name: str
    summary: str
    make: Callable[[Path | None], Scorer]  # given a folder for checkpoints, which a quick scorer ignores
    needs_dev: bool = False  # otherwise it trains on every essay, and is calibrated out of fold
    learns_gaze: bool = False
    learns_across_prompts: bool = False


def _network(co_attention: bool, checkpoints: Path | None) -> Scorer:
    from gazelab.scoring.network.scorer import NetworkScorer
    from gazelab.scoring.network.settings import NetworkSettings

    return NetworkScorer(NetworkSettings(co_attention=co_attention), checkpoints)


def _ranker(name: str, checkpoints: Path | None) -> Scorer:
    from gazelab.scoring.ranker.scorer import RankerScorer

    return RankerScorer(name)


def _kernel(checkpoints: Path | None) -> Scorer:
    from gazelab.scoring.kernel.scorer import KernelScorer

    return KernelScorer()


def _ensemble(checkpoints: Path | None) -> Scorer:
    from gazelab.scoring.ensemble import EnsembleScorer

    return EnsembleScorer(checkpoints)


KINDS = (
    ScorerKind(
        "ensemble",
        "The kernel, the ranker and the gaze network together: the most accurate.",
        _ensemble,
        learns_gaze=True,
        learns_across_prompts=True,
    ),
    ScorerKind("kernel", "Compares essays by their character sequences: accurate, and trained in seconds.", _kernel),
    ScorerKind(
        "self-attention",
        "A network that learns gaze as a second task.",
        partial(_network, False),
        needs_dev=True,
        learns_gaze=True,
    ),
    ScorerKind(
        "co-attention",
        "The gaze network, reading the source article too.",
        partial(_network, True),
        needs_dev=True,
        learns_gaze=True,
    ),
    ScorerKind("tap", "A ranker for each prompt, which shows its reasons.", partial(_ranker, "tap"), learns_gaze=True),
    ScorerKind(
        "mtl-tap",
        "One ranker for all prompts, with their scores put on one scale.",
        partial(_ranker, "mtl-tap"),
        learns_gaze=True,
        learns_across_prompts=True,
    ),
    ScorerKind(
        "mtl-ctap",
        "One ranker for all prompts: the choice when a prompt has few marked essays.",
        partial(_ranker, "mtl-ctap"),
        learns_gaze=True,
        learns_across_prompts=True,
    ),
)


def kind_named(name: str) -> ScorerKind:
    for kind in KINDS:
        if kind.name == name:
            return kind
    raise GazelabError(f"There is no model '{name}'. Choose from {', '.join(kind.name for kind in KINDS)}.")
