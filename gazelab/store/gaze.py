"""A study's completed trials as Gaze."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gazelab.analysis import lines
from gazelab.analysis.cleaning import clean
from gazelab.domain.events import Blink, Event, Fixation, Saccade
from gazelab.domain.gaze import ESSAY, MISSING, PROMPT, READER, REREAD, SESSION, SOURCE, TRIAL, Gaze
from gazelab.domain.study import Study
from gazelab.store.session import Attempt, Session


def study_gaze(study: Study, sessions: Sequence[Session], *, correct_lines: bool = False) -> Gaze:
    """The completed trials, edited and cleaned as the study says."""
    gaze = _recorded_gaze(study, sessions)
    return clean(lines.correct_lines(gaze) if correct_lines else gaze, study.settings.cleaning)


def _recorded_gaze(study: Study, sessions: Sequence[Session]) -> Gaze:
    trials, areas = [], []
    events: dict[type[Event], list[dict[str, object]]] = {Fixation: [], Saccade: [], Blink: []}
    for row, (session, attempt) in enumerate((s, attempt) for s in sessions for attempt in s.trials):
        trials.append(_trial_row(study, session, attempt))
        shown = {page for page, _ in attempt.onsets}
        for page in range(1, attempt.page_count + 1):
            place = {"trial": row, "page": page, "shown": page in shown}
            areas += [{**vars(box), **place} for box in attempt.files.boxes(page)]
        for event in attempt.files.events():
            if (clipped := _within_reading(event, attempt)) is not None:
                events[type(event)].append({**clipped, "trial": row})
    return Gaze(
        pd.DataFrame(trials),
        pd.DataFrame(events[Fixation]),
        pd.DataFrame(areas).rename(columns={"id": "area_id", "word": "label"}),
        pd.DataFrame(events[Saccade]),
        pd.DataFrame(events[Blink]),
    )


def _trial_row(study: Study, session: Session, attempt: Attempt) -> dict[str, object]:
    lossy = (attempt.data_loss or 0) > study.settings.cleaning.max_data_loss
    return {
        SESSION: session.reader_id,
        TRIAL: attempt.trial_index,
        READER: session.reader_id,
        ESSAY: attempt.essay_id,
        PROMPT: study.essay(attempt.essay_id).prompt_id,
        "READER_SCORE": attempt.score,
        "JUSTIFICATION": attempt.justification,
        "VALIDATION_ERROR_DEG": attempt.validation.mean_error_deg if attempt.validation else np.nan,
        "DATA_LOSS": attempt.data_loss,
        REREAD: int(attempt.reread),
        MISSING: "data loss" if lossy else None,
        SOURCE: session.source,
    }


def _within_reading(event: Event, attempt: Attempt) -> dict[str, object] | None:
    """The part of an event inside the reading period, timed from the text's onset, on the page then visible."""
    onset = attempt.onsets[0][1]
    start, end = max(event.start_ms, onset), min(event.end_ms, attempt.end_ms or np.inf)
    if start > end:
        return None
    duration = event.duration_ms - (start - event.start_ms) - (event.end_ms - end)
    page = [page for page, shown_ms in attempt.onsets if shown_ms <= start][-1]
    return {
        **vars(event),
        "start_ms": start - onset,
        "end_ms": end - onset,
        "duration_ms": duration,
        "page": page,
    }
