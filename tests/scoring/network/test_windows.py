from dataclasses import replace

import numpy as np
import pytest
import torch

from gazelab.scoring.network import windows
from gazelab.scoring.network.batches import Vocabulary, collate, encode
from gazelab.scoring.network.layers import SentenceEncoder
from gazelab.scoring.network.settings import NetworkSettings

SMALL = NetworkSettings(embedding_size=4, filters=6, hidden_size=3)
TEXTS = ["The otter eats kelp. It is good!", "", "bad " * 61, "Good. Very good work here, otter."]


@pytest.mark.parametrize(("training", "block"), [(True, 7), (True, 3000), (False, 3000)])
@pytest.mark.parametrize("width", [1, 3, 4, 5])
def test_pooling_windows_gives_the_values_and_gradients_of_pooling_words(width, training, block, monkeypatch):
    monkeypatch.setattr(windows, "_BLOCK", block)
    vocabulary = Vocabulary.of(TEXTS * 2, 50)
    texts = [
        encode(text, vocabulary, width // 2, np.ones((len(text.split()), 5)) if "otter" in text else None)
        for text in TEXTS
    ]
    batch = collate(texts, torch.device("cpu"))
    torch.manual_seed(0)
    encoder = SentenceEncoder(replace(SMALL, kernel_size=width), len(vocabulary.words)).train(training)
    torch.nn.init.normal_(encoder.attention.vector)
    learned = [values for name, values in encoder.named_parameters() if not name.startswith("lstm")]

    def values_and_gradients(pool):
        torch.manual_seed(1)  # the same dropout
        gaze_words, sentences = pool(batch)
        loss = gaze_words.sin().sum() + sentences.sin().sum()
        return gaze_words, sentences, torch.autograd.grad(loss, learned) if training else ()

    quick, plain = values_and_gradients(encoder._pool_windows), values_and_gradients(encoder._pool_words)
    assert len(plain[0]) == len(batch.gaze_slots) > 0
    torch.testing.assert_close(quick, plain, atol=1e-5, rtol=1e-4)
