"""EyeLink recordings as text: fixations, trials and the interest-area files that they name."""

import logging
import re
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from gazelab.domain.errors import file_error
from gazelab.domain.gaze import READER, SESSION, TRIAL, Gaze
from gazelab.formats.areas import read_ias
from gazelab.formats.text import read_text

log = logging.getLogger(__name__)

_LINE = re.compile(r"^(MSG|START|EFIX)[ \t]+(.*)", re.MULTILINE)
_AREA_FILE = re.compile(r"!V IAREA FILE\s+(.+)")


@dataclass
class _Trial:
    start_ms: float | None = None
    eye: str = ""
    fixations: list[list[float]] = field(default_factory=list)
    area_file: Path | None = None


def read_asc(path: Path) -> Gaze:
    """A trial runs from one TRIALID message to the next; in a file with none, from one START to the next."""
    text = read_text(path)
    opened_by_message = " TRIALID" in text
    trials = [_Trial()]
    for match in _LINE.finditer(text):
        keyword, cells = match[1], match[2].split()
        if "TRIALID" in cells if opened_by_message else keyword == "START":
            trials.append(_Trial())
        trial = trials[-1]
        try:
            if keyword == "START" and trial.start_ms is None:
                trial.start_ms, trial.eye = float(cells[0]), "R" if "RIGHT" in cells else "L"
            elif keyword == "EFIX" and cells[0] == trial.eye:
                trial.fixations.append([float(cells[i].replace(",", ".")) for i in range(1, 7)])
            elif named := _AREA_FILE.search(match[2]):
                trial.area_file = path.parent / named[1].strip().replace("\\", "/")
        except (ValueError, IndexError):
            log.warning("%s, line %d: not understood, and left out.", path, text.count("\n", 0, match.start()) + 1)
    trials = [trial for trial in trials if trial.start_ms is not None]
    if not trials:
        raise file_error(path, "this is not an EyeLink recording: it has no START line.")
    fixations = pd.DataFrame(
        [
            (row, start - (trial.start_ms or 0), end - (trial.start_ms or 0), *rest)
            for row, trial in enumerate(trials)
            for start, end, *rest in trial.fixations
        ],
        columns=["trial", "start_ms", "end_ms", "duration_ms", "x_px", "y_px", "pupil"],
    )
    areas = [
        read_ias(trial.area_file).assign(trial=row)
        for row, trial in enumerate(trials)
        if trial.area_file and trial.area_file.is_file()
    ]
    keys = pd.DataFrame({SESSION: path.stem, TRIAL: range(1, len(trials) + 1), READER: path.stem})
    return Gaze(keys, fixations, pd.concat(areas) if areas else pd.DataFrame())
