"""Run a reader through a study's essays."""

import zlib

import numpy as np

from gazelab.domain.conditions import Conditions
from gazelab.domain.errors import GazelabError
from gazelab.domain.events import Validation
from gazelab.domain.page import Typesetter
from gazelab.domain.progress import Progress, Step
from gazelab.domain.reader import Profile, ReaderScreen
from gazelab.domain.settings import TrackerSettings
from gazelab.domain.study import Study
from gazelab.store.session import read_session, session_folder
from gazelab.store.session_writer import SessionWriter
from gazelab.tracker.interface import Tracker

_CALIBRATION_TRIES = 10


def reader_seed(study: Study, reader_id: str) -> int:
    return zlib.crc32(f"{study.settings.session.order_seed}/{reader_id}".encode())


def essay_order(study: Study, reader_id: str) -> tuple[str, ...]:
    """Seeded for each reader, and blocked by prompt."""
    random = np.random.default_rng(reader_seed(study, reader_id))
    block = dict(zip(study.prompts, random.permutation(len(study.prompts)), strict=True))
    shuffled = [study.essays[index] for index in random.permutation(len(study.essays))]
    return tuple(essay.id for essay in sorted(shuffled, key=lambda essay: block[essay.prompt_id]))


def run_session(
    study: Study,
    reader_id: str,
    tracker: Tracker,
    screen: ReaderScreen,
    typeset: Typesetter,
    resume: bool,
    progress: Progress,
) -> None:
    folder = session_folder(study.folder, reader_id)
    session = read_session(folder)
    if session and not resume:
        raise GazelabError(f"Reader {reader_id} already has a session. Resume it, or choose another id.")
    if session is None:
        order = essay_order(study, reader_id)
        session = SessionWriter.begin(
            folder, tracker.source, order, screen.geometry_px(), Profile(), Conditions.of(study)
        ).session
    writer = SessionWriter(folder, session)
    prompt = None
    for index in range(len(session.trials) + 1, len(session.order) + 1):
        essay = study.essay(session.order[index - 1])
        if prompt != study.prompts[essay.prompt_id]:
            prompt = study.prompts[essay.prompt_id]
            screen.show_message("\n\n".join(filter(None, (prompt.question, prompt.rubric, prompt.article))))
        pages = typeset(essay.displayed_text, study.settings.display, screen.geometry_px())
        writer.begin_attempt(index, essay.id, pages, screen.geometry_px())
        writer.validated(_calibrate(tracker, study.settings.tracker))
        writer.about_to_show()
        files = writer.attempt.files
        tracker.start_recording()
        for page in pages:
            screen.show_page(page)
            writer.page_shown(page.number, tracker.page_shown(page))
            screen.wait_for_page_turn()
            files.append(*tracker.drain())
        end_ms = tracker.stop_recording()
        writer.reading_ended(end_ms, float(np.isnan(files.samples()[:, 1]).mean()))
        answer = screen.ask(study.prompts[essay.prompt_id], essay.id)
        writer.save_answer(answer)
        writer.flush()
        progress(Step("saved", index, len(session.order)))


def _calibrate(tracker: Tracker, settings: TrackerSettings) -> Validation:
    for _ in range(_CALIBRATION_TRIES):
        tracker.calibrate()
        result = tracker.validate()
        if (
            result.mean_error_deg < settings.max_mean_error_deg
            and result.worst_error_deg < settings.max_worst_error_deg
        ):
            return result
    raise GazelabError(f"Validation failed {_CALIBRATION_TRIES} times. Check the camera, then resume the session.")
