"""The state of a training after an epoch, from which it goes on exactly as if it had never stopped."""

import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from gazelab.formats.atomic import atomic_file
from gazelab.scoring.network.history import EpochResult

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    epochs: tuple[EpochResult, ...]
    tensors: Mapping[str, Tensor]

    def save(self, path: Path) -> None:
        tensors = {name: value.detach().cpu().clone() for name, value in self.tensors.items()}
        with atomic_file(path) as partial:
            save_file(tensors, partial, {"epochs": json.dumps([asdict(epoch) for epoch in self.epochs])})

    @classmethod
    def load(cls, path: Path) -> "Checkpoint | None":
        if not path.is_file():
            return None
        try:
            file: Any
            with safe_open(path, "pt") as file:
                epochs = tuple(EpochResult(**epoch) for epoch in json.loads(file.metadata()["epochs"]))
                # Copied, since Windows cannot replace a file that is still mapped.
                return cls(epochs, {name: file.get_tensor(name).clone() for name in list(file.keys())})
        except (SafetensorError, ValueError, KeyError, TypeError):
            log.warning("%s is damaged, so this prompt's training starts again.", path)
            return None
