"""A trained network for one prompt: applying, saving and loading it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file

from gazelab.domain.essay import Scale
from gazelab.scoring.network.batches import Batch, Encoded, Vocabulary, collate, encode
from gazelab.scoring.network.layers import GazeNetwork
from gazelab.scoring.network.settings import NetworkSettings

_SLOTS_PER_BATCH = 20_000  # keeps memory flat however many essays are scored


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums split over threads round differently, so results that must repeat anywhere use one."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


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
        settings = NetworkSettings(**{**saved["settings"], "gaze_weights": weights})
        network = GazeNetwork(settings, len(saved["vocabulary"]))
        network.load_state_dict(load_file(folder / "weights.safetensors"))
        vocabulary = Vocabulary(saved["vocabulary"])
        return cls(settings, Scale(**saved["scale"]), vocabulary, saved["article"], network.to(best_device()))
