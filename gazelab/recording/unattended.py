"""The simulated reader's answers, for sessions with nobody in the chair."""

import numpy as np

from gazelab.domain.essay import Prompt
from gazelab.domain.page import Page, Screen
from gazelab.domain.reader import Answer
from gazelab.domain.study import Study


class UnattendedReader:
    def __init__(self, study: Study, seed: int) -> None:
        self._study = study
        self._random = np.random.default_rng(seed)

    def geometry_px(self) -> Screen:
        return Screen()

    def show_message(self, text: str) -> None:
        """Nobody is there to read it."""

    def show_page(self, page: Page) -> None:
        """The simulated tracker reads the page's boxes, not its picture."""

    def wait_for_page_turn(self) -> None:
        """The simulated reader has already finished."""

    def ask(self, prompt: Prompt, essay_id: str) -> Answer:
        scale, gold = prompt.scale, self._study.essay(essay_id).score
        centre = scale.minimum + scale.span / 2 if gold is None else gold
        score = float(scale.nearest(self._random.normal(centre, scale.span / 7)))
        return Answer(score, "Simulated reader: the gold score with noise.")
