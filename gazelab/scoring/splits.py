"""Divide essays into training, dev and test parts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gazelab.domain.errors import GazelabError
from gazelab.domain.essay import Essay, Prompt
from gazelab.domain.features import GazeEssay
from gazelab.domain.vectors import WordVectors
from gazelab.scoring.scorer import TrainingData, gold_scores

MIN_ESSAYS = 5
DEV_SHARE = 0.2


@dataclass(frozen=True)
class Corpus:
    """Scored essays and all that goes with them, before any split."""

    prompts: Mapping[str, Prompt]
    targets: tuple[str, ...]
    essays: tuple[Essay, ...]
    gaze: tuple[GazeEssay, ...] = ()
    vectors: WordVectors | None = None

    def with_own_dev(self, seed: int) -> TrainingData:
        """Set aside a fifth of each target prompt, spread over its scores. Essays with gaze go last."""
        with_gaze = {row.essay.id for row in self.gaze}
        dev: set[str] = set()
        for id in self.targets:
            essays = [essay for essay in self.essays if essay.prompt_id == id]
            if len(essays) < MIN_ESSAYS:
                raise GazelabError(f"Prompt {id} has {len(essays)} scored essays; training needs {MIN_ESSAYS}.")
            size = max(2, round(len(essays) * DEV_SHARE))
            free = [essay for essay in essays if essay.id not in with_gaze]
            pool = _by_score(free if len(free) >= size else essays, seed)
            dev |= {pool[int((i + 0.5) * len(pool) / size)].id for i in range(size)}
        return self._split(dev, test=())

    def run(self, folds: Mapping[str, int], fold: int) -> tuple[TrainingData, list[Essay]]:
        """One run of cross-validation: test on `fold`, choose on the fold before it, train on the rest."""
        order = sorted(set(folds.values()))
        dev = {id for id, own in folds.items() if own == order[order.index(fold) - 1]}
        test = {id for id, own in folds.items() if own == fold}
        tested = [essay for essay in self.essays if essay.id in test and essay.prompt_id in self.targets]
        return self._split(dev, test), tested

    def _split(self, dev: Collection[str], test: Collection[str]) -> TrainingData:
        held_out = {*dev, *test}
        return TrainingData(
            self.prompts,
            self.targets,
            train=tuple(essay for essay in self.essays if essay.id not in held_out),
            dev=tuple(essay for essay in self.essays if essay.id in dev),
            gaze=tuple(row for row in self.gaze if row.essay.id not in held_out),
            vectors=self.vectors,
        )


def _by_score(essays: Sequence[Essay], seed: int) -> list[Essay]:
    """Sorted by score, with ties in a seeded order."""
    ties = np.random.default_rng(seed).permutation(len(essays))
    return [essays[index] for index in np.lexsort((ties, gold_scores(essays)))]
