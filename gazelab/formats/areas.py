"""Interest areas from `.ias` files and from tables."""

import logging
import re
from pathlib import Path

import pandas as pd

from gazelab.domain.errors import file_error
from gazelab.domain.gaze import SESSION, TRIAL
from gazelab.formats.tables import Column, read_table
from gazelab.formats.text import read_text

log = logging.getLogger(__name__)

EDGES = ("left", "top", "right", "bottom")
_NUMBER = r"\s+(-?\d+(?:[.,]\d+)?)"
_RECTANGLE = re.compile(rf"(?:-?\d+\s+){{0,2}}RECTANGLE\s+(\d+){_NUMBER * 4}\s*(.*)")


def read_ias(path: Path) -> pd.DataFrame:
    """Columns `area_id`, the four edges and `label`."""
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if match := _RECTANGLE.fullmatch(line.strip()):
            rows.append((int(match[1]), *(float(match[i].replace(",", ".")) for i in range(2, 6)), match[6]))
        elif line.strip() and not line.startswith("#"):
            raise file_error(path, "expected RECTANGLE, an id, four edges and a label.", number)
    return pd.DataFrame(rows, columns=["area_id", *EDGES, "label"])


def areas_for_trials(path: Path, trials: pd.DataFrame) -> pd.DataFrame:
    """The `areas` table of a Gaze with these trials. An `.ias` file applies to every trial."""
    numbered = trials[[SESSION, TRIAL]].assign(trial=range(len(trials)))
    if path.suffix.lower() == ".ias":
        return numbered[["trial"]].merge(read_ias(path), how="cross")
    wanted = [Column(TRIAL), Column("IA_ID"), Column("IA_LABEL"), Column(SESSION, required=False)]
    table = read_table(path, [*wanted, *(Column(f"IA_{edge.upper()}", required=False) for edge in EDGES)])
    areas = pd.DataFrame(
        {TRIAL: table.integers(TRIAL), "area_id": table.integers("IA_ID"), "label": table.text("IA_LABEL")}
    )
    for edge in EDGES:
        if f"IA_{edge.upper()}" in table:
            areas[edge] = table.numbers(f"IA_{edge.upper()}")
    keys = [TRIAL]
    if SESSION in table:
        areas[SESSION] = table.ids(SESSION)
        keys = [SESSION, TRIAL]
    table.require_unique(areas[[*keys, "area_id"]].itertuples(index=False, name=None), "interest area")
    matched = numbered[[*keys, "trial"]].merge(areas, on=keys).drop(columns=keys)
    if matched.empty:
        raise file_error(path, f"none of its rows has the {' and '.join(keys)} of a trial in the recording.")
    return matched
