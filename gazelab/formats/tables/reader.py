"""The one reader of tables: delimited text, Excel and Parquet. Cells stay text until asked for as numbers."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.domain.columns import Column
from gazelab.domain.errors import GazelabError, file_error, listing, place_in
from gazelab.domain.frames import NamedFrame
from gazelab.formats.documents import is_word_file, word_tables
from gazelab.formats.tables.delimited import Row, split_rows
from gazelab.formats.tables.formulas import unguarded
from gazelab.formats.tables.frames import FRAME_HEADER, frame_cells
from gazelab.formats.tables.odd_rows import describes_columns, whole_rows
from gazelab.formats.tables.thousands import may_be_thousands
from gazelab.formats.tables.workbooks import MAX_CELLS, parquet_rows, xls_sheets, xlsx_sheets
from gazelab.formats.text import TextBlocks, require_file

log = logging.getLogger(__name__)

MAX_COLUMNS = 20_000
_HEADER_ROWS = 50  # how far down a header is looked for
_SHORTENED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_WHOLE_WITH_POINT = re.compile(r"\d+[.,]0")
_COUNT_OR_DOT = re.compile(r"[0-9]{1,15}|\.")
_SPREADSHEET_ERRORS = frozenset(("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"))
MISSING_WORDS = ("", ".", "na", "n/a", "#n/a", "nan", "null", "none")


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    cells: pd.DataFrame  # all text; wanted columns go by their Column.name, others by their own header
    lines: NDArray[np.int64]  # where each row starts in the file
    sheets: tuple[str, ...] = ()  # of a workbook: the one that was read, and then the others that hold anything
    headers: Mapping[str, str] = field(default_factory=dict)  # what the file calls each wanted column

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, column: str) -> bool:
        return column in self.cells.columns

    def error(self, row: int, cause: str) -> GazelabError:
        return file_error(self.path, cause, int(self.lines[row]))

    def _header(self, column: str) -> str:
        return self.headers.get(column, column)

    def text(self, column: str) -> list[str]:
        return [cell.strip() for cell in self.cells[column].tolist()]

    def ids(self, column: str) -> list[str]:
        """A text column in which no cell may be empty. A column of 1.0, 2.0, as programs save them, gives 1, 2."""
        values = self.text(column)
        if "" in values:
            raise self.error(values.index(""), f"{self._header(column)} is empty. Fill it in, or delete the row.")
        if failed := _SPREADSHEET_ERRORS.intersection(values):
            row = min(map(values.index, failed))
            cause = f"{self._header(column)} reads {values[row]}, which is a spreadsheet's error and not an id."
            raise self.error(row, cause)
        if shortened := list(filter(_SHORTENED_NUMBER.fullmatch, dict.fromkeys(values))):
            log.info(
                "%s: a spreadsheet seems to have shortened some ids in %s to %s. They are kept as they stand, so they "
                "will not match the full ids in other files.",
                self.path,
                self._header(column),
                listing(shortened),
            )
        if values and all(map(_WHOLE_WITH_POINT.fullmatch, values)):
            log.info("%s: %s is read as whole numbers, such as %s.", self.path, column, values[0][:-2])
            return [value[:-2] for value in values]
        return values

    def numbers(self, column: str, required: bool = False) -> NDArray[np.float64]:
        """A column as numbers, with decimal points or commas; NaN where a cell is missing."""
        codes, distinct = pd.factorize(self.cells[column])
        if not required and all(map(_COUNT_OR_DOT.fullmatch, cells := distinct.tolist())):  # as most measures are
            return np.array([np.nan if cell == "." else float(cell) for cell in cells], float)[codes]
        text = pd.Series(distinct, dtype=object).str.strip()
        plain = text.str.normalize("NFKC").str.replace(",", ".").str.replace("−", "-")
        values = pd.to_numeric(plain, errors="coerce").to_numpy(float)
        wrong = ~np.isfinite(values) & (required | ~text.str.lower().isin(MISSING_WORDS).to_numpy())
        if wrong.any():
            row = int(np.argmax(wrong[codes]))
            cause = f"{self._header(column)} must be a number, but reads '{text[codes[row]][:40]}'."
            advice = "Correct it." if required else "Correct it, or empty the cell if there is no value."
            raise self.error(row, f"{cause} {advice}")
        unclear = may_be_thousands(text, column, self.cells)
        if unclear.any():
            row = int(np.argmax(unclear[codes]))
            raise self.error(
                row,
                f"{self._header(column)} reads '{text[codes[row]]}', where the mark could stand for decimals or for "
                "thousands. Save the file without thousands separators, or with more or fewer decimals than three.",
            )
        return values[codes]

    def integers(self, column: str) -> NDArray[np.int64]:
        values = self.numbers(column, required=True)
        wrong = (values != np.round(values)) | (np.abs(values) > 2**53)
        if wrong.any():
            row = int(np.argmax(wrong))
            raise self.error(row, f"{self._header(column)} must be a whole number, but reads '{values[row]:g}'.")
        return values.astype(np.int64)

    def require_unique(self, keys: Iterable[object], what: str, earlier: dict[object, int] | None = None) -> None:
        """`earlier` carries the line of each key from one part of a table to the next."""
        first = {} if earlier is None else earlier
        for row, (key, line) in enumerate(zip(keys, self.lines.tolist(), strict=True)):
            if first.setdefault(key, line) != line:
                place = place_in(self.path, first[key])
                raise self.error(row, f"{what} {key} is also on {place}. Change one, or delete a row.")


@dataclass(frozen=True)
class _Reading:
    """One way to read a file: a sheet of a workbook, or text split at one delimiter."""

    sheet: str
    head: list[Row]
    rest: Iterator[Row]
    text: TextBlocks | None = None


@dataclass(frozen=True)
class _Header:
    cells: list[str]  # as in the file
    names: list[str]
    shortest_row: int  # in cells
    sheets: tuple[str, ...]


def read_table(path: Path, columns: Sequence[Column] = (), sheet: str = "") -> Table:
    """Read the table under the first row that names every required column, on the given sheet or any."""
    if isinstance(path, NamedFrame):
        return _frame_table(path, columns)
    return _build(path, *_find_table(path, columns, sheet))


def browse_table(
    path: Path, columns: Sequence[Column] = (), sheet: str = "", rows: int | None = None, warn: bool = True
) -> Iterator[Table]:
    """The table that `read_table` finds, with every column under its own header, for a caller that chooses among them.

    It comes `rows` at a time, in flat memory, or else whole. There is always a first part, even if it is empty.
    A caller that offers a workbook's other sheets itself needs no `warn` of them.
    """
    if isinstance(path, NamedFrame):
        yield _frame_table(path, columns, rename=False)
        return
    header, body = _find_table(path, columns, sheet, warn, rename=False)
    yield _build(path, header, islice(body, rows))
    while part := _build(path, header, islice(body, rows)):
        yield part


def raw_tables(path: Path, rows: int) -> Iterator[tuple[str, list[Row]]]:
    """The first rows of each sheet, or of the text as each delimiter splits it, for a table with no usual header."""
    return ((reading.sheet, list(islice(chain(reading.head, reading.rest), rows))) for reading in _readings(path))


def _frame_table(source: NamedFrame, columns: Sequence[Column], rename: bool = True) -> Table:
    cells = frame_cells(source.frame)
    own = [name.strip() for name in cells.columns]
    names = _name_columns(source, (FRAME_HEADER, own), columns, rename)
    cells = cells.set_axis(names, axis=1)
    return Table(source, cells.reset_index(drop=True), cells.index.to_numpy(), (), dict(zip(names, own, strict=True)))


def _find_table(
    path: Path, columns: Sequence[Column], sheet: str = "", warn: bool = True, rename: bool = True
) -> tuple[_Header, Iterator[Row]]:
    """The header, and the rows under it that are neither empty nor the header again."""
    candidates = list(_candidates(path, columns))
    if not candidates:
        raise file_error(path, "the file is empty.")
    sheets = list(dict.fromkeys(reading.sheet for _, reading, _ in candidates if reading.sheet))
    if sheet and sheet not in sheets:
        raise file_error(
            path, f"there is no sheet {sheet} with anything on it. Its sheets are: {', '.join(sheets) or 'none'}."
        )
    candidates = [candidate for candidate in candidates if sheet in ("", candidate[1].sheet)]
    best, reading, index = max(candidates, key=lambda candidate: candidate[0])
    index = _foot_of_header(reading.head, index) if reading.sheet else index
    names = _name_columns(path, reading.head[index], columns, rename)
    alike = {other.sheet for (required, _), other, _ in candidates if required == best[0]} - {reading.sheet}
    if alike and warn:
        log.warning("%s: only the sheet %s is read, and not %s.", path, reading.sheet, ", ".join(sorted(alike)))
    # A workbook leaves out a row's empty last cells, but in text a short row means a cut or a stray line break.
    needed = [] if reading.sheet else [column for column in columns if column.required]
    shortest = max((places[0] + 1 for places in _locate(needed, reading.head[index][1]).values()), default=0)
    header = _Header(reading.head[index][1], names, shortest, tuple(sorted(sheets, key=reading.sheet.__ne__)))
    first = [(line, cells) for line, cells in reading.head[index + 1 :] if any(map(str.strip, cells))]
    descriptions = first[0][1] if describes_columns(path, first) else None
    body: Iterator[Row] = (
        (line, cells)
        for line, cells in chain(first, reading.rest)
        if cells != header.cells and cells != descriptions and any(map(str.strip, cells))
    )
    return header, whole_rows(path, body, header.cells, reading.text.ends_with_break) if reading.text else body


def _foot_of_header(rows: list[Row], index: int) -> int:
    """A tall header's cells are merged down into its last row, which also names each column under a wide one."""
    for (_, upper), (_, lower) in pairwise(rows[index:]):
        if sum(bool(cell.strip()) and cell == name for cell, name in zip(lower, upper, strict=False)) < 2:
            break
        index += 1
    return index


def _candidates(path: Path, columns: Sequence[Column]) -> Iterator[tuple[tuple[int, int], _Reading, int]]:
    """Each row that may be the header, after its likeness to one. In text, a row with every name ends the search."""
    for reading in _readings(path):
        for index, (_, cells) in enumerate(reading.head):
            if any(map(str.strip, cells)):
                likeness = _likeness(columns, reading.head[index:])
                yield likeness, reading, index
                if not reading.sheet and likeness == (sum(column.required for column in columns), len(columns)):
                    return


def _readings(path: Path) -> Iterator[_Reading]:
    require_file(path)
    with path.open("rb") as file:
        magic = file.read(4)
    blocks = None
    if is_word_file(path):
        sources = list(word_tables(path).items())
    elif magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        sources = list((xlsx_sheets if magic.startswith(b"PK") else xls_sheets)(path).items())
    elif magic == b"PAR1":
        sources = [("", parquet_rows(path))]
    else:
        blocks = TextBlocks(path)
        start = next(iter(blocks), "")
        delimiters = [delimiter for delimiter in "\t,;|" if delimiter in start] or ["\t"]
        sources = [("", unguarded(split_rows(blocks, delimiter))) for delimiter in delimiters]
    return (_Reading(sheet, list(islice(rows, _HEADER_ROWS)), rows, blocks) for sheet, rows in sources)


def _likeness(columns: Sequence[Column], rows: list[Row]) -> tuple[int, int]:
    """How much the first of the rows looks like the header."""
    cells = rows[0][1][:MAX_COLUMNS]
    if found := _locate(columns, cells):
        return sum(column.required for column in found), len(found)
    # With no name to go by, a header is the first row as wide as most rows below it.
    widths = [len(row) for _, row in rows if any(row)]
    filled = sum(bool(cell.strip()) for cell in cells)
    return -1, filled if widths.count(len(cells)) * 2 > len(widths) else 0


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
                # Data Viewer's TRIAL_INDEX often has a variable Trial_Index_ beside it.
                found[column] = [i for i in positions if header[i].strip() == name] or positions
                break
    return found


def _name_columns(path: Path, header: Row, columns: Sequence[Column], rename: bool) -> list[str]:
    line, cells = header
    if len(cells) > MAX_COLUMNS:
        raise file_error(path, f"more columns than the limit of {MAX_COLUMNS:,}. Is this a table?", line)
    names = [cell.strip() for cell in cells]
    found = _locate(columns, cells)
    if missing := [column for column in columns if column.required and column not in found]:
        present = ", ".join(name[:30] for name in names[:20] if name)
        cause = f"there is no column {', '.join(column.name for column in missing)}. The columns are: {present}."
        raise file_error(path, f"{cause} {missing[0].advice}".strip(), line)
    for column, positions in found.items():
        if len(positions) > 1:
            raise file_error(path, f"two columns are named {names[positions[0]]}. Rename one.", line)
        if rename:
            names[positions[0]] = column.name
    seen: set[str] = set()
    for position, name in enumerate(names):
        if not name or name in seen:
            names[position] = f"{name or 'column'}_{position + 1}"
        seen.add(names[position])
    return names


def _build(path: Path, header: _Header, rows: Iterable[Row]) -> Table:
    names, width, shortest = header.names, len(header.names), header.shortest_row
    # Reports repeat few values many times, so equal cells share one string.
    shared: dict[str, str] = {}
    lines: list[int] = []
    body: list[tuple[str, ...]] = []
    for line, cells in rows:
        if any(map(str.strip, cells[width:])):
            cause = f"{len(cells)} cells under a header of {width}. Put quotes around text that holds the separator."
            raise file_error(path, cause, line)
        if len(cells) < shortest:
            cause = (
                f"the row ends before the column {names[shortest - 1]}, with {len(cells)} of {width} cells. "
                "The file may be cut short here, or a text may hold a line break with no quotes around it."
            )
            raise file_error(path, cause, line)
        if len(body) * width > MAX_CELLS:
            raise file_error(path, f"more cells than the limit of {MAX_CELLS:,}. Split it into parts.", line)
        lines.append(line)
        body.append((*map(shared.setdefault, cells[:width], cells), *[""] * (width - len(cells))))
    frame = pd.DataFrame(body, columns=names, dtype=object)
    unused = [
        name
        for name, cell in zip(names, header.cells, strict=True)
        if not cell.strip() and not any(map(str.strip, frame[name]))
    ]
    headers = {name: cell.strip() for name, cell in zip(names, header.cells, strict=True) if cell.strip()}
    return Table(path, frame.drop(columns=unused), np.array(lines, np.int64), header.sheets, headers)
