"""Train one prompt's network, with gaze as a second task."""

import copy
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gazelab.analysis.stats.agreement import qwk
from gazelab.domain.essay import Essay
from gazelab.domain.features import GazeEssay
from gazelab.scoring.network.batches import Batch, Vocabulary, collate
from gazelab.scoring.network.checkpoint import Checkpoint
from gazelab.scoring.network.devices import best_device, quick_arithmetic
from gazelab.scoring.network.history import EpochResult, History
from gazelab.scoring.network.initial_weights import initialise
from gazelab.scoring.network.layers import GazeNetwork
from gazelab.scoring.network.settings import NetworkSettings
from gazelab.scoring.network.trained import TrainedNetwork
from gazelab.scoring.scorer import TrainingData, gold_scores

_KERAS_EPSILON = 1e-7
_SLOT_MULTIPLE = 512  # torch compiles its kernels again for each size of batch that it has not met


@dataclass(frozen=True, eq=False)
class Example:
    text: str
    target: float  # the score in 0..1, by its own prompt's scale
    bins: NDArray[np.float64] | None = None


def gaze_for(data: TrainingData, prompt_id: str) -> list[GazeEssay]:
    """The gaze of the prompt's own training essays; if it has none, the scored gaze essays of other prompts."""
    training = {essay.id for essay in data.train_of(prompt_id)}
    own = [row for row in data.gaze if row.essay.prompt_id == prompt_id and row.essay.id in training]
    return own or [r for r in data.gaze if r.essay.prompt_id != prompt_id and r.essay.score is not None]


def examples_for(data: TrainingData, prompt_id: str) -> list[Example]:
    """The training essays. One with gaze trains on the text that its readers saw."""

    def example(essay: Essay, row: GazeEssay | None) -> Example:
        scale = data.prompts[essay.prompt_id].scale
        target = (gold_scores([essay])[0] - scale.minimum) / scale.span
        return Example(row.essay.displayed_text, target, row.bins) if row else Example(essay.text, target)

    gaze = {(row.essay.prompt_id, row.essay.id): row for row in gaze_for(data, prompt_id)}
    own = [example(essay, gaze.pop((prompt_id, essay.id), None)) for essay in data.train_of(prompt_id)]
    return own + [example(row.essay, row) for row in gaze.values()]


def batch_loss(
    network: GazeNetwork, batch: Batch, article: Batch | None, targets: Tensor, gaze_weights: Tensor
) -> Tensor:
    """The score's mean squared error, plus each gaze head's over the tokens that have a value, weighted."""
    with quick_arithmetic(batch.ids.device):
        output = network(batch, article)
    loss = (output.score - targets).square().mean()
    if len(batch.gaze_slots) and gaze_weights.any():
        known = ~batch.gaze.isnan()
        predicted = network.gaze(output.gaze_words)
        errors = (predicted - batch.gaze.nan_to_num()).square() * known
        loss = loss + gaze_weights @ (errors.sum(0) / known.sum(0).clamp(min=1))
    return loss


class Training:
    """One network's training, an epoch at a time. `model` holds the running average of the weights."""

    def __init__(self, data: TrainingData, prompt_id: str, settings: NetworkSettings, seed: int) -> None:
        prompt = data.prompts[prompt_id]
        if data.vectors is not None:
            settings = replace(settings, embedding_size=data.vectors.values.shape[1])
        article = prompt.article if settings.co_attention else ""
        examples = examples_for(data, prompt_id)
        vocabulary = Vocabulary.of([article, *(e.text for e in examples)], settings.vocabulary_size)
        torch.manual_seed(seed)
        average = GazeNetwork(settings, len(vocabulary.words))
        self.model = TrainedNetwork(settings, prompt.scale, vocabulary, article, average)
        self.texts = [self.model.encode(example.text, example.bins) for example in examples]
        self.targets = torch.tensor([example.target for example in examples], dtype=torch.float32)
        initialise(average, vocabulary, data.vectors, self.texts, self.targets)
        self.network = copy.deepcopy(average).to(best_device())
        average.to(best_device())
        self.optimizer = torch.optim.RMSprop(
            self.network.parameters(), settings.learning_rate, alpha=settings.rmsprop_decay, eps=_KERAS_EPSILON
        )
        self.seed = seed

    def run_epoch(self, epoch: int) -> float:
        """Train on every essay once, and give the mean loss. All randomness comes from the seed and epoch."""
        settings, device = self.model.settings, self.model.device
        random = np.random.default_rng([self.seed, epoch])
        torch.manual_seed(int(random.integers(2**62)))
        count = len(self.texts)
        steps = min(count, max(math.ceil(count / settings.batch_size), settings.min_steps_per_epoch))
        article = self.model.article_batch()
        gaze_weights = torch.tensor(settings.gaze_weights, device=device)
        total = 0.0
        for rows in np.array_split(random.permutation(count), steps):
            batch = collate([self.texts[row] for row in rows], device, _SLOT_MULTIPLE)
            loss = batch_loss(self.network, batch, article, self.targets[rows].to(device), gaze_weights)
            self.network.zero_grad()
            loss.backward()
            self.optimizer.step()
            for weights in self.network.inner_weights():
                weights.data.mul_(1 - settings.weight_decay)
            for mean, current in zip(self.model.network.parameters(), self.network.parameters(), strict=True):
                mean.data.lerp_(current.data, 1 - settings.averaging_decay)
            total += loss.item()
        return total / steps

    def state(self) -> dict[str, Tensor]:
        """All that changes in training, by name."""
        optimizer = self.optimizer.state_dict()["state"]
        return {
            **self.network.state_dict(prefix="current/"),
            **self.model.network.state_dict(prefix="average/"),
            **{f"optimizer/{index}/{name}": value for index, own in optimizer.items() for name, value in own.items()},
        }

    def restore(self, state: Mapping[str, Tensor]) -> None:
        self.network.load_state_dict(_under("current/", state))
        self.model.network.load_state_dict(_under("average/", state))
        (group,) = self.optimizer.state_dict()["param_groups"]
        saved = {index: own for index in group["params"] if (own := _under(f"optimizer/{index}/", state))}
        self.optimizer.load_state_dict({"state": saved, "param_groups": [group]})


def _under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}


def train_network(
    data: TrainingData,
    prompt_id: str,
    settings: NetworkSettings,
    seed: int,
    report: Callable[[History], None],
    checkpoint: Path | None = None,
) -> TrainedNetwork:
    """Train, and keep the weights of the epoch that did best on the dev essays.

    `report` hears of every epoch, those of an earlier training that is taken up from the checkpoint too.
    """
    training, history = Training(data, prompt_id, settings, seed), History(settings)
    model, dev = training.model, data.dev_of(prompt_id)
    dev_batches = list(model.batches(model.encode(essay.text) for essay in dev))
    gold = gold_scores(dev)
    best = model.network.state_dict(prefix="best/")
    if checkpoint and (saved := Checkpoint.load(checkpoint)):
        training.restore(saved.tensors)
        best = {name: saved.tensors[name] for name in best}
        for epoch in saved.epochs:
            history.add(epoch)
            report(history)
    while not history.finished:
        start = time.monotonic()
        train_loss = training.run_epoch(len(history.epochs) + 1)
        raw = model.predict_batches(dev_batches)
        dev_loss = float(np.mean((raw - gold) ** 2)) / model.scale.span**2
        dev_qwk = qwk(gold, model.scale.nearest(raw))
        if history.add(EpochResult(train_loss, dev_loss, dev_qwk, time.monotonic() - start)):
            best = copy.deepcopy(model.network.state_dict(prefix="best/"))
        if checkpoint:
            Checkpoint(tuple(history.epochs), training.state() | best).save(checkpoint)
        report(history)
    model.network.load_state_dict(_under("best/", best))
    return model
