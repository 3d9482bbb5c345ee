"""The one reader of tables: delimited text, Excel and Parquet. Cells stay text until asked for as numbers."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.domain.errors import GazelabError, file_error
from gazelab.formats.delimited import Row, split_rows
from gazelab.formats.text import read_text, require_file
from gazelab.formats.workbooks import parquet_rows, sheets_of

MAX_LINE_CHARACTERS = 5_000_000
_HEADER_ROWS = 50  # how far down a header is looked for
_MISSING = ("", ".", "na", "n/a", "#n/a", "nan", "null", "none")


@dataclass(frozen=True)
class Column:
    """A column that the caller wants. Headers match whatever their case, spaces and punctuation."""

    name: str
    synonyms: tuple[str, ...] = ()
    required: bool = True


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    cells: pd.DataFrame  # all text; wanted columns go by their Column.name, others by their own header
    lines: NDArray[np.int64]  # where each row starts in the file

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, column: str) -> bool:
        return column in self.cells.columns

    def error(self, row: int, cause: str) -> GazelabError:
        return file_error(self.path, cause, int(self.lines[row]))

    def text(self, column: str) -> list[str]:
        return [cell.strip() for cell in self.cells[column].tolist()]

    def ids(self, column: str) -> list[str]:
        """A text column in which no cell may be empty."""
        values = self.text(column)
        if "" in values:
            raise self.error(values.index(""), f"{column} is empty.")
        return values

    def numbers(self, column: str, required: bool = False) -> NDArray[np.float64]:
        """A column as numbers, with decimal points or commas; NaN where a cell is missing."""
        codes, distinct = pd.factorize(self.cells[column])
        text = pd.Series(distinct, dtype=object).str.strip()
        plain = text.str.replace(",", ".").str.replace("−", "-")
        values = pd.to_numeric(plain, errors="coerce").to_numpy(float)
        wrong = ~np.isfinite(values) & (required | ~text.str.lower().isin(_MISSING).to_numpy())
        if wrong.any():
            row = int(np.argmax(wrong[codes]))
            raise self.error(row, f"{column} must be a number, but reads '{text[codes[row]][:40]}'.")
        commas = text.str.contains(",").to_numpy(bool)
        grouped = text.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").to_numpy(bool)
        if grouped.any() and (grouped == commas).all():
            row = int(np.argmax(grouped[codes]))
            raise self.error(
                row,
                f"{column} reads '{text[codes[row]]}', where the comma could mark decimals or thousands. "
                "Save the file without thousands separators, or with decimal points.",
            )
        return values[codes]

    def integers(self, column: str) -> NDArray[np.int64]:
        values = self.numbers(column, required=True)
        wrong = (values != np.round(values)) | (np.abs(values) > 2**53)
        if wrong.any():
            row = int(np.argmax(wrong))
            raise self.error(row, f"{column} must be a whole number, but reads '{values[row]:g}'.")
        return values.astype(np.int64)

    def require_unique(self, keys: Iterable[object], what: str) -> None:
        first: dict[object, int] = {}
        for row, key in enumerate(keys):
            if first.setdefault(key, row) != row:
                raise self.error(row, f"{what} {key} is also on line {self.lines[first[key]]}.")


def read_table(path: Path, columns: Sequence[Column] = ()) -> Table:
    """Read the table under the first row that names every required column."""
    readings = _readings(path)
    candidates = [
        (reading, index, cells)
        for reading, (head, _) in enumerate(readings)
        for index, (_, cells) in enumerate(head)
        if any(cell.strip() for cell in cells)
    ]
    if not candidates:
        raise file_error(path, "the file is empty.")

    def likeness(candidate: tuple[int, int, list[str]]) -> tuple[int, int]:
        reading, index, cells = candidate
        found = _locate(columns, cells)
        required = sum(column.required for column in found)
        if found:
            return required, len(found)
        # With no name to go by, a header is the first row as wide as most rows below it.
        widths = [len(row) for _, row in readings[reading][0][index:] if any(row)]
        filled = sum(bool(cell.strip()) for cell in cells)
        return -1, filled if widths.count(len(cells)) * 2 > len(widths) else 0

    reading, index, header = max(candidates, key=likeness)
    head, rest = readings[reading]
    names = _name_columns(path, head[index], columns)
    return _build(path, names, header, [*head[index + 1 :], *rest])


def _readings(path: Path) -> list[tuple[list[Row], Iterable[Row]]]:
    """Each way to read the file (a sheet, or a delimiter), as its first rows and the rest."""
    require_file(path)
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"\xd0\xcf\x11\xe0":
        raise file_error(path, "this is an old or password-protected Excel file. Save it as .xlsx or .csv.")
    if magic == b"PK\x03\x04":
        sources = sheets_of(path)
    elif magic == b"PAR1":
        sources = [parquet_rows(path)]
    else:
        text = read_text(path)
        _check_line_lengths(path, text)
        sources = [split_rows(text, delimiter) for delimiter in "\t,;|" if delimiter in text[:200_000]]
        sources = sources or [split_rows(text, "\t")]
    return [(list(islice(rows, _HEADER_ROWS)), rows) for rows in sources]


def _check_line_lengths(path: Path, text: str) -> None:
    start = 0
    while len(text) - start > MAX_LINE_CHARACTERS:
        end = text.rfind("\n", start, start + MAX_LINE_CHARACTERS + 1)
        if end < 0:
            cause = f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters. Is this a table?"
            raise file_error(path, cause, text.count("\n", 0, start) + 1)
        start = end + 1


def header_key(name: str) -> str:
    """What is left of a header when case, spaces and punctuation are ignored."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", name[:200]).casefold())


def _locate(columns: Sequence[Column], header: list[str]) -> dict[Column, list[int]]:
    """Where each wanted column is: the positions of the earliest of its names that the header has."""
    keys = [header_key(cell) for cell in header]
    found: dict[Column, list[int]] = {}
    for column in columns:
        for name in (column.name, *column.synonyms):
            wanted = header_key(name)
            if positions := [i for i, key in enumerate(keys) if key == wanted]:
                found[column] = positions
                break
    return found


def _name_columns(path: Path, header: Row, columns: Sequence[Column]) -> list[str]:
    line, cells = header
    names = [cell.strip() for cell in cells]
    found = _locate(columns, cells)
    if missing := [column.name for column in columns if column.required and column not in found]:
        present = ", ".join(name[:30] for name in names[:20] if name)
        raise file_error(path, f"there is no column {', '.join(missing)}. The columns are: {present}.", line)
    for column, positions in found.items():
        if len(positions) > 1:
            raise file_error(path, f"two columns are named {names[positions[0]]}. Rename one.", line)
        names[positions[0]] = column.name
    seen: set[str] = set()
    for position, name in enumerate(names):
        if not name or name in seen:
            names[position] = f"{name or 'column'}_{position + 1}"
        seen.add(names[position])
    return names


def _build(path: Path, names: list[str], header: list[str], rows: list[Row]) -> Table:
    width = len(names)
    lines, body = [], []
    for line, cells in rows:
        if cells == header or not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[width:])):
            cause = f"{len(cells)} cells under a header of {width}. Put quotes around text that holds the separator."
            raise file_error(path, cause, line)
        lines.append(line)
        body.append(cells if len(cells) == width else cells[:width] + [""] * (width - len(cells)))
    frame = pd.DataFrame(body, columns=names, dtype=object)
    unused = [
        name
        for name, cell in zip(names, header, strict=True)
        if not cell.strip() and not any(map(str.strip, frame[name]))
    ]
    return Table(path, frame.drop(columns=unused), np.array(lines, np.int64))
