"""Write a table in the format that its extension names."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

from gazelab.domain.errors import file_error
from gazelab.formats.atomic import atomic_file

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx", ".parquet")
_EXCEL_ROWS = 1_048_575
_EXCEL_CELL_CHARACTERS = 32_767


def check_table_path(path: Path) -> None:
    """Refuse a name that `write_table` would refuse, before any long work is done."""
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise file_error(path, f"end the name of a table with one of {', '.join(TABLE_SUFFIXES)}.")


def write_table(table: pd.DataFrame, path: Path, missing: str = ".") -> None:
    check_table_path(path)
    suffix = path.suffix.lower()
    with atomic_file(path) as partial:
        if suffix == ".parquet":
            table.to_parquet(partial, index=False)
        elif suffix == ".xlsx":
            _check_fits_excel(table, path)
            _write_workbook(table, partial, missing)
        else:
            # Without the mark, Excel opens a .csv in the system's old code page.
            marked = suffix == ".csv" and not _is_ascii(table)
            with partial.open("w", encoding="utf-8-sig" if marked else "utf-8", newline="") as file:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",", lineterminator="\n")
                writer.writerow(table.columns)
                writer.writerows(zip(*(_as_text(table[name], missing) for name in table), strict=True))


def number_text(value: float) -> str:
    """A number as short as it can be written, with no trailing ".0"."""
    return f"{value:.12g}"


def _as_text(column: pd.Series, missing: str) -> list[str]:
    codes, distinct = pd.factorize(column)  # a missing value has code -1, the last entry below
    text = [number_text(value) if isinstance(value, float) else str(value) for value in distinct.tolist()]
    return np.array([*text, missing], object)[codes].tolist()


def _texts(table: pd.DataFrame) -> list[str]:
    words = table.select_dtypes(exclude=["number", "bool"])
    return [str(value) for name in words for value in words[name].dropna().unique()]


def _is_ascii(table: pd.DataFrame) -> bool:
    return all(text.isascii() for text in [*table.columns, *_texts(table)])


def _check_fits_excel(table: pd.DataFrame, path: Path) -> None:
    if len(table) > _EXCEL_ROWS or any(len(text) > _EXCEL_CELL_CHARACTERS for text in _texts(table)):
        raise file_error(path, "Excel cannot hold this many rows or this long a text. Use .tsv or .parquet.")


def _write_workbook(table: pd.DataFrame, path: Path, missing: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return (missing or None) if pd.isna(value) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", value))
        text.data_type = "s"  # never a formula, whatever it starts with
        return text

    sheet.append([cell(name) for name in table.columns])
    for row in table.itertuples(index=False):
        sheet.append([cell(value) for value in row])
    book.save(path)
