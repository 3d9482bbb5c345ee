"""A study small enough to work out by hand: words are 100 px wide, four to a line, and lines are 60 px high."""

import numpy as np

from gazelab.domain.essay import Essay, Prompt, Scale
from gazelab.domain.events import Fixation, Validation
from gazelab.domain.page import Page, Screen, WordBox
from gazelab.domain.reader import Answer
from gazelab.domain.study import Study
from gazelab.store.study import save_study

TEXTS = {
    "11": "Otters eat urchins daily. Urchins don't spare kelp, so forests need otters.",
    "12": "Libraries should stay open late because many students work until evening comes.",
}
ONSET_MS = 5000


def grid_study(folder):
    essays = tuple(Essay(id, "1", text, 2) for id, text in TEXTS.items())
    study = Study(folder, {"1": Prompt("1", Scale(0, 3))}, essays)
    folder.mkdir()
    save_study(study)
    return study


def box(index):
    left, top = 100 + 100 * (index % 4), 100 + 60 * (index // 4)
    return left, top, left + 100, top + 60


def on_word(index, start_ms, duration_ms=200, dy=0):
    left, top, *_ = box(index)
    return Fixation(start_ms, start_ms + duration_ms - 2, duration_ms, left + 50, top + 30 + dy, 900)


def in_turn(indices, dy=0):
    """A fixation on each of these words, lasting 200 ms and 2 more for each word's index."""
    return [on_word(index, ONSET_MS + 300 * place, 200 + 2 * index, dy) for place, index in enumerate(indices)]


def samples_of(fixations, end_ms):
    samples = np.column_stack([np.arange(ONSET_MS, end_ms + 1, 2.0), np.zeros(((end_ms - ONSET_MS) // 2 + 1, 3))])
    for own in fixations:
        samples[samples[:, 0] >= own.start_ms, 1:] = own.x_px, own.y_px, own.pupil
    return samples


def record(writer, index, essay_id, events, *, per_page=12, onsets=((1, ONSET_MS),), loss=0.0, marks=(), saved=True):
    """`marks` are called on the writer during the reading."""
    words = TEXTS[essay_id].split()
    boxes = [WordBox(i + 1, word, i // 4 + 1, *box(i % per_page)) for i, word in enumerate(words)]
    pages = [Page(n + 1, tuple(boxes[n * per_page :][:per_page]), "", b"") for n in range(-(-len(words) // per_page))]
    writer.begin_attempt(index, essay_id, pages, Screen())
    writer.validated(Validation(0.3, 0.6))
    writer.about_to_show()
    for page, onset_ms in onsets:
        writer.page_shown(page, onset_ms)
    writer.attempt.files.append_samples(samples_of([own for own in events if isinstance(own, Fixation)], 9000))
    writer.attempt.files.append_events(events)
    for mark in marks:
        mark(writer)
    writer.reading_ended(9000, loss)
    if saved:
        writer.save_answer(Answer(2, "Fine."))


def asc_trial(number, fixations, *, labels=(), first_area=1, variables=(), shift_ms=0, end_ms=9000):
    """The lines of one trial of an ASC file."""
    start, end = ONSET_MS + shift_ms, end_ms + shift_ms
    lines = [f"MSG\t{start - 10} TRIALID {number}"]
    for index, label in enumerate(labels):
        edges = " ".join(map(str, box(index)))
        lines.append(f"MSG\t{start - 5} !V IAREA RECTANGLE {index + first_area} {edges} {label}")
    lines += [
        f"START\t{start} \tRIGHT\tSAMPLES\tEVENTS",
        "SAMPLES\tGAZE\tRIGHT\tRATE\t 500.00\tTRACKING\tCR\tFILTER\t2",
    ]
    lines += [f"{t + shift_ms:.0f}\t{x:.1f}\t{y:.1f}\t{p:.1f}\t..." for t, x, y, p in samples_of(fixations, end_ms)]
    for own in fixations:
        times = f"{own.start_ms + shift_ms}\t{own.end_ms + shift_ms}\t{own.duration_ms}"
        lines.append(f"EFIX R   {times}\t{own.x_px}\t{own.y_px}\t{own.pupil}")
    lines.append(f"END\t{end} \tSAMPLES\tEVENTS\tRES\t 40.00\t 40.00")
    lines += [f"MSG\t{end + 1} !V TRIAL_VAR {variable}" for variable in variables]
    return [*lines, f"MSG\t{end + 2} TRIAL_RESULT 0"]


def write_asc(path, *trials):
    head = ["** CONVERTED FROM test.edf", "MSG\t100 DISPLAY_COORDS 0 0 1279 1023"]
    path.write_text("\n".join([*head, *(line for trial in trials for line in trial), ""]), encoding="utf-8")
    return path
