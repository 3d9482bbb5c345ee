"""A trained ranker: its features, its weights, and each prompt's map to scores."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save
from scipy import sparse

from gazelab.domain.progress import Progress, silent
from gazelab.scoring.ranker.features import FeatureSpace
from gazelab.scoring.ranker.score_map import ScoreMap

_FILE, _ARRAYS = "ranker.json", "ranker.safetensors"


@dataclass(frozen=True)
class Task:
    """A prompt that the ranker learned from."""

    prompt_id: str
    score_map: ScoreMap
    mean_standing: float
    mean_measures: tuple[float, ...]  # as features; an essay is explained by how it differs from these


@dataclass(frozen=True, eq=False)
class Ranker:
    features: FeatureSpace
    tasks: tuple[Task, ...]
    shared: NDArray[np.float32]  # (features,)
    own: sparse.csr_array  # (tasks, features); all zero unless the ranker is multi-task

    @property
    def prompt_ids(self) -> list[str]:
        return [task.prompt_id for task in self.tasks]

    def task(self, prompt_id: str) -> Task:
        return self.tasks[self.prompt_ids.index(prompt_id)]

    def own_weights(self, prompt_id: str) -> NDArray[np.float64]:
        """All zero for a prompt that the ranker has not seen, which is ranked by the shared weights alone."""
        if prompt_id not in self.prompt_ids:
            return np.zeros(len(self.shared))
        return self.own[[self.prompt_ids.index(prompt_id)]].toarray()[0].astype(float)

    def weights(self, prompt_id: str) -> NDArray[np.float64]:
        return self.shared + self.own_weights(prompt_id)

    def standing(self, prompt_id: str, texts: Sequence[str], progress: Progress = silent) -> NDArray[np.float64]:
        """w · Φ(x): the higher, the better the essay."""
        return self.features.transform(texts, progress) @ self.weights(prompt_id)

    def predict(self, prompt_id: str, texts: Sequence[str]) -> NDArray[np.float64]:
        return self.task(prompt_id).score_map(self.standing(prompt_id, texts))

    def save(self, folder: Path) -> None:
        self.features.save(folder)
        (folder / _FILE).write_text(json.dumps([asdict(task) for task in self.tasks]), encoding="utf-8")
        own = {"values": self.own.data, "columns": self.own.indices, "starts": self.own.indptr}
        (folder / _ARRAYS).write_bytes(save({"shared": self.shared, **own}))

    @classmethod
    def load(cls, folder: Path) -> "Ranker":
        features = FeatureSpace.load(folder)
        tasks = tuple(
            Task(
                task["prompt_id"],
                ScoreMap(float(task["score_map"]["slope"]), float(task["score_map"]["intercept"])),
                float(task["mean_standing"]),
                tuple(np.array(task["mean_measures"], float).reshape(len(features.measures))),
            )
            for task in json.loads((folder / _FILE).read_text(encoding="utf-8-sig"))
        )
        arrays = load((folder / _ARRAYS).read_bytes())
        width = len(features.ngrams) + len(features.measures)
        own = sparse.csr_array((arrays["values"], arrays["columns"], arrays["starts"]), (len(tasks), width))
        own.check_format()  # scipy trusts the indices, and a damaged one would write outside the array
        return cls(features, tasks, arrays["shared"].reshape(width), own)
