import pytest
import torch

from gazelab.scoring.network.convolution import WordConvolution


@pytest.mark.parametrize("tokens", [1, 4, 5, 23])
def test_values_and_gradients_equal_torchs_convolution(tokens):
    torch.manual_seed(0)
    layer = WordConvolution(3, 4, 5).double()
    stream = torch.randn(tokens, 3, dtype=torch.double, requires_grad=True)
    kernel = layer.weight.view(4, 5, 3).transpose(1, 2)
    expected = torch.conv1d(stream.T, kernel, layer.bias, padding=2).T.relu()
    inputs = (stream, layer.weight, layer.bias)
    torch.testing.assert_close(layer(stream), expected)
    torch.testing.assert_close(
        torch.autograd.grad(layer(stream).square().sum(), inputs),
        torch.autograd.grad(expected.square().sum(), inputs),
    )


@pytest.mark.parametrize("width", [1, 4, 5])
@pytest.mark.parametrize("tokens", [1, 23])
def test_looking_words_up_equals_convolving_them(tokens, width):
    torch.manual_seed(0)
    layer, embedding = WordConvolution(3, 4, width), torch.nn.Embedding(9, 3, padding_idx=0)
    ids = torch.randint(9, (tokens,))
    torch.testing.assert_close(layer.look_up(ids, embedding), layer(embedding(ids)))
