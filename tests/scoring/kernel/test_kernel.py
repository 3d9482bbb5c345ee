from collections import Counter

import numpy as np
import pytest

from gazelab.domain.features import WordVectors
from gazelab.scoring.kernel.aids import AidValues
from gazelab.scoring.kernel.prompt_kernel import LARGEST_PART, Examples, PromptKernel, fit_kernels
from gazelab.scoring.kernel.regression import solve
from gazelab.scoring.kernel.strings import NGRAM_LENGTHS, feature_matrix, gram_matrix
from gazelab.scoring.scorer import gold_scores
from tests.made_essays import made_essays


def texts_and_scores(count, seed=0):
    essays = made_essays(count, seed=seed)
    return [essay.text for essay in essays], gold_scores(essays)


def fit_each(texts, scores, vectors=None, largest_part=LARGEST_PART):
    return fit_kernels(Examples(texts, scores, AidValues(np.empty((len(texts), 0)))), vectors, largest_part)


def fit_kernel(texts, scores, vectors, largest_part=LARGEST_PART):
    (fitted,) = fit_each(texts, scores[:, None], vectors, largest_part)
    return fitted.kernel, fitted.left_out


def test_the_hashed_features_give_the_histogram_intersection_kernel():
    texts = [*texts_and_scores(60)[0], "aaaa aaaa", "aaa", "żółw 亀"]
    padded = [f" {text.lower()} " for text in texts]
    counts = [Counter(t[i : i + n] for n in NGRAM_LENGTHS for i in range(len(t) - n + 1)) for t in padded]
    shared = np.array([[(a & b).total() for b in counts] for a in counts])
    expected = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    errors = np.abs(gram_matrix(feature_matrix(texts)) - expected)
    assert np.median(errors) < 1e-5
    assert errors.max() < 0.05  # two hashes can collide


def test_a_left_out_prediction_ignores_the_essays_own_score():
    points = np.random.default_rng(0).normal(size=(80, 3)).astype(np.float32)
    kernel, targets = points @ points.T, points.sum(1, dtype=float, keepdims=True)
    changed = targets + 0.5 * (np.arange(80) == 7)[:, None]
    before, after = solve(kernel, kernel, targets), solve(kernel, kernel, changed)
    assert after.left_out[7] == pytest.approx(before.left_out[7], abs=1e-3)
    assert after.fitted[7] > before.fitted[7] + 0.01


def test_a_group_is_predicted_as_by_a_regression_on_the_others():
    points = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    kernel, targets, groups = points @ points.T, np.tanh(points[:, :1], dtype=float), np.arange(60) % 4
    solved = solve(kernel, kernel, targets, groups)
    noise = ((targets - solved.fitted) / solved.weights)[0].item()
    whole, others = (1 + solved.text_weights[0]) * kernel, groups != 2
    weights = np.linalg.solve(whole[others][:, others] + noise * np.eye(45), targets[others])
    np.testing.assert_allclose(solved.group_left_out[~others], whole[~others][:, others] @ weights, atol=1e-3)


@pytest.mark.parametrize("largest_part", [200, 40])
def test_targets_that_are_fitted_together_each_get_their_own_model(largest_part):
    (texts, scores), (new_texts, new_scores) = texts_and_scores(100), texts_and_scores(50, seed=1)
    lengths = np.array([len(text) / 100 for text in texts])
    reversed_for_some = np.where(np.arange(100) % 3, 5 - scores, np.nan)
    first, second, third = fit_each(texts, np.column_stack([scores, reversed_for_some, lengths]), None, largest_part)
    for fitted, own in ((first, scores), (third, lengths)):
        alone, left_out = fit_kernel(texts, own, None, largest_part)
        np.testing.assert_allclose(fitted.kernel.predict(new_texts), alone.predict(new_texts), atol=1e-4)
        np.testing.assert_allclose(fitted.left_out, left_out, atol=1e-4)
    assert np.corrcoef(second.kernel.predict(new_texts), new_scores)[0, 1] < -0.6
    assert np.corrcoef(second.left_out, reversed_for_some[np.arange(100) % 3 > 0])[0, 1] > 0.6


@pytest.mark.parametrize("largest_part", [200, 70])
def test_out_of_fold_predictions_are_as_good_as_those_for_new_essays(largest_part):
    (texts, scores), (new_texts, new_scores) = texts_and_scores(200), texts_and_scores(200, seed=1)
    kernel, left_out = fit_kernel(texts, scores, None, largest_part)
    new_error = np.std(kernel.predict(new_texts) - new_scores)
    assert new_error < 0.65 * new_scores.std()
    assert np.std(left_out - scores) == pytest.approx(new_error, rel=0.15)


def test_a_saved_kernel_scores_any_text_alike_alone_and_in_company(tmp_path):
    vectors = WordVectors(("hive", "however", "unused"), np.eye(3, dtype=np.float32))
    kernel, _ = fit_kernel(*texts_and_scores(30), vectors)
    kernel.save(tmp_path / "kernel")
    odd = ["", "?!", "hive however", "\ud83d 蜂は蜜を集める。", "x" * 5000]
    loaded = PromptKernel.load(tmp_path / "kernel")
    assert np.isfinite(kernel.predict(odd)).all()
    np.testing.assert_allclose([loaded.predict([text])[0] for text in odd], kernel.predict(odd))
    assert list(loaded.lexicon.vector_rows) == ["hive", "however"]


@pytest.mark.parametrize("largest_part", [400, 200])
def test_usage_counts_in_a_line_and_an_encoders_vector_in_a_curve(largest_part, tmp_path):
    values = np.random.default_rng(0).normal(size=(400, 3))
    texts, scores = ["The same words."] * 400, values[:, 0] + np.abs(values[:, 2])
    examples = Examples(texts[:300], scores[:300, None], AidValues(values[:300], usage_columns=1))
    (fitted,) = fit_kernels(examples, None, largest_part)
    fitted.kernel.save(tmp_path / "kernel")
    raw = PromptKernel.load(tmp_path / "kernel").predict(texts[300:], values[300:])
    assert np.std(raw - scores[300:]) < 0.25  # no line gets under 0.6
    assert np.std(fitted.left_out - scores[:300]) < 0.25
