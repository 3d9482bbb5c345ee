from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from gazelab.scoring.ranker.settings import RankerSettings
from gazelab.scoring.ranker.tap import Tap, sample_pairs


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 4)), min_size=1, max_size=30), st.integers(0, 9))
def test_pairs_stay_in_their_pool_and_put_the_better_essay_first(essays, seed):
    pools, scores = np.array(essays).T
    pairs = sample_pairs(scores.astype(float), pools, [7, 7, 7], seed)
    assert (pools[pairs.better] == pools[pairs.worse]).all()
    assert (scores[pairs.better] > scores[pairs.worse]).all()
    assert len(pairs.better) == 7 * sum(len(set(scores[pools == pool])) > 1 for pool in range(3))


def test_no_pair_is_repeated_before_every_pair_is_drawn():
    pairs = sample_pairs(np.array([2.0, 0, 1, 1]), np.zeros(4, int), [10], seed=0)
    drawn = Counter(zip(pairs.better.tolist(), pairs.worse.tolist(), strict=True))
    assert drawn == dict.fromkeys([(0, 1), (0, 2), (0, 3), (2, 1), (3, 1)], 2)


@pytest.mark.parametrize("multi_task", [False, True])
def test_weights_equal_those_from_explicit_copies_and_difference_vectors(multi_task):
    random = np.random.default_rng(0)
    essays = (random.normal(size=(40, 12)) * (random.random((40, 12)) < 0.4)).astype(np.float32)
    tasks, settings = np.arange(40) % 3, RankerSettings(passes=8)
    pairs = sample_pairs(random.integers(4, size=40).astype(float), tasks, [30, 30, 30], seed=0)

    copies = np.hstack([essays, *(essays * (multi_task & (tasks == task))[:, None] for task in range(3))])
    differences, expected = copies[pairs.better] - copies[pairs.worse], np.zeros(48)
    for timing in np.linspace(1, 0, 8, endpoint=False):
        total = differences[differences @ expected <= 2].sum(0)
        expected += timing * total / np.linalg.norm(total)

    learned = Tap(sparse.csr_array(essays), tasks if multi_task else None, settings).learn(pairs)
    found = np.concatenate([learned.shared, learned.own.toarray().ravel()])
    assert found == pytest.approx(expected[: len(found)], abs=1e-4)
    assert learned.standing == pytest.approx(copies @ expected, abs=1e-4)
