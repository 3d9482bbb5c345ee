import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from gazelab.analysis.agreement import qwk


def test_qwk_equals_the_confusion_matrix_form_even_when_scores_are_unused():
    random = np.random.default_rng(0)
    gold = random.choice([2, 3, 7, 12], 200)
    scores = np.clip(gold + random.integers(-2, 4, 200), 2, 12)
    expected = cohen_kappa_score(gold, scores, weights="quadratic", labels=range(2, 13))
    assert qwk(gold, scores) == pytest.approx(expected)
