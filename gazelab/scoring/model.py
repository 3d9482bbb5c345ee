"""A trained scorer with its scales and cut points, and the folder that holds it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors import SafetensorError

from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.essay import Essay, Scale
from gazelab.domain.progress import Progress, silent
from gazelab.domain.version import __version__
from gazelab.formats.atomic import atomic_folder
from gazelab.scoring.catalogue import kind_named
from gazelab.scoring.cut_points import CutPoints
from gazelab.scoring.held_out import fit_and_hold_out
from gazelab.scoring.scorer import Scorer, TrainingData

FORMAT_VERSION = 1
MODEL_FILE = "model.json"


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    scorer: Scorer
    scales: Mapping[str, Scale]
    cut_points: Mapping[str, CutPoints]

    @classmethod
    def fit(
        cls,
        name: str,
        data: TrainingData,
        seed: int = 0,
        progress: Progress = silent,
        scorer: Scorer | None = None,
    ) -> "Model":
        """Train the named scorer, or the given one when it has settings of its own."""
        scorer = scorer or kind_named(name).make(None)
        held_out = fit_and_hold_out(scorer, data, seed, progress)
        cut_points = {id: CutPoints.fit(part.raw, part.gold) for id, part in held_out.items()}
        return cls(name, scorer, {id: data.prompts[id].scale for id in data.targets}, cut_points)

    def score(self, essays: Sequence[Essay]) -> pd.DataFrame:
        """Columns `essay_id`, `essay_set`, `score` and `raw`, in the order of the essays."""
        prompt_ids = [essay.prompt_id for essay in essays]
        for essay in essays:
            if essay.prompt_id not in self.scales:
                raise GazelabError(
                    f"essay {essay.id} is of prompt {essay.prompt_id}, which the model was not trained on. "
                    f"It knows {', '.join(self.scales)}."
                )
        raw, scores = np.empty(len(essays)), np.empty(len(essays))
        for id in dict.fromkeys(prompt_ids):
            rows = [row for row, prompt_id in enumerate(prompt_ids) if prompt_id == id]
            raw[rows] = self.scorer.predict(id, [essays[row].text for row in rows])
            scores[rows] = self.cut_points[id].scores(raw[rows], self.scales[id])
        ids = [essay.id for essay in essays]
        return pd.DataFrame({"essay_id": ids, "essay_set": prompt_ids, "score": scores, "raw": raw.round(4)})

    def save(self, path: Path) -> None:
        description = {
            "format_version": FORMAT_VERSION,
            "gazelab_version": __version__,
            "model": self.name,
            "notes": self.scorer.notes(),
            "prompts": {
                id: {"scale": asdict(scale), "cut_points": asdict(self.cut_points[id])}
                for id, scale in self.scales.items()
            },
        }
        with atomic_folder(path, replaces=MODEL_FILE) as folder:
            (folder / "scorer").mkdir()
            self.scorer.save(folder / "scorer")
            (folder / MODEL_FILE).write_text(json.dumps(description, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Model":
        if not (path / MODEL_FILE).is_file():
            raise file_error(path, f"this is not a model folder: it has no {MODEL_FILE}.")
        try:
            saved = json.loads((path / MODEL_FILE).read_text(encoding="utf-8-sig"))
            if saved["format_version"] > FORMAT_VERSION:
                raise file_error(
                    path,
                    f"the model has format version {saved['format_version']}, and this gazelab reads up to "
                    f"{FORMAT_VERSION}. Update gazelab.",
                )
            prompts = saved["prompts"].items()
            return cls(
                saved["model"],
                kind_named(saved["model"]).make(None).load(path / "scorer"),
                {id: Scale(**prompt["scale"]) for id, prompt in prompts},
                {id: CutPoints(**prompt["cut_points"]) for id, prompt in prompts},
            )
        except (ValueError, KeyError, TypeError, AttributeError, RuntimeError, SafetensorError) as error:
            raise file_error(path, f"the model is damaged ({error}). Copy it again, or train it again.") from error
