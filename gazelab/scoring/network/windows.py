"""Word attention straight from the windows of embedded tokens.

With no activation after it, the convolution is linear. So it folds into the attention's own projection, and a sentence
can be pooled first and convolved afterwards. Its output for every token is then never needed.

`tokens` is (T + width - 1, channels), and window t is its rows t to t + width - 1, flattened.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazelab.scoring.network.batches import Batch
from gazelab.scoring.network.convolution import convolve_words
from gazelab.scoring.network.groups import group_sum, word_weights

_BLOCK = 3000  # windows at a time, whose values stay in the processor's cache


class FoldedAttention(NamedTuple):
    """A window's score is vector · sigmoid(kernel · window + bias)."""

    kernel: Tensor
    bias: Tensor
    vector: Tensor


def _tilings(tokens: Tensor, width: int) -> Iterator[tuple[slice, Tensor]]:
    """Every window once, as (which windows, a matrix of them). Those `width` apart touch, so nothing is copied."""
    count = len(tokens) - width + 1
    for start in range(0, count, _BLOCK):
        end = min(start + _BLOCK, count)
        for first in range(start, min(start + width, end)):
            rows = math.ceil((end - first) / width)
            yield slice(first, end, width), tokens[first : first + rows * width].view(rows, -1)


class _PooledWindows(torch.autograd.Function):
    """See `pool_dropped`. The gradient is worked out by hand, so that it too goes a block at a time."""

    @staticmethod
    def forward(
        ctx: Any, tokens: Tensor, kernel: Tensor, bias: Tensor, vector: Tensor, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        width = len(tokens) - len(batch.ids) + 1
        scores, columns, ctx.hidden = tokens.new_empty(len(batch.ids)), kernel.T.contiguous(), []
        for which, windows in _tilings(tokens, width):
            ctx.hidden.append(torch.addmm(bias, windows, columns).sigmoid_())
            scores[which] = ctx.hidden[-1] @ vector
        weights = word_weights(scores, batch).to(tokens.dtype)
        places = [tokens.detach()[place:][: len(weights)] for place in range(width)]
        pooled = torch.cat([group_sum(own, weights, batch.sentence_starts) for own in places], 1)
        ctx.width, ctx.batch = width, batch
        ctx.save_for_backward(tokens, kernel, vector, weights, pooled)
        return pooled, torch.cat([own.index_select(0, batch.gaze_slots) for own in places], 1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None]:
        """`of_x` is the loss's gradient with respect to x."""
        (of_pooled, of_gaze_windows), (tokens, kernel, vector, weights, pooled) = gradients, ctx.saved_tensors
        of_tokens, of_kernel, of_bias, of_vector = map(torch.zeros_like, (tokens, kernel, vector, vector))
        mean_of_weights, scaled = (of_pooled * pooled).sum(1), kernel * vector[:, None]
        tilings = zip(_tilings(tokens, ctx.width), _tilings(of_tokens, ctx.width), ctx.hidden, strict=True)
        for (which, windows), (_, of_windows), hidden in tilings:
            sentences, own_weights = ctx.batch.sentence_of_slot[which], weights[which]
            of_sums = of_pooled.index_select(0, sentences)
            of_windows.addcmul_(of_sums, own_weights[:, None])
            of_weights = of_sums.mul_(windows).sum(1)
            of_scores = own_weights * (of_weights - mean_of_weights.index_select(0, sentences))  # through the softmax
            of_vector.addmv_(hidden.T, of_scores)
            slopes = torch.addcmul(hidden, hidden, hidden, value=-1)  # the sigmoid's
            of_bias.addmv_(slopes.T, of_scores)
            slopes *= of_scores[:, None]
            of_kernel.addmm_(slopes.T, windows)
            of_windows.addmm_(slopes, scaled)
        for place, of_place in enumerate(of_gaze_windows.chunk(ctx.width, 1)):
            of_tokens[place:].index_add_(0, ctx.batch.gaze_slots, of_place)
        return of_tokens, of_kernel * vector[:, None], of_bias * vector, of_vector, None


def pool_dropped(tokens: Tensor, attention: FoldedAttention, batch: Batch) -> tuple[Tensor, Tensor]:
    """Each sentence's mean window, weighted by attention; and the windows of the slots with gaze."""
    return _PooledWindows.apply(tokens, *attention, batch)


@torch.no_grad()
def pool_plain(
    padded: Tensor, embedding: nn.Embedding, attention: FoldedAttention, batch: Batch
) -> tuple[Tensor, Tensor]:
    """The same from the tokens' ids, for scoring: nothing is dropped, and there is no gradient."""
    scores = convolve_words(padded, embedding, attention.kernel, attention.bias).sigmoid_() @ attention.vector
    weights, places = word_weights(scores, batch), padded.unfold(0, len(batch.ids), 1)  # (width, T)
    sums = [
        functional.embedding_bag(ids, embedding.weight, batch.sentence_starts, mode="sum", per_sample_weights=weights)
        for ids in places
    ]
    return torch.cat(sums, 1), embedding(places.T[batch.gaze_slots]).flatten(1)
