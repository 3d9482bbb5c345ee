"""A 1-d convolution over embedded words, in which each distinct word of a batch meets the filters only once.

A convolution is linear, so what a word adds at each place in a window can be put in a table. The output at a token is
then the sum of `width` rows of that table. A batch has about six tokens to each distinct word, and on a CPU this is
several times faster than `torch.nn.Conv1d`. Dropout on the embeddings makes every token differ, so training with it
cannot use the table.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class _WindowSums(torch.autograd.Function):
    """output[t] = Σ table[k, words[t + k]]. Its gradient is a sum of rows too, which torch's own is slow to find."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, words: Tensor) -> Tensor:
        ctx.save_for_backward(words)
        ctx.width, ctx.distinct, _ = table.shape
        places = torch.arange(ctx.width, device=words.device)
        windows = words.unfold(0, ctx.width, 1) + ctx.distinct * places
        return functional.embedding_bag(windows, table.detach().flatten(0, 1), mode="sum")

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        (words,) = ctx.saved_tensors
        places = torch.arange(ctx.width, device=words.device)[:, None]
        padded = functional.pad(gradients[0], (0, 0, ctx.width - 1, ctx.width - 1))
        by_word, counts = words.argsort(stable=True), words.bincount()
        rows = by_word + ctx.width - 1 - places  # (width, tokens): the output that a token feeds from each place
        starts = counts.cumsum(0) - counts + len(words) * places  # (width, distinct)
        sums = functional.embedding_bag(rows.flatten(), padded, starts.flatten(), mode="sum")
        return sums.view(ctx.width, ctx.distinct, -1), None


def convolve_words(padded: Tensor, embedding: nn.Embedding, kernel: Tensor, bias: Tensor) -> Tensor:
    """kernel · window + bias, for each window of the padded ids. `kernel` is (filters, width × channels)."""
    used = padded.bincount() > 0
    places = kernel.view(len(kernel), -1, embedding.embedding_dim).permute(1, 2, 0)
    distinct = embedding(used.nonzero().squeeze(1)).expand(len(places), -1, -1)
    table = torch.baddbmm(bias / len(places), distinct, places)  # each place in a window carries its share of the bias
    return _WindowSums.apply(table, (used.cumsum(0) - 1).index_select(0, padded))


class WordConvolution(nn.Linear):
    """Embedding, dropout and convolution, centred on each token: (tokens,) -> (tokens, filters)."""

    def __init__(self, channels: int, filters: int, width: int, dropout: float = 0.0) -> None:
        super().__init__(width * channels, filters)
        self.width, self.dropout = width, dropout

    def forward(self, ids: Tensor, embedding: nn.Embedding) -> Tensor:  # type: ignore[override]
        if self.training and self.dropout:
            return self.of_windows(self.dropped(ids, embedding).unfold(0, self.width, 1).mT.flatten(1))
        return convolve_words(self.padded(ids, embedding), embedding, self.weight, self.bias)

    def dropped(self, ids: Tensor, embedding: nn.Embedding) -> Tensor:
        """The embedded tokens after dropout, with gaps at both ends to fill the first and last windows."""
        tokens = functional.embedding(
            self.padded(ids, embedding), embedding.weight / (1 - self.dropout), embedding.padding_idx
        )
        return tokens.mul_(_kept(tokens, self.dropout))

    def of_windows(self, windows: Tensor) -> Tensor:
        """(windows, width × channels) -> (windows, filters)"""
        return super().forward(windows)

    def padded(self, ids: Tensor, embedding: nn.Embedding) -> Tensor:
        return functional.pad(ids, (self.width // 2, (self.width - 1) // 2), value=embedding.padding_idx)


def _kept(values: Tensor, dropout: float) -> Tensor:
    """Ones and zeros, four from each random number, since drawing those is most of dropout's cost on a CPU."""
    draws = torch.empty(math.ceil(values.numel() / 4), dtype=torch.int64, device=values.device).random_(-(2**63), None)
    quarters = draws.view(torch.int16)[: values.numel()].view_as(values)
    return quarters.ge_(round((dropout - 0.5) * 2**16)).to(values.dtype)
