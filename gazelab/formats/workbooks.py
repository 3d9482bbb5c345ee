"""Excel and Parquet files as rows of text, for the table reader."""

import math
import zipfile
from collections.abc import Iterator
from pathlib import Path

from gazelab.domain.errors import file_error
from gazelab.formats.delimited import Row
from gazelab.formats.text import MAX_TEXT_BYTES


def _as_text(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def sheets_of(path: Path) -> list[Iterator[Row]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    def cell_text(value: object, number_format: str | None) -> str:
        if isinstance(value, str):
            return unescape(value).replace("\r\n", "\n")
        # An id such as 007 is often the number 7 with the format "000".
        padded = isinstance(value, int) and number_format and set(number_format) == {"0"}
        return _as_text(value).zfill(len(number_format or "") if padded else 0)

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_TEXT_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_TEXT_BYTES // 10**6:,} MB")
        with path.open("rb") as file:
            sheets = []
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
                rows = [[cell_text(cell.value, cell.number_format) for cell in row] for row in sheet.rows]
                sheets.append(rows)
    except Exception as error:  # openpyxl raises many types on a damaged file
        raise file_error(path, f"cannot be read as an Excel workbook: {error}.") from error
    return [enumerate(rows, 1) for rows in sheets]


def parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.read_table(path)
    except (pyarrow.ArrowException, OSError) as error:
        raise file_error(path, f"cannot be read as Parquet: {error}") from error
    columns = [[_as_text(value) for value in column.to_pylist()] for column in table.columns]
    return enumerate([table.column_names, *map(list, zip(*columns, strict=True))], 1)
