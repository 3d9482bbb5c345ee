"""Split delimited text into cells.

The csv module cannot do this job: a bare quote makes it swallow the rows that follow, and switching quoting
off breaks the cells that really are quoted. Real essay files have both at once.
"""

import re
from collections.abc import Iterator

Row = tuple[int, list[str]]  # the line that it starts on, from 1, and its cells

_QUOTED = re.compile(r' *"([^"]*+(?:""[^"]*+)*+)" *')


def split_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Every row. A quote counts as quoting only where it encloses a whole cell."""
    if '"' not in text or (delimiter == "\t" and _quotes_are_text(text)):
        for number, line in enumerate(text.split("\n"), 1):
            yield number, line.split(delimiter)
        return
    text += "\n"
    start, number = 0, 1
    while start < len(text):
        cells, end = _split_row(text, start, delimiter)
        yield number, cells
        number += text.count("\n", start, end)
        start = end


def _quotes_are_text(text: str) -> bool:
    """Whether a tab-separated file was written with no quoting, so that even `"Yes"` keeps its quotes."""
    if '""' in text or '\t"\n' in text or '\n"\t' in text:
        return False
    cells = [cell for cell in re.split("[\t\n]", text) if '"' in cell]
    # A writer that quotes never leaves a quote inside an unquoted cell, except at a cell's line break.
    bare = sum('"' in cell[1:-1] for cell in cells)
    opened = sum(cell.startswith('"') and cell.count('"') <= 2 and '"' not in cell[1:-1] for cell in cells)
    return bare > 0 and bare * 4 >= opened


def _split_row(text: str, start: int, delimiter: str) -> tuple[list[str], int]:
    line_end = text.index("\n", start)
    if text.find('"', start, line_end) < 0:
        return text[start:line_end].split(delimiter), line_end + 1
    cells = []
    position = start
    while position <= line_end:
        quoted = _QUOTED.match(text, position)
        if quoted and text[quoted.end()] in (delimiter, "\n") and not _swallows_rows(quoted, start, delimiter):
            cells.append(quoted[1].replace('""', '"'))
            end = quoted.end()
            if end > line_end:
                line_end = text.index("\n", end)
        else:
            end = text.find(delimiter, position, line_end)
            end = line_end if end < 0 else end
            cells.append(text[position:end])
        position = end + 1
    return cells, position


def _swallows_rows(quoted: re.Match[str], row_start: int, delimiter: str) -> bool:
    """Whether two bare quotes only look like a pair: the lines that they span are whole rows themselves."""
    if delimiter != "\t" or "\n" not in quoted[1] or "\t" not in quoted[1]:
        return False
    text = quoted.string
    lines = text[row_start : text.index("\n", quoted.end())].split("\n")
    return len({line.count("\t") for line in lines if line}) == 1
