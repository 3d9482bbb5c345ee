"""Reports from a study, a recording or a Data Viewer fixation report."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from gazelab.analysis.measures import word_report
from gazelab.domain.errors import file_error
from gazelab.domain.gaze import Gaze
from gazelab.formats.areas import areas_for_trials
from gazelab.formats.asc import read_asc
from gazelab.formats.dataviewer import read_fixation_report
from gazelab.store.gaze import study_gaze
from gazelab.store.session import read_sessions
from gazelab.store.study import open_study


def load_gaze(path: Path, areas: Path | None = None) -> Gaze:
    if path.is_dir():
        gaze = study_gaze(open_study(path), read_sessions(path))
        if gaze.trials.empty:
            raise file_error(path, "the study has no completed trial yet. Record a session first.")
    else:
        gaze = read_asc(path) if path.suffix.lower() == ".asc" else read_fixation_report(path)
    return replace(gaze, areas=areas_for_trials(areas, gaze.trials)) if areas else gaze


def report(*inputs: Path, areas: Path | None = None) -> pd.DataFrame:
    """The interest-area report of one or more inputs."""
    reports = []
    for path in inputs:
        gaze = load_gaze(path, areas)
        if gaze.areas.empty:
            raise file_error(path, "no interest areas were found for it. Give them with --areas.")
        reports.append(word_report(gaze))
    return pd.concat(reports, ignore_index=True)
