"""A trained scorer with its calibration and flags, and the folder that holds it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from safetensors import SafetensorError

from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.essay import Essay, Scale
from gazelab.domain.progress import Progress, silent
from gazelab.domain.version import __version__
from gazelab.formats.atomic import atomic_folder
from gazelab.scoring.calibration import Calibration
from gazelab.scoring.catalogue import kind_named
from gazelab.scoring.flags import Flag, Screen, flag_text
from gazelab.scoring.gaze.predictor import GazePredictor
from gazelab.scoring.held_out import fit_and_hold_out
from gazelab.scoring.scorer import Scorer, TrainingData, gold_scores

FORMAT_VERSION = 1
MODEL_FILE = "model.json"

S = TypeVar("S")


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    scorer: Scorer
    calibrations: Mapping[str, Calibration]  # by prompt
    screens: Mapping[str, Screen]
    notes: tuple[str, ...]  # what a user should know about how it was trained
    gaze_predictor: GazePredictor | None = None

    @classmethod
    def fit(
        cls, name: str, data: TrainingData, seed: int = 0, progress: Progress = silent, scorer: Scorer | None = None
    ) -> "Model":
        """Train the named scorer, or the given one when it has settings of its own."""
        scorer = scorer or kind_named(name).make(None)
        raw = fit_and_hold_out(scorer, data, seed, progress)
        calibrations, screens = {}, {}
        for id in data.targets:
            prompt, essays = data.prompts[id], data.essays_of(id)
            held_out = [essay for essay in essays if essay.id in raw.index]
            predicted = raw[[essay.id for essay in held_out]].to_numpy()
            calibrations[id] = Calibration(prompt.scale, gold_scores(held_out), predicted)
            screens[id] = Screen.fit([essay.text for essay in essays], prompt)
        return cls(name, scorer, calibrations, screens, tuple(scorer.notes()))

    @property
    def scales(self) -> Mapping[str, Scale]:
        return {id: calibration.scale for id, calibration in self.calibrations.items()}

    def member(self, kind: type[S]) -> S | None:
        """The scorer of this class, whether it stands alone or in an ensemble."""
        scorers = [self.scorer, *getattr(self.scorer, "members", {}).values()]
        return next((scorer for scorer in scorers if isinstance(scorer, kind)), None)

    def score(self, essays: Sequence[Essay]) -> pd.DataFrame:
        """Columns `essay_id`, `essay_set`, `score`, `raw`, `low`, `high` and `flags`, in the order of the essays."""
        for essay in essays:
            if essay.prompt_id not in self.calibrations:
                raise GazelabError(
                    f"essay {essay.id} is of prompt {essay.prompt_id}, which the model was not trained on. "
                    f"It knows {', '.join(sorted(self.calibrations))}."
                )
        table = pd.DataFrame({"essay_id": [e.id for e in essays], "essay_set": [e.prompt_id for e in essays]})
        numbers = np.empty((len(essays), 4))
        flags = pd.Series([flag_text(self.screens[e.prompt_id].flags(e.text)) for e in essays], dtype=str)
        for id, rows in table.groupby("essay_set").indices.items():
            raw = self.scorer.predict(id, [essays[row].text for row in rows])
            numbers[rows] = score_columns(self.calibrations[id], raw, flags[rows]).to_numpy()
        table[["score", "raw", "low", "high"]] = numbers
        return table.assign(flags=flags)

    def save(self, path: Path) -> None:
        description = {
            "format_version": FORMAT_VERSION,
            "gazelab_version": __version__,
            "model": self.name,
            "notes": self.notes,
            "has_gaze_predictor": self.gaze_predictor is not None,
            "prompts": {id: self._describe(id) for id in self.calibrations},
        }
        with atomic_folder(path, replaces=MODEL_FILE) as folder:
            (folder / "scorer").mkdir()
            self.scorer.save(folder / "scorer")
            if self.gaze_predictor:
                self.gaze_predictor.save(folder / "scorer")
            (folder / MODEL_FILE).write_text(json.dumps(description, indent=1), encoding="utf-8")

    def _describe(self, prompt_id: str) -> dict[str, Any]:
        calibration = self.calibrations[prompt_id]
        return {
            "scale": asdict(calibration.scale),
            "screen": asdict(self.screens[prompt_id]),
            "held_out": {"gold": calibration.gold.tolist(), "raw": calibration.raw.tolist()},
        }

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
            model = cls._restore(saved, path / "scorer")
            model._try_out()
        except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, OSError, SafetensorError) as error:
            raise file_error(path, f"the model is damaged ({error}). Copy it again, or train it again.") from error
        return model

    @classmethod
    def _restore(cls, saved: dict[str, Any], folder: Path) -> "Model":
        calibrations, screens = {}, {}
        for id, prompt in saved["prompts"].items():
            gold, raw = np.array([prompt["held_out"]["gold"], prompt["held_out"]["raw"]], float)
            calibrations[id], screens[id] = Calibration(Scale(**prompt["scale"]), gold, raw), Screen(**prompt["screen"])
        scorer = kind_named(saved["model"]).make(None).load(folder)
        predictor = GazePredictor.load(folder) if saved["has_gaze_predictor"] else None
        return cls(saved["model"], scorer, calibrations, screens, tuple(map(str, saved["notes"])), predictor)

    def _try_out(self) -> None:
        """Files that do not belong together must fail now, and not halfway through a user's essays."""
        text = "One short essay, with words enough for every flag to be tried."
        with np.errstate(invalid="ignore"):
            scores = self.score([Essay(id, id, text) for id in self.calibrations])
        if scores.empty or not np.isfinite(scores["raw"]).all():
            raise ValueError("it gives no scores")


def score_columns(calibration: Calibration, raw: np.ndarray, flags: pd.Series) -> pd.DataFrame:
    """`score`, `raw`, `low` and `high`. An essay with no words gets the lowest score, whatever the scorer says."""
    low, high = calibration.interval(raw)
    table = pd.DataFrame({"score": calibration.round(raw), "raw": raw.round(4), "low": low, "high": high})
    table.loc[(flags == Flag.EMPTY.value).to_numpy(bool)] = calibration.scale.minimum
    return table
