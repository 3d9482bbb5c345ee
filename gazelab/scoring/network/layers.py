"""Figure 1 of Mathias et al. (2020). Shapes: T slots (tokens and gaps), S sentences, B essays."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from gazelab.domain.features import FEATURES
from gazelab.scoring.network.batches import GAP, LENGTH_FEATURES, Batch
from gazelab.scoring.network.convolution import WordConvolution
from gazelab.scoring.network.groups import group_softmax, group_sum, word_weights
from gazelab.scoring.network.settings import NetworkSettings
from gazelab.scoring.network.windows import FoldedAttention, pool_dropped, pool_plain


class Output(NamedTuple):
    score: Tensor  # (B,) in 0..1
    gaze_words: Tensor  # (slots with gaze, filters), what the gaze heads read
    sentence_attention: Tensor  # (S,) sums to 1 within each essay


def over_sentences(lstm: nn.LSTM, sentences: Tensor, batch: Batch) -> Tensor:
    """Run an LSTM along each essay: (S, in) -> (S, hidden)."""
    if len(batch.essay_starts) == 1:  # an article: one plain sequence takes torch's fused path
        return lstm(sentences)[0]
    if lstm.training:
        return _over_padded_sentences(lstm, sentences, batch)
    states = lstm(PackedSequence(sentences.index_select(0, batch.step_order), batch.step_sizes))[0].data
    return states.index_select(0, batch.step_order.argsort())


def _over_padded_sentences(lstm: nn.LSTM, sentences: Tensor, batch: Batch) -> Tensor:
    """The same states, with a gradient that is twice as quick to find: torch fuses its steps only for padded input.

    The longest quarter of the essays is padded apart, so that little work is spent on padding.
    """
    counts = batch.last_sentences - batch.essay_starts + 1
    states, rows = [], []
    for essays in counts.argsort(descending=True, stable=True).tensor_split([math.ceil(len(counts) / 4)]):
        steps = torch.arange(int(counts[essays[0]]), device=counts.device)[:, None]
        padded = (batch.essay_starts[essays] + steps).minimum(batch.last_sentences[essays])  # (steps, essays)
        real = (steps < counts[essays]).flatten().nonzero().squeeze(1)
        states.append(lstm(functional.embedding(padded, sentences))[0].flatten(0, 1).index_select(0, real))
        rows.append(padded.flatten()[real])
    return torch.cat(states).index_select(0, torch.cat(rows).argsort())


class Attention(nn.Module):
    """How much each row matters: v · tanh(W h + b)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, size)
        self.vector = nn.Parameter(torch.empty(size).uniform_(-0.05, 0.05))

    def forward(self, states: Tensor) -> Tensor:
        if self.training:  # tanh(x) = 2 sigmoid(2x) - 1, which is five times as quick. A softmax ignores the -1.
            doubled = functional.linear(states, 2 * self.project.weight, 2 * self.project.bias)
            return (doubled.sigmoid_() * (2 * self.vector).to(doubled.dtype)).sum(-1)
        return self.project(states).tanh_() @ self.vector


class SentenceEncoder(nn.Module):
    """Word embedding -> word convolution -> word attention pooling -> sentence LSTM."""

    def __init__(self, settings: NetworkSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, settings.embedding_size, padding_idx=GAP)
        dropout = settings.dropout if settings.dropout_on == "embeddings" else 0.0
        self.convolution = WordConvolution(settings.embedding_size, settings.filters, settings.kernel_size, dropout)
        self.activation = nn.ReLU(inplace=True) if settings.convolution_relu else nn.Identity()
        self.attention = Attention(settings.filters)
        self.lstm = nn.LSTM(settings.filters, settings.hidden_size)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The convolution at the slots with gaze, and the state of each sentence."""
        if isinstance(self.activation, nn.ReLU):
            gaze_words, sentences = self._pool_words(batch)
        else:
            gaze_words, sentences = self._pool_windows(batch)
        return gaze_words, over_sentences(self.lstm, sentences, batch)

    def _pool_words(self, batch: Batch) -> tuple[Tensor, Tensor]:
        words = self.activation(self.convolution(batch.ids, self.embedding))  # (T, filters); gaps embed as zero
        sentences = group_sum(words, word_weights(self.attention(words), batch), batch.sentence_starts)
        return words.index_select(0, batch.gaze_slots), sentences

    @torch.autocast("cpu", enabled=False)
    def _pool_windows(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The same values in half the time, when there is no activation."""
        convolution, attention = self.convolution, self.attention
        # tanh(x) = 2 sigmoid(2x) - 1, as in Attention.
        kernel, bias = attention.project.weight @ convolution.weight, attention.project(convolution.bias)
        folded = FoldedAttention(2 * kernel, 2 * bias, 2 * attention.vector)
        if self.training:
            pooled, gaze_windows = pool_dropped(convolution.dropped(batch.ids, self.embedding), folded, batch)
        else:
            pooled, gaze_windows = pool_plain(
                convolution.padded(batch.ids, self.embedding), self.embedding, folded, batch
            )
        return convolution.of_windows(gaze_windows), convolution.of_windows(pooled)


class SelfAttention(nn.Module):
    """Figure 1 (a): pool the essay's sentences by attention."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.attention = Attention(size)

    def forward(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        weights = group_softmax(self.attention(states), batch.essay_of_sentence, len(batch.essay_starts))
        return group_sum(states, weights, batch.essay_starts), weights


class CoAttention(nn.Module):
    """Figure 1 (b): read each essay sentence beside the article sentences that resemble it."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.modelling = nn.LSTM(4 * size, size)

    def forward(self, states: Tensor, batch: Batch, article: Tensor) -> tuple[Tensor, Tensor]:
        similarity = states @ article.T  # (S, article sentences)
        attended = similarity.softmax(1) @ article  # essay to article
        weights = group_softmax(similarity.amax(1), batch.essay_of_sentence, len(batch.essay_starts))
        pooled = group_sum(states, weights, batch.essay_starts)  # article to essay
        pooled = pooled.index_select(0, batch.essay_of_sentence)
        joined = torch.cat([states, attended, states * attended, states * pooled], 1)
        return over_sentences(self.modelling, joined, batch).index_select(0, batch.last_sentences), weights


class GazeNetwork(nn.Module):
    length_mean: Tensor
    length_spread: Tensor

    def __init__(self, settings: NetworkSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.encoder = SentenceEncoder(settings, vocabulary_size)
        self.pooling = (CoAttention if settings.co_attention else SelfAttention)(settings.hidden_size)
        self.dropout = nn.Dropout(settings.dropout if settings.dropout_on == "output" else 0.0)
        self.score_head = nn.Linear(settings.hidden_size, 1, bias=False)
        # The authors' unmasked padding tells their network how long an essay is. Ours is told outright.
        self.length_head = nn.Linear(LENGTH_FEATURES, 1)
        self.register_buffer("length_mean", torch.zeros(LENGTH_FEATURES))
        self.register_buffer("length_spread", torch.ones(LENGTH_FEATURES))
        self.gaze_heads = nn.Linear(settings.filters, len(FEATURES))  # one row per head

    def forward(self, batch: Batch, article: Batch | None = None) -> Output:
        words, states = self.encoder(batch)
        if article is None:
            essays, attention = self.pooling(states, batch)
        else:  # the article is encoded once for the whole batch
            essays, attention = self.pooling(states, batch, self.encoder(article)[1])
        length = (batch.length - self.length_mean) / self.length_spread
        with torch.autocast(length.device.type, enabled=False):  # 16 bits are too coarse for a score
            logit = self.score_head(self.dropout(essays.float())) + self.length_head(length)
        return Output(logit.squeeze(1).sigmoid(), words, attention)

    def inner_weights(self) -> list[nn.Parameter]:
        """The matrices between the embeddings and the heads."""
        inner = (*self.encoder.parameters(), *self.pooling.parameters())
        return [values for values in inner if values.dim() > 1 and values is not self.encoder.embedding.weight]

    def gaze(self, words: Tensor) -> Tensor:
        """(words, filters) -> (words, features) in 0..1."""
        return self.gaze_heads(words.float()).sigmoid()
