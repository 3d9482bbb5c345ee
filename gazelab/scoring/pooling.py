"""One scorer for many prompts that share a scale: when that suits the data, and what a new prompt costs."""

import math
import statistics
from collections.abc import Mapping, Sequence

import numpy as np

from gazelab.domain.errors import listing
from gazelab.domain.essay import Essay, Scale
from gazelab.domain.progress import silent
from gazelab.domain.scorers import POOL
from gazelab.scoring.calibration import COVERAGE
from gazelab.scoring.kernel.scorer import KernelScorer
from gazelab.scoring.scorer import TrainingData, gold_scores
from gazelab.scoring.splits import FEW_ESSAYS, guessed_scale

TINY_PROMPT = 10  # essays; with fewer, a prompt cannot be evaluated alone
_SMALL_PROMPT = 50
_BY_CHANCE = 1e-6  # prompts differ in difficulty too, so only what is far beyond chance tells of another scale


def scale_conflict(
    essays: Mapping[str, Sequence[Essay]], declared: Mapping[str, Scale], chance: float = _BY_CHANCE
) -> str:
    """Why the prompts cannot share a scale; empty if they can. Their scored essays are given by prompt."""
    known = {declared[id]: id for id in essays if id in declared}
    if len(known) > 1:
        return listing([f"prompt {id} runs from {scale}" for scale, id in known.items()], 2, ", but ")
    for id, own in essays.items():
        if known and any(essay.scores_off(scale) for essay in own for scale in known):
            return f"prompt {id} has scores that are not from {next(iter(known))}"
        scores = gold_scores(own)
        others = gold_scores([essay for other, theirs in essays.items() if other != id for essay in theirs])
        if not known and len(others) and _is_on_another_scale(scores, others, chance):
            return f"prompt {id} is marked from {scores.min():g} to {scores.max():g}, unlike the others"
    return ""


def _is_on_another_scale(own: np.ndarray, others: np.ndarray, chance: float) -> bool:
    """Its scores lie far from the others', or keep to a part of their range more than chance allows."""
    gap = max(own.min() - others.max(), others.min() - own.max())
    share_within = (np.count_nonzero((others >= own.min()) & (others <= own.max())) + 1) / (len(others) + 1)
    return gap > max(np.ptp(own), np.ptp(others), 1) or len(own) * math.log(share_within) < math.log(chance)


def scale_doubt(essays: Mapping[str, Sequence[Essay]], declared: Mapping[str, Scale]) -> str:
    """Unless the user asks for a pool, less tells against it: least with few prompts, as flukes are rare."""
    return scale_conflict(essays, declared, chance=max(0.1 / len(essays) ** 3, _BY_CHANCE))


def has_small_prompts(essays: Mapping[str, Sequence[Essay]]) -> bool:
    """Whether there are several, and the middle one has few essays."""
    return len(essays) > 1 and statistics.median(map(len, essays.values())) < FEW_ESSAYS


def suits_pooling(essays: Mapping[str, Sequence[Essay]], declared: Mapping[str, Scale]) -> bool:
    """Whether the prompts are too small alone, and share a scale.

    Where each could just be trained alone, they must have the very same scale, even if it is only guessed.
    """
    if not has_small_prompts(essays) or scale_doubt(essays, declared):
        return False
    counts = [len(own) for own in essays.values()]
    if min(counts) < TINY_PROMPT:
        return True
    if len(counts) < 3 or statistics.median(counts) >= _SMALL_PROMPT:
        return False
    return len({declared.get(id) or guessed_scale(own) for id, own in essays.items()}) == 1


def new_prompt_widening(data: TrainingData, kernel: KernelScorer | None) -> float:
    """How much wider a new prompt's intervals must be: by as much as the kernel's errors grow with prompts held out."""
    kernel = kernel or KernelScorer()
    kernel.fit(data, 0, silent)
    gold = gold_scores(data.train_of(POOL))
    known, new = (
        np.quantile(abs(raw - gold), COVERAGE) for raw in (kernel.out_of_fold(POOL), kernel.out_of_prompt(POOL))
    )
    return max(1.0, float(new / known)) if known > 0 else 1.0
