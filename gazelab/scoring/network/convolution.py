"""A 1-d convolution over a stream of tokens, as matrix products that copy nothing.

The window of `width` tokens at position t is one contiguous stretch of memory, and so are the windows at
t + width, t + 2 width, ... taken together. So the stream is `width` interleaved matrices. On a CPU this is
about twice as fast as `torch.nn.Conv1d`, whose backward pass is poor at this shape.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def _windows(padded: Tensor, width: int) -> Iterator[tuple[slice, Tensor]]:
    """For each phase: its output rows, and a view of their windows as (rows, width × channels)."""
    tokens = len(padded) - width + 1
    for phase in range(min(width, tokens)):
        rows = len(range(phase, tokens, width))
        yield slice(phase, None, width), padded[phase : phase + rows * width].view(rows, -1)


class _RectifiedConvolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, stream: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        width = weight.shape[1] // stream.shape[1]
        padded = functional.pad(stream, (0, 0, width // 2, (width - 1) // 2))
        output = stream.new_empty(len(stream), len(weight))
        for rows, windows in _windows(padded, width):
            torch.addmm(bias, windows, weight.T, out=output[rows])
        ctx.save_for_backward(padded, weight, output.relu_())
        return output

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        padded, weight, output = ctx.saved_tensors
        width = weight.shape[1] // padded.shape[1]
        gradient = torch.ops.aten.threshold_backward(gradients[0], output, 0)
        to_padded, to_weight = torch.zeros_like(padded), torch.zeros_like(weight)
        for (rows, windows), (_, to_windows) in zip(_windows(padded, width), _windows(to_padded, width), strict=True):
            to_weight.addmm_(gradient[rows].T, windows)
            to_windows.addmm_(gradient[rows], weight)
        return to_padded[width // 2 :][: len(output)], to_weight, gradient.sum(0)


class WordConvolution(nn.Linear):
    """Convolution and ReLU, centred on each token: (tokens, channels) -> (tokens, filters)."""

    def __init__(self, channels: int, filters: int, width: int) -> None:
        super().__init__(width * channels, filters)

    def forward(self, stream: Tensor) -> Tensor:
        return _RectifiedConvolution.apply(stream, self.weight, self.bias)

    @torch.no_grad()
    def look_up(self, ids: Tensor, embedding: nn.Embedding) -> Tensor:
        """`forward(embedding(ids))` for scoring, three times as fast: each distinct word meets the filters once."""
        width = self.in_features // embedding.embedding_dim
        padded = functional.pad(ids, (width // 2, (width - 1) // 2), value=embedding.padding_idx)
        words, rows = padded.unique(return_inverse=True)
        kernel = self.weight.view(self.out_features, width, -1).permute(1, 2, 0)
        table = embedding(words) @ kernel  # (width, words, filters): what a word adds at each place in a window
        table[0] += self.bias
        windows = rows.unfold(0, width, 1) + len(words) * torch.arange(width, device=ids.device)
        return functional.embedding_bag(windows, table.flatten(0, 1), mode="sum").relu_()
