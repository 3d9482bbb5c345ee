"""A trained network for one prompt: applying, saving and loading it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file

from gazelab.domain.essay import Scale
from gazelab.scoring.network.batches import GAP, Batch, Encoded, Vocabulary, collate, encode
from gazelab.scoring.network.devices import best_device
from gazelab.scoring.network.layers import GazeNetwork
from gazelab.scoring.network.settings import NetworkSettings
from gazelab.scoring.tokens import word_of_each_token

_SLOTS_PER_BATCH = 50_000  # keeps memory flat however many essays are scored


@dataclass(eq=False)
class TrainedNetwork:
    settings: NetworkSettings
    scale: Scale
    vocabulary: Vocabulary
    article: str
    network: GazeNetwork

    @property
    def device(self) -> torch.device:
        return self.network.length_mean.device

    def encode(self, text: str, bins: NDArray[np.float64] | None = None) -> Encoded:
        return encode(text, self.vocabulary, self.settings.kernel_size // 2, bins)

    def article_batch(self) -> Batch | None:
        return collate([self.encode(self.article)], self.device) if self.settings.co_attention else None

    def batches(self, texts: Iterable[Encoded]) -> Iterator[Batch]:
        group: list[Encoded] = []
        slots = 0
        for text in texts:
            group.append(text)
            slots += len(text.ids)
            if slots >= _SLOTS_PER_BATCH:
                yield collate(group, self.device)
                group, slots = [], 0
        if group:
            yield collate(group, self.device)

    def predict(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return self.predict_batches(self.batches(map(self.encode, texts)))

    @torch.inference_mode()
    def predict_batches(self, batches: Iterable[Batch]) -> NDArray[np.float64]:
        self.network.eval()
        article = self.article_batch()
        unit = [score for batch in batches for score in self.network(batch, article).score.tolist()]
        return self.scale.minimum + self.scale.span * np.array(unit)

    @torch.inference_mode()
    def sentence_attention(self, text: str) -> NDArray[np.float64]:
        """For each whitespace word, the share of the essay's attention that its sentence got."""
        if not text.split():
            return np.empty(0)
        encoded = self.encode(text)
        shares = self.network.eval()(collate([encoded], self.device), self.article_batch()).sentence_attention
        of_tokens = np.repeat(shares.tolist(), encoded.sentence_slots)[encoded.ids != GAP]
        return of_tokens[np.array(word_of_each_token(text)) >= 0]

    def save(self, folder: Path) -> None:
        folder.mkdir()
        description = {
            "settings": asdict(self.settings),
            "scale": asdict(self.scale),
            "vocabulary": self.vocabulary.words,
            "article": self.article,
        }
        (folder / "network.json").write_text(json.dumps(description), encoding="utf-8")
        weights = {name: value.cpu().clone() for name, value in self.network.state_dict().items()}
        save_file(weights, folder / "weights.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "TrainedNetwork":
        saved = json.loads((folder / "network.json").read_text(encoding="utf-8"))
        weights = tuple(saved["settings"]["gaze_weights"])
        # Version 1 does not name the settings in which its networks are those of `quickened`.
        settings = replace(NetworkSettings().quickened(), **{**saved["settings"], "gaze_weights": weights})
        network = GazeNetwork(settings, len(saved["vocabulary"]))
        network.load_state_dict(load_file(folder / "weights.safetensors"))
        vocabulary = Vocabulary(saved["vocabulary"])
        return cls(settings, Scale(**saved["scale"]), vocabulary, saved["article"], network.to(best_device()))
