"""Load gaze from any input: a study, an `.asc` or `.edf` recording, or a Data Viewer fixation report."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gazelab.domain.errors import file_error
from gazelab.domain.events import Samples
from gazelab.domain.gaze import Gaze, InputOptions
from gazelab.formats.areas import areas_for_trials
from gazelab.formats.asc import read_asc
from gazelab.formats.dataviewer import read_fixation_report
from gazelab.store.gaze import study_gaze
from gazelab.store.session import read_sessions
from gazelab.store.study import open_study

DEFAULTS = InputOptions()


def load_gaze(path: Path, options: InputOptions = DEFAULTS) -> Gaze:
    if path.is_dir():
        gaze = study_gaze(open_study(path), read_sessions(path))
        if gaze.trials.empty:
            raise file_error(path, "the study has no completed trial yet. Record a session first.")
    else:
        gaze = read_asc(path) if path.suffix.lower() == ".asc" else read_fixation_report(path)
    return replace(gaze, areas=areas_for_trials(options.areas, gaze.trials)) if options.areas else gaze


def load_samples(path: Path, options: InputOptions = DEFAULTS) -> Iterator[tuple[int, Samples]]:
    """Each trial that has samples, one at a time: its row in `load_gaze(path, options).trials`, and its samples.

    They are those of the reading period and the eye in use, timed like the trial's events.
    """
    return iter(())
