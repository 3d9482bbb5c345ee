"""The binned gaze dataset, in the format that Mathias et al. (2020) released."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.domain.features import FEATURES, Feature, GazeEssay
from gazelab.formats.essays import ColumnMapping, essays_of
from gazelab.formats.table_writer import write_table
from gazelab.formats.tables import Column, Table, read_table

GAZE_COLUMNS = tuple(f"gaze_feat_{number}" for number in range(1, len(FEATURES) + 1))
_SOURCE = Column("gaze_source", required=False)


def read_dataset(path: Path) -> list[GazeEssay]:
    table = read_table(path, [*ColumnMapping().columns(), *map(Column, GAZE_COLUMNS), _SOURCE])
    essays = essays_of(table)
    sources = table.text(_SOURCE.name) if _SOURCE.name in table else [""] * len(table)
    rows, misaligned = [], {}
    for row, essay in enumerate(essays):
        values = [_bins(table, row, name, feature) for name, feature in zip(GAZE_COLUMNS, FEATURES, strict=True)]
        words = len(essay.words)
        if counts := [len(column) for column in values if len(column) != words]:
            misaligned[row] = f"essay {essay.id} has {words} words but {counts[0]} gaze values"
        else:
            rows.append(GazeEssay(essay, np.column_stack(values), sources[row]))
    if misaligned:
        cause = "; ".join(misaligned.values()) + ". Each word needs one value: correct or remove these rows."
        raise table.error(min(misaligned), cause)
    return rows


def _bins(table: Table, row: int, column: str, feature: Feature) -> NDArray[np.float64]:
    cells = table.cells[column].iat[row].replace(",", ".").split()
    try:
        values = np.array(["nan" if cell == "." else cell for cell in cells], float)
    except ValueError as error:
        raise table.error(row, f"{column} must hold numbers separated by spaces ({error}).") from error
    if ((values < 0) | (values > feature.top_bin)).any():
        raise table.error(row, f"{column} must hold bins from 0 to {feature.top_bin}, not raw values.")
    return values


def write_dataset(rows: Sequence[GazeEssay], path: Path) -> None:
    table = pd.DataFrame(
        {
            "essay_id": [row.essay.id for row in rows],
            "essay_set": [row.essay.prompt_id for row in rows],
            "essay": [" ".join(row.essay.words) for row in rows],
            **{f"rater{number}_domain1": np.nan for number in (1, 2, 3)},
            "domain1_score": np.array([row.essay.score for row in rows], float),
            **{
                name: [" ".join(f"{value:.10g}" for value in row.bins[:, index]) for row in rows]
                for index, name in enumerate(GAZE_COLUMNS)
            },
            _SOURCE.name: [row.source for row in rows],
        }
    )
    write_table(table, path, missing="nan")
