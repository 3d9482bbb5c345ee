"""The kernel behind the scorer interface: one regression for each prompt."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.domain.progress import Progress, Step
from gazelab.scoring.kernel.aids import Aids
from gazelab.scoring.kernel.prompt_kernel import Examples, Fitted, PromptKernel, fit_kernels
from gazelab.scoring.scorer import TrainingData

_FILE = "kernels.json"


class KernelScorer:
    def __init__(self) -> None:
        self.aids = Aids()
        self._data: TrainingData | None = None
        self._kernels: dict[str, PromptKernel] = {}
        self._fitted: dict[str, Fitted] = {}

    def fit(self, data: TrainingData, seed: int, progress: Progress) -> None:
        if data is not self._data:  # otherwise it was fitted together with the kernels of other targets
            self.fit_together([self], [data], progress)

    @staticmethod
    def fit_together(scorers: Sequence["KernelScorer"], targets: Sequence[TrainingData], progress: Progress) -> None:
        """Each scorer on its own target's data, in little more than the time of one."""
        aids, ids = Aids.for_data(targets[0]), dict.fromkeys(id for data in targets for id in data.targets)
        for scorer, data in zip(scorers, targets, strict=True):
            scorer.aids, scorer._data = aids, data
        for done, id in enumerate(ids):
            progress(Step(f"Kernel, prompt {id}", done, len(ids)))
            having = [number for number, data in enumerate(targets) if id in data.targets]
            examples, rows = _examples([targets[number] for number in having], id, aids, progress)
            for number, own, fitted in zip(having, rows, fit_kernels(examples, targets[0].vectors), strict=True):
                order = own.argsort().argsort()  # from the order of the examples to that of the target's own essays
                scorers[number]._kernels[id] = fitted.kernel
                scorers[number]._fitted[id] = Fitted(
                    fitted.kernel, fitted.left_out[order], fitted.group_left_out[order]
                )

    def predict(self, prompt_id: str, texts: Sequence[str]) -> NDArray[np.float64]:
        return self._kernels[prompt_id].predict(texts, self.aids.measure(texts).values) if texts else np.empty(0)

    def out_of_fold(self, prompt_id: str) -> NDArray[np.float64]:
        return self._fitted[prompt_id].left_out

    def out_of_prompt(self, prompt_id: str) -> NDArray[np.float64]:
        """As `out_of_fold`, for a pool: each prediction is made without any score of the essay's own prompt."""
        return self._fitted[prompt_id].group_left_out

    def notes(self) -> list[str]:
        return [f"The kernel reads essays with the encoder {self.aids.encoder.name}."] if self.aids.encoder else []

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps({"prompts": list(self._kernels), **self.aids.described()}), "utf-8")
        for number, kernel in enumerate(self._kernels.values(), 1):
            kernel.save(folder / f"kernel-{number}")

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved, scorer = json.loads((folder / _FILE).read_text(encoding="utf-8")), cls()
        scorer.aids = Aids.restored(saved)
        for number, id in enumerate(saved["prompts"], 1):
            scorer._kernels[id] = PromptKernel.load(folder / f"kernel-{number}")
        return scorer


def _examples(
    targets: Sequence[TrainingData], prompt_id: str, aids: Aids, progress: Progress
) -> tuple[Examples, list[NDArray[np.intp]]]:
    """The prompt's essays that have any of the targets, and the rows of each target's own."""
    texts = {essay.id: essay.text for data in targets for essay in data.train_of(prompt_id)}
    row_of = {id: row for row, id in enumerate(texts)}
    scores, rows = np.full((len(texts), len(targets)), np.nan), []
    for number, data in enumerate(targets):
        essays = data.train_of(prompt_id)
        rows.append(np.array([row_of[essay.id] for essay in essays]))
        scores[rows[-1], number] = [essay.score for essay in essays]
    origins = {id: origin for data in targets for id, origin in data.origins.items()}
    groups = pd.factorize(np.array([origins[id] for id in texts]))[0] if origins else None
    return Examples(list(texts.values()), scores, aids.measure(list(texts.values()), progress), groups), rows
