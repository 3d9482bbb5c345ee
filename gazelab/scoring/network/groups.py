"""Softmax and sums over runs of rows, such as the words of a sentence or the sentences of an essay."""

import torch
from torch import Tensor
from torch.nn import functional

from gazelab.scoring.network.batches import GAP, Batch


def group_softmax(scores: Tensor, group: Tensor, groups: int) -> Tensor:
    """Softmax within each group."""
    scores = scores.float()
    zeros = scores.new_zeros(groups)
    peak = zeros.scatter_reduce(0, group, scores.detach(), "amax", include_self=False)
    weights = torch.exp(scores - peak[group])
    return weights / zeros.index_add(0, group, weights).index_select(0, group)


def group_sum(states: Tensor, weights: Tensor, starts: Tensor) -> Tensor:
    """The weighted sum of each run of rows, in one pass with no weighted copy."""
    rows = torch.arange(len(states), device=states.device)
    return functional.embedding_bag(rows, states, starts, mode="sum", per_sample_weights=weights.to(states.dtype))


def word_weights(scores: Tensor, batch: Batch) -> Tensor:
    """The softmax of each sentence's scores. Gaps get no weight."""
    scores = scores.masked_fill(batch.ids == GAP, -torch.inf)
    return group_softmax(scores, batch.sentence_of_slot, len(batch.sentence_starts))
