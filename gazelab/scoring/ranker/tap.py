"""The timed aggregate perceptron (TAP), learning to rank from pairs of essays.

The paper gives no update rule, so this follows the outline of Briscoe, Medlock and Andersen (2010).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gazelab.scoring.ranker.settings import RankerSettings


@dataclass(frozen=True, eq=False)
class Pairs:
    """Row numbers: essay `better[i]` has a higher score than essay `worse[i]`."""

    better: NDArray[np.intp]
    worse: NDArray[np.intp]

    def without(self, left_out: NDArray[np.bool_]) -> "Pairs":
        kept = ~(left_out[self.better] | left_out[self.worse])
        return Pairs(self.better[kept], self.worse[kept])


def sample_pairs(scores: NDArray[np.float64], pools: NDArray[np.intp], counts: Sequence[int], seed: int) -> Pairs:
    """`counts[k]` pairs from pool k, drawn evenly from its pairs with different scores.

    No pair joins two pools, and only the order of a pool's scores matters.
    """
    random = np.random.default_rng(seed)
    better, worse = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    for pool, count in enumerate(counts):
        rows = np.flatnonzero(pools == pool)
        rows = rows[np.argsort(scores[rows], kind="stable")]
        below = np.searchsorted(scores[rows], scores[rows])  # how many essays each one beats
        if possible := int(below.sum()):
            # The pairs are numbered, so none is listed. A small pool repeats them, and so keeps its share.
            drawn = np.resize(random.choice(possible, min(count, possible), replace=False), count)
            ends = np.cumsum(below)
            upper = np.searchsorted(ends, drawn, side="right")
            better.append(rows[upper])
            worse.append(rows[ends[upper] - 1 - drawn])
    return Pairs(np.concatenate(better), np.concatenate(worse))


@dataclass(frozen=True, eq=False)
class Weights:
    shared: NDArray[np.float32]  # (features,)
    own: sparse.csr_array  # (tasks, features)
    standing: NDArray[np.float32]  # w · Φ(x) of each essay


class Tap:
    """The learner, over a matrix of essays. With `tasks`, the essays are in the shared-plus-task encoding.

    That encoding copies each essay into a shared block and into its task's block. Here the essays' values are
    kept once, under a column for each (task, feature) that occurs; the shared block sums a feature's columns.
    """

    def __init__(self, essays: sparse.csr_array, tasks: NDArray[np.intp] | None, settings: RankerSettings) -> None:
        self._settings, self._has_tasks = settings, tasks is not None
        count, width = essays.shape
        tasks = np.zeros(count, np.intp) if tasks is None else tasks
        self._shape = (int(tasks.max()) + 1, width)
        cells = np.repeat(tasks * width, np.diff(essays.indptr)) + essays.indices
        cells, columns = np.unique(cells, return_inverse=True)
        self._task_of, self._feature_of = np.divmod(cells, width)
        self._blocks = sparse.csr_array((essays.data, columns.astype(np.int32), essays.indptr), (count, len(cells)))

    def learn(self, pairs: Pairs, each_pass: Callable[[], None] = lambda: None) -> Weights:
        """Each pass sums the difference vectors of the pairs inside the margin, and adds that sum to the weights,
        scaled to the length of the timing factor. The factor falls evenly from τ until it is spent."""
        settings, (count, width) = self._settings, self._blocks.shape
        shared, own = np.zeros(self._shape[1], np.float32), np.zeros(width, np.float32)
        standing = np.zeros(count, np.float32)
        for done in range(settings.passes):
            each_pass()
            inside = standing[pairs.better] - standing[pairs.worse] <= settings.margin
            # A sum of difference vectors is a sum of essays, each counted by its wins less its losses.
            wins, losses = (np.bincount(side[inside], minlength=count) for side in (pairs.better, pairs.worse))
            own_sum = (wins - losses).astype(np.float32) @ self._blocks
            shared_sum = np.bincount(self._feature_of, own_sum, len(shared)).astype(np.float32)
            own_sum *= self._has_tasks
            length = math.hypot(np.linalg.norm(shared_sum), np.linalg.norm(own_sum))
            if length == 0:
                break
            step = settings.tau * (1 - done / settings.passes) / length
            shared += step * shared_sum
            own += step * own_sum
            standing = self._blocks @ (shared[self._feature_of] + own)
        used = own != 0
        cells = (self._task_of[used].astype(np.int32), self._feature_of[used].astype(np.int32))
        return Weights(shared, sparse.csr_array((own[used], cells), self._shape), standing)
