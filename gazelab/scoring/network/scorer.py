"""The networks behind the scorer interface: one network for each prompt."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.progress import Progress
from gazelab.scoring.network.settings import NetworkSettings
from gazelab.scoring.network.trained import TrainedNetwork
from gazelab.scoring.network.training import gaze_for, train_network
from gazelab.scoring.scorer import TrainingData


class NetworkScorer:
    def __init__(self, settings: NetworkSettings | None = None) -> None:
        self.settings = settings or NetworkSettings()
        self.networks: dict[str, TrainedNetwork] = {}
        self._notes: list[str] = []

    def fit(self, data: TrainingData, seed: int, progress: Progress) -> None:
        self.networks = {id: train_network(data, id, self.settings, seed, progress) for id in data.targets}
        self._notes = [_gaze_note(data, id) for id in data.targets]
        if data.vectors is None:
            self._notes.append("No word vectors were given, so they were learned from the essays.")

    def predict(self, prompt_id: str, texts: Sequence[str]) -> NDArray[np.float64]:
        return self.networks[prompt_id].predict(texts)

    def notes(self) -> list[str]:
        return self._notes

    def save(self, folder: Path) -> None:
        index = {"prompts": list(self.networks), "notes": self._notes}
        (folder / "networks.json").write_text(json.dumps(index), encoding="utf-8")
        # Folders are numbered, since a prompt's id need not be a safe file name.
        for number, network in enumerate(self.networks.values(), 1):
            network.save(folder / f"network-{number}")

    @classmethod
    def load(cls, folder: Path) -> Self:
        index = json.loads((folder / "networks.json").read_text(encoding="utf-8"))
        scorer = cls()
        scorer._notes = index["notes"]
        for number, id in enumerate(index["prompts"], 1):
            scorer.networks[id] = TrainedNetwork.load(folder / f"network-{number}")
        return scorer


def _gaze_note(data: TrainingData, prompt_id: str) -> str:
    rows = gaze_for(data, prompt_id)
    if not rows:
        return f"Prompt {prompt_id} was trained without gaze."
    kinds = "".join(f"{source} " for source in sorted({row.source for row in rows} & {"simulated", "mouse"}))
    whose = "its" if rows[0].essay.prompt_id == prompt_id else "other prompts'"
    return f"Prompt {prompt_id} was trained on {kinds}gaze from {len(rows)} of {whose} essays."
