"""Essays as one stream of real tokens, with no padding to the longest sentence or essay."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gazelab.domain.features import FEATURES
from gazelab.scoring.tokens import ends_sentence, sentence_lengths, tokenize, word_of_each_token

GAP, UNKNOWN = 0, 1
LENGTH_FEATURES = 3
_TOP_BINS = np.array([feature.top_bin for feature in FEATURES], np.float32)
_WORDS_REMEMBERED = 50_000


def _entry(token: str) -> str:
    """Numbers share one vocabulary entry, and so do `@CAPS1` and `@CAPS2`."""
    return (token.rstrip("0123456789") or "<number>") if token[0] in "@0123456789" else token


class _PackedWords(dict[str, bytes]):
    """Each whitespace word's rows of `Vocabulary.tokens`. Essays repeat their words, and no token spans whitespace."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._ids = {entry: id for id, entry in enumerate(entries)}

    def __missing__(self, word: str) -> bytes:
        if len(self) >= _WORDS_REMEMBERED:
            self.clear()
        packed = self[word] = b"".join(map(self.pack, tokenize(word)))
        return packed

    def pack(self, token: str) -> bytes:
        id = self._ids.get(token) or self._ids.get(_entry(token), UNKNOWN)
        return struct.pack("3i", id, len(token), ends_sentence(token))


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._packed = _PackedWords(self.words)

    @classmethod
    def of(cls, texts: Iterable[str], size: int) -> "Vocabulary":
        counts: Counter[str] = Counter()
        for word, count in Counter(word for text in texts for word in text.split()).items():
            for token in tokenize(word):
                counts[_entry(token)] += count
        # Words seen once stay unknown, so that the network meets the unknown word in training.
        common = [word for word, count in counts.most_common(size - 2) if count > 1]
        return cls(["<gap>", "<unknown>", *common])

    def tokens(self, text: str) -> NDArray[np.intc]:
        """(tokens, 3): each one's id, its letters, and whether it ends a sentence. A blank text has one, unknown."""
        packed = b"".join(map(self._packed.__getitem__, text.split())) or self._packed.pack("<unknown>")
        return np.frombuffer(packed, np.intc).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Encoded:
    """One text. Each sentence is followed by gaps, so the convolution never reaches into the next."""

    ids: NDArray[np.int64]  # (slots,) tokens and gaps
    sentence_slots: NDArray[np.int64]  # (sentences,)
    length: NDArray[np.float32]  # (LENGTH_FEATURES,)
    gaze: NDArray[np.float32] | None = None  # (slots, features) in 0..1; NaN where there is no value


def encode(text: str, vocabulary: Vocabulary, gap: int, bins: NDArray[np.float64] | None = None) -> Encoded:
    tokens, letters, ends = vocabulary.tokens(text).T
    lengths = np.array(sentence_lengths(ends.nonzero()[0].tolist(), len(tokens)))
    slots = np.arange(len(tokens)) + (gap * np.arange(len(lengths))).repeat(lengths)
    ids = np.full(len(tokens) + gap * len(lengths), GAP)
    ids[slots] = tokens
    length = np.log([len(tokens), len(lengths), letters.sum()], dtype=np.float32)
    gaze = None
    if bins is not None and len(bins):
        words = np.array(word_of_each_token(text))
        gaze = np.full((len(ids), len(FEATURES)), np.nan, np.float32)
        gaze[slots[words >= 0]] = bins / _TOP_BINS
    return Encoded(ids, lengths + gap, length, gaze)


@dataclass(frozen=True, eq=False)
class Batch:
    ids: Tensor  # (slots,)
    sentence_of_slot: Tensor  # (slots,)
    sentence_starts: Tensor  # (sentences,) the first slot of each
    essay_of_sentence: Tensor  # (sentences,)
    essay_starts: Tensor  # (essays,) the first sentence of each
    length: Tensor  # (essays, LENGTH_FEATURES)
    gaze_slots: Tensor  # (slots with gaze,)
    gaze: Tensor  # (slots with gaze, features)
    # The order in which an LSTM takes sentences: every essay's first, then every second one, and so on.
    step_order: Tensor  # (sentences,)
    step_sizes: Tensor  # (most sentences in an essay,) always on the CPU
    last_sentences: Tensor  # (essays,)


def collate(texts: Sequence[Encoded], device: torch.device, round_to: int = 1) -> Batch:
    """Gaps at the end bring the number of slots to a multiple of `round_to`."""
    slots = np.concatenate([text.sentence_slots for text in texts])
    filler = np.full(-slots.sum() % round_to, GAP)
    slots[-1] += len(filler)
    counts = np.array([len(text.sentence_slots) for text in texts])
    essay_starts = np.cumsum(counts) - counts
    essay_of_sentence = np.repeat(np.arange(len(texts)), counts)
    step = np.arange(len(slots)) - essay_starts[essay_of_sentence]
    starts = np.cumsum([0, *(len(text.ids) for text in texts)])
    with_gaze = [(starts[i], text.gaze) for i, text in enumerate(texts) if text.gaze is not None]

    def tensor(values: NDArray) -> Tensor:
        return torch.from_numpy(values).to(device)

    return Batch(
        ids=tensor(np.concatenate([*(text.ids for text in texts), filler])),
        sentence_of_slot=tensor(np.repeat(np.arange(len(slots)), slots)),
        sentence_starts=tensor(np.cumsum(slots) - slots),
        essay_of_sentence=tensor(essay_of_sentence),
        essay_starts=tensor(essay_starts),
        length=tensor(np.stack([text.length for text in texts])),
        gaze_slots=tensor(np.concatenate([np.arange(0), *(s + np.arange(len(g)) for s, g in with_gaze)])),
        gaze=tensor(np.concatenate([np.empty((0, len(FEATURES)), np.float32), *(g for _, g in with_gaze)])),
        step_order=tensor(np.lexsort((essay_of_sentence, -counts[essay_of_sentence], step))),
        step_sizes=torch.from_numpy(np.bincount(step)),
        last_sentences=tensor(essay_starts + counts - 1),
    )
