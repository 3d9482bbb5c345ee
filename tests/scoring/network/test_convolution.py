import pytest
import torch

from gazelab.scoring.network.convolution import WordConvolution


@pytest.mark.parametrize("width", [1, 3, 5])
@pytest.mark.parametrize("tokens", [1, 4, 23])
def test_values_and_gradients_equal_torchs_convolution(tokens, width):
    torch.manual_seed(0)
    layer, embedding = WordConvolution(3, 4, width).double(), torch.nn.Embedding(9, 3, padding_idx=0).double()
    ids = torch.randint(9, (tokens,))
    kernel = layer.weight.view(4, width, 3).transpose(1, 2)
    expected = torch.conv1d(embedding(ids).T, kernel, layer.bias, padding="same").T.relu()
    inputs = (embedding.weight, layer.weight, layer.bias)
    torch.testing.assert_close(layer(ids, embedding), expected)
    torch.testing.assert_close(
        torch.autograd.grad(layer(ids, embedding).square().sum(), inputs),
        torch.autograd.grad(expected.square().sum(), inputs),
    )
