from dataclasses import replace

import numpy as np
import pytest
import torch

from gazelab.analysis.stats.agreement import qwk
from gazelab.domain.errors import Cancelled, GazelabError
from gazelab.domain.essay import Essay, Prompt, Scale
from gazelab.domain.features import GazeEssay, WordVectors
from gazelab.domain.progress import silent
from gazelab.scoring.network.batches import collate
from gazelab.scoring.network.history import EpochResult, History
from gazelab.scoring.network.scorer import NetworkScorer
from gazelab.scoring.network.settings import NetworkSettings
from gazelab.scoring.network.training import Training, batch_loss, examples_for
from gazelab.scoring.scorer import TrainingData, gold_scores

SMALL = NetworkSettings(embedding_size=8, filters=12, hidden_size=8, epochs=4, min_steps_per_epoch=2)
BOTH = pytest.mark.parametrize("settings", [SMALL, replace(SMALL, co_attention=True)], ids=["self", "co"])
TEXTS = ["Good work here. Very good.", "", "bad " * 130, "?! .", "The otter eats. " * 30 + "It is good", "漢字。 é"]


def essays(prompt_id, count, top):
    """Essays of one length, whose score is how often they say "good"."""
    random = np.random.default_rng(int(prompt_id))
    for number in range(count):
        score = number % 4
        words = random.permutation(["good"] * score + ["poor"] * (3 - score) + ["the", "otter", "eats.", "kelp,"])
        yield Essay(f"{prompt_id}-{number}", prompt_id, " ".join(words), score * top / 3)


@pytest.fixture(scope="module")
def data():
    prompts = {
        id: Prompt(id, Scale(0, top), article="The otter eats. Kelp grows.") for id, top in (("1", 3), ("2", 30))
    }
    first, second = list(essays("1", 32, 3)), list(essays("2", 32, 30))
    gaze = tuple(GazeEssay(essay, np.full((7, 5), 0.9), "simulated") for essay in first[:4])
    return TrainingData(prompts, ("1", "2"), (*first[:24], *second[:24]), (*first[24:], *second[24:]), gaze)


def fitted(data, settings=SMALL, seed=0, progress=silent, checkpoints=None):
    scorer = NetworkScorer(settings, checkpoints)
    scorer.fit(data, seed, progress)
    return scorer


def predictions(scorer):
    return [scorer.predict(id, TEXTS).tolist() for id in scorer.networks]


@BOTH
def test_an_essays_score_does_not_depend_on_its_batch(data, settings):
    scorer = fitted(data, settings)
    together = scorer.predict("1", TEXTS)
    assert len(set(together)) == len(TEXTS)
    np.testing.assert_allclose([scorer.predict("1", [text])[0] for text in TEXTS], together, atol=1e-5)
    np.testing.assert_allclose(scorer.predict("1", TEXTS[::-1] * 80)[-6:], together[::-1], atol=1e-5)


@BOTH
@pytest.mark.parametrize("head", range(5))
def test_each_gaze_loss_reaches_the_shared_convolution_and_nothing_above_it(data, settings, head):
    training = Training(data, "1", settings, 0)
    network, batch = training.network.eval(), collate(training.texts, training.model.device)
    layers = (network.encoder.convolution.weight, network.encoder.lstm.weight_ih_l0)

    def gradients(weights):
        targets = training.targets.to(batch.ids.device)
        return torch.autograd.grad(batch_loss(network, batch, training.model.article_batch(), targets, weights), layers)

    network.encoder.lstm.train(), network.pooling.train()  # all but dropout
    weights = torch.eye(5, device=batch.ids.device)[head]
    (with_gaze, above_with), (without, above_without) = gradients(weights), gradients(0 * weights)
    assert (with_gaze - without).abs().max() > 1e-4
    assert torch.equal(above_with, above_without)


def test_a_feature_with_no_values_is_not_learned_and_the_model_says_so(data):
    kept = np.array([True, False, False, False, True])
    some = replace(data, gaze=tuple(replace(row, bins=np.where(kept, row.bins, np.nan)) for row in data.gaze))
    scorer = fitted(some)
    assert predictions(scorer) == predictions(fitted(data, replace(SMALL, gaze_weights=(0.05, 0, 0, 0, 0.1))))
    assert "only dwell time, skip" in scorer.notes()[0]


@BOTH
def test_it_learns_what_length_cannot_tell(data, settings):
    steps, dev = [], data.dev_of("1")
    longer = replace(settings, epochs=40, learning_rate=0.01)
    raw = fitted(replace(data, targets=("1",)), longer, 0, steps.append).predict("1", [essay.text for essay in dev])
    assert qwk(gold_scores(dev), Scale(0, 3).nearest(raw)) == max(step.dev_qwk for step in steps) > 0.8


def test_the_same_seed_gives_the_same_model_and_another_does_not(data):
    assert predictions(fitted(data)) == predictions(fitted(data)) != predictions(fitted(data, seed=1))


def test_a_prompt_with_no_gaze_borrows_gaze_essays_scored_on_their_own_scale(data):
    borrowed = examples_for(data, "2")[24:]
    assert [example.target for example in borrowed] == pytest.approx([0, 1 / 3, 2 / 3, 1])
    assert all(example.bins is not None for example in borrowed)
    assert len(examples_for(data, "1")) == 24


def test_the_vocabulary_knows_only_training_words(data):
    dev = tuple(replace(essay, text="secret secret") for essay in data.dev)
    words = Training(replace(data, dev=dev), "1", SMALL, 0).model.vocabulary.words
    assert "otter" in words and "secret" not in words


def test_the_model_says_where_its_vectors_and_gaze_came_from(data):
    notes = " ".join(fitted(data).notes())
    assert "learned from the essays" in notes and "simulated gaze from 4 of other prompts' essays" in notes
    scorer = fitted(replace(data, vectors=WordVectors(("good", "poor"), np.eye(2, 3, dtype=np.float32))))
    assert "learned from the essays" not in " ".join(scorer.notes())
    assert scorer.networks["1"].settings.embedding_size == 3


def test_a_missing_article_is_refused_before_any_prompt_trains(data):
    steps, prompts = [], {**data.prompts, "2": Prompt("2", Scale(0, 30))}
    with pytest.raises(GazelabError, match="article of prompt 2"):
        fitted(replace(data, prompts=prompts), replace(SMALL, co_attention=True), 0, steps.append)
    assert not steps


def stop_at(prompt_id, epoch):
    def progress(step):
        if (step.prompt_id, step.done) == (prompt_id, epoch):
            raise Cancelled("Stopped.")

    return progress


@BOTH
def test_a_stopped_training_goes_on_to_the_very_same_model(data, settings, tmp_path, monkeypatch):
    whole, resumed, trained = [], [], []
    expected = predictions(fitted(data, settings, 0, whole.append))
    with pytest.raises(Cancelled):
        fitted(data, settings, 0, stop_at("2", 2), tmp_path)
    run_epoch = Training.run_epoch
    monkeypatch.setattr(Training, "run_epoch", lambda self, epoch: trained.append(epoch) or run_epoch(self, epoch))
    assert predictions(fitted(data, settings, 0, resumed.append, tmp_path)) == expected
    assert trained == [3, 4]
    assert [step.dev_loss for step in resumed] == [step.dev_loss for step in whole]
    assert whole[0].left_s > 0 == whole[-1].left_s


def test_a_checkpoint_of_another_seed_or_a_damaged_one_is_not_used(data, tmp_path, caplog):
    with pytest.raises(Cancelled):
        fitted(data, SMALL, 0, stop_at("1", 2), tmp_path)
    (checkpoint,) = tmp_path.rglob("*.safetensors")
    assert predictions(fitted(data, seed=1, checkpoints=tmp_path)) == predictions(fitted(data, seed=1))
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    assert predictions(fitted(data, checkpoints=tmp_path)) == predictions(fitted(data))
    assert "damaged" in caplog.text


def test_the_papers_network_runs_every_epoch_and_keeps_the_best_qwk():
    history = History(NetworkSettings(epochs=7))
    epochs = [(0.5, np.nan), (0.6, 0.3), (0.7, 0.6), (0.2, 0.5), (0.6, 0.6), (0.9, 0.6), (0.9, 0.1)]
    assert [history.add(EpochResult(0, loss, qwk, 1)) for loss, qwk in epochs[:-1]] == [1, 1, 1, 0, 1, 0]
    assert not history.finished
    history.add(EpochResult(0, *epochs[-1], 1))
    assert history.finished


@BOTH
def test_the_quicker_arithmetic_of_training_gives_the_scores_of_the_plain_one(data, settings):
    training = Training(data, "1", replace(settings, dropout=1e-9), 0)
    texts, model = [training.model.encode(text) for text in TEXTS], training.model
    quick = training.network.train()(collate(texts, model.device, round_to=64), model.article_batch())
    plain = training.network.eval()(collate(texts, model.device), model.article_batch())
    torch.testing.assert_close(quick.score, plain.score)
    torch.testing.assert_close(quick.sentence_attention, plain.sentence_attention)


def test_the_quick_network_stops_after_four_epochs_without_a_real_gain():
    history = History(NetworkSettings().quickened())
    seen = [(history.add(EpochResult(0, loss, 0, 1)), history.finished) for loss in (1, 0.5, 0.6, 0.499, 0.7, 0.7)]
    assert seen == [(True, False), (True, False), (False, False), (True, False), (False, False), (False, True)]


@BOTH
def test_a_saved_model_scores_and_attends_as_before(data, settings, tmp_path):
    scorer = fitted(data, settings)
    scorer.save(tmp_path)
    loaded = NetworkScorer.load(tmp_path)
    assert predictions(loaded) == predictions(scorer)
    shares = loaded.networks["1"].sentence_attention('The otter eats. "Good, isn\'t it?" poor')
    assert len(set(shares[:3])) == len(set(shares[3:6])) == 1
    assert shares[[0, 3, 6]].sum() == pytest.approx(1)


@BOTH
def test_weight_decay_shrinks_the_inner_layers_and_nothing_else(data, settings):
    training = Training(data, "1", replace(settings, learning_rate=0.0, weight_decay=0.5), 0)
    before = {name: values.detach().clone() for name, values in training.network.named_parameters()}
    training.run_epoch(1)  # two steps
    for name, values in training.network.named_parameters():
        spared = any(part in name for part in ("embedding", "head", "bias", "vector"))
        torch.testing.assert_close(values, before[name] * (1 if spared else 0.25), msg=name)
