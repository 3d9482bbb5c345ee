"""Reports from a study, a recording or a Data Viewer fixation report."""

from pathlib import Path

import pandas as pd

from gazelab.analysis.measures import word_report
from gazelab.domain.errors import file_error
from gazelab.domain.gaze import InputOptions
from gazelab.workflows.inputs import load_gaze


def report(*inputs: Path, areas: Path | None = None) -> pd.DataFrame:
    """The interest-area report of one or more inputs."""
    reports = []
    for path in inputs:
        gaze = load_gaze(path, InputOptions(areas))
        if gaze.areas.empty:
            raise file_error(path, "no interest areas were found for it. Give them with --areas.")
        reports.append(word_report(gaze))
    return pd.concat(reports, ignore_index=True)
