"""A study small enough for every result to be worked out by hand.

Dwell times in ms, and their bins. R01 never turned to the second page of essay 2.

    R01   100 300 200   0 | 200 200   .     mean 200, deviation 63.2: bins 1 5 3 0 | 3 3 .
    R02   800 400   0 400 | 800   0 600     mean 600, deviation 178.9: bins 5 1 0 1 | 5 0 3
"""

from dataclasses import dataclass, field

import numpy as np

from gazelab.domain.edits import TrialEdits
from gazelab.domain.essay import Essay, Prompt, Scale
from gazelab.domain.events import Fixation
from gazelab.domain.page import Page, Screen, WordBox
from gazelab.domain.reader import Answer, Profile
from gazelab.domain.study import Study
from gazelab.store.edits import EditLog
from gazelab.store.study import save_study
from tests.studies.sessions import begin

AWKWARD = '=1+1\t<b>bold</b>\n"quoted", -2'
SCREEN = Screen(960, 480, 1.0, 400.0, 200.0, 600.0)
ESSAYS = (Essay("1", "p", "One <b>two</b> three four", 2.0), Essay("2", "p", '"Five," six seven', 0.0))
_PAGE_OF_WORD = {"1": (1, 1, 1, 1), "2": (1, 1, 2)}


@dataclass
class Trial:
    essay: int  # from 1
    looks: list  # of (word from 1, duration in ms)
    answer: Answer = field(default_factory=lambda: Answer(1.0, "Fair."))
    completed: bool = True
    data_loss: float = 0.0


def two_reader_study(folder):
    study = Study(folder, {"p": Prompt("p", Scale(0, 4))}, ESSAYS)
    save_study(study)
    first = [Trial(1, [(1, 100), (3, 200), (2, 300)], Answer(2.0, AWKWARD)), Trial(2, [(1, 200), (2, 200)])]
    second = [Trial(2, [(1, 800), (3, 600)]), Trial(1, [(1, 400), (2, 400), (1, 400), (4, 400)], Answer(4.0, "Good."))]
    add_reader(study, "R01", first, language="English")
    add_reader(study, "R02", second, language="Hindi")
    return study


def add_reader(study, reader, trials, source="eyelink", language="", screen=SCREEN, box_px=100):
    order = list(dict.fromkeys(str(trial.essay) for trial in trials))
    profile = Profile(True, language, fields=(("name", "Private Person"),))
    writer = begin(study, reader, source, order, screen, profile)
    for trial in trials:
        essay = study.essay(str(trial.essay))
        page_of = _PAGE_OF_WORD[essay.id]
        boxes = [
            WordBox(n, word, page_of[n - 1], box_px * n, 100, box_px * (n + 1), 160)
            for n, word in enumerate(essay.words, 1)
        ]
        pages = [Page(n, tuple(box for box in boxes if box.line == n), "", b"") for n in sorted(set(page_of))]
        writer.begin_attempt(order.index(essay.id) + 1, essay.id, pages, screen)
        writer.about_to_show()
        now, page = 1000.0, None
        for word, duration in trial.looks or [(1, 0)]:
            if page != page_of[word - 1]:
                writer.page_shown(page := page_of[word - 1], now)
            if duration:
                x, times = box_px * (word + 0.5), np.arange(now, now + duration, 2)
                samples = np.column_stack([times, *(np.full(len(times), value) for value in (x, 130, 900))])
                writer.attempt.files.append_samples(samples)
                writer.attempt.files.append_events([Fixation(now, times[-1], duration, x, 130, 900)])
            now += duration + 20
        if trial.completed:
            writer.reading_ended(now, trial.data_loss)
            writer.save_answer(trial.answer)


def exclude(study, reader, attempt, reason):
    EditLog(study.folder / "sessions" / reader).add("Exclude", {attempt: TrialEdits(exclusion=reason)})
