"""TAP, MTL-TAP and MTL-cTAP behind the interface of every scorer."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.progress import Progress
from gazelab.domain.sources import REAL, kind_of
from gazelab.scoring.ranker.groups import SYNTAX_GROUPS
from gazelab.scoring.ranker.ranker import Ranker
from gazelab.scoring.ranker.settings import RankerSettings
from gazelab.scoring.ranker.syntax import PARSER_ADVICE, has_parser
from gazelab.scoring.ranker.training import train_ranker
from gazelab.scoring.scorer import TrainingData

log = logging.getLogger(__name__)

_FILE = "rankers.json"


class RankerScorer:
    """One ranker for all prompts if it is multi-task, and otherwise one for each, from its own essays alone."""

    def __init__(self, settings: RankerSettings | str = "mtl-ctap") -> None:
        """A model's name stands for its tuned settings."""
        self.settings = RankerSettings.tuned(settings) if isinstance(settings, str) else settings
        self.rankers: list[Ranker] = []
        self._notes: list[str] = []
        self._out_of_fold: dict[str, NDArray[np.float64]] = {}

    def fit(self, data: TrainingData, seed: int, progress: Progress) -> None:
        if set(self.settings.groups) & set(SYNTAX_GROUPS) and not has_parser():
            log.warning(
                "spaCy or its English model is not installed, so the ranker trains without parts of speech and "
                "grammatical relations. To add them: %s",
                PARSER_ADVICE,
            )
        if self.settings.multi_task:
            parts = [_with_fewer_sources(data, self.settings.max_source_essays, seed)]
        else:
            parts = [replace(data, targets=(id,), train=tuple(data.train_of(id))) for id in data.targets]
        self.rankers = []
        for part in parts:
            ranker, predicted = train_ranker(part, self.settings, seed, progress)
            self.rankers.append(ranker)
            for id in part.targets:
                self._out_of_fold[id] = predicted[[essay.prompt_id == id for essay in part.train]]
        self._notes = self._describe(data, sum(len(part.train) for part in parts))

    def ranker_for(self, prompt_id: str) -> Ranker:
        """The ranker that learned this prompt or, if none did, the one that knows the most words and phrases."""
        return max(self.rankers, key=lambda ranker: (prompt_id in ranker.prompt_ids, len(ranker.features.ngrams)))

    def predict(self, prompt_id: str, texts: Sequence[str]) -> NDArray[np.float64]:
        return self.ranker_for(prompt_id).predict(prompt_id, texts)

    def out_of_fold(self, prompt_id: str) -> NDArray[np.float64]:
        """Under the paper's settings, which hold nothing out, these are the training essays' own predictions."""
        return self._out_of_fold[prompt_id]

    def notes(self) -> list[str]:
        return self._notes

    def _describe(self, data: TrainingData, used: int) -> list[str]:
        measurer = self.rankers[0].features.measurer
        notes = [f"The ranker's features: {', '.join(measurer.groups)}."]
        if not measurer.language_model:
            notes.append("Its error rate comes from spelling and rules alone, as pocketsphinx was not installed.")
        if measurer.gaze:
            kinds = "".join(f"{source} " for source in measurer.gaze.sources if kind_of(source) != REAL)
            notes.append(f"Its predicted gaze was learned from the {kinds}gaze of {len(measurer.gaze.essays)} essays.")
        sources = [essay.prompt_id for essay in data.train if essay.prompt_id not in data.targets]
        if sources and self.settings.multi_task:
            kept = used - (len(data.train) - len(sources))
            which = f"the {kept:,}" if kept == len(sources) else f"a random {kept:,} of the {len(sources):,}"
            notes.append(f"It also learned from {which} essays of other prompts ({', '.join(dict.fromkeys(sources))}).")
        return notes

    def save(self, folder: Path) -> None:
        saved = {"rankers": len(self.rankers), "notes": self._notes}
        (folder / _FILE).write_text(json.dumps(saved, indent=1), encoding="utf-8")
        for number, ranker in enumerate(self.rankers):
            (folder / str(number)).mkdir()
            ranker.save(folder / str(number))

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved = json.loads((folder / _FILE).read_text(encoding="utf-8-sig"))
        scorer = cls()
        scorer.rankers = [Ranker.load(folder / str(number)) for number in range(saved["rankers"])]
        scorer._notes = [str(note) for note in saved["notes"]]
        if not scorer.rankers:
            raise ValueError("it holds no ranker")
        return scorer


def _with_fewer_sources(data: TrainingData, limit: int | None, seed: int) -> TrainingData:
    """At most `limit` essays of other prompts, dealt evenly among them: more cost minutes, and add next to nothing."""
    sources = [index for index, essay in enumerate(data.train) if essay.prompt_id not in data.targets]
    if limit is None or len(sources) <= limit:
        return data
    dealt: Counter[str] = Counter()
    turn = {}
    for index in np.random.default_rng(seed).permutation(sources).tolist():
        dealt[data.train[index].prompt_id] += 1
        turn[index] = dealt[data.train[index].prompt_id]
    dropped = set(sorted(turn, key=turn.__getitem__)[limit:])
    return replace(data, train=tuple(essay for index, essay in enumerate(data.train) if index not in dropped))
