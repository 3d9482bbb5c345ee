import csv
import io
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gazelab.domain.errors import GazelabError
from gazelab.formats.tables.reader import Column, read_table
from gazelab.formats.tables.writer import write_table

COLUMNS = [Column("a"), Column("b")]
SUFFIXES = [".tsv", ".csv", ".xlsx", ".parquet"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.txt"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, COLUMNS)

    return read


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_awkward_text_survives_writing_and_reading(tmp_path, suffix):
    texts = ['"Yes"', "a\tb", "two\nlines", "=1+1", "NA", "007", "naïve, 字"]
    write_table(pd.DataFrame({"text": texts, "number": 0.5}), tmp_path / f"table{suffix}")
    table = read_table(tmp_path / f"table{suffix}")
    assert table.text("text") == texts
    assert list(table.numbers("number")) == [0.5] * len(texts)


@pytest.mark.parametrize("words", [['"Hello', "big", 'world"', '"Yes"'], ['"', "x", '"'], ['"Yes"', 'a 5" nail']])
@pytest.mark.parametrize("row", ["{}\t1", "1\t{}"])
def test_a_tab_separated_file_with_no_quoting_keeps_its_quotes(read, words, row):
    table = read("\n".join(["a\tb", *map(row.format, words)]))
    assert table.text("a" if row.startswith("{") else "b") == words


def test_quoted_cells_and_a_bare_quote_can_share_a_file(read):
    table = read('a\tb\n"He said ""no"""\t1\n"Open\t2\nplain\t3\n"two\nlines"\t4\n')
    assert table.text("a") == ['He said "no"', '"Open', "plain", "two\nlines"]
    assert list(table.lines) == [2, 3, 4, 5]


@pytest.mark.parametrize(
    ("text", "values"),
    [("a;b\n1,250;0\n2,5;0", [1.25, 2.5]), ("a;b\n1,250;0,5", [1.25]), ("a;b\n1.250;0\n−2;0", [1.25, -2])],
)
def test_a_decimal_mark_is_read_where_the_table_settles_it(read, text, values):
    assert list(read(text).numbers("a")) == values


@pytest.mark.parametrize("text", ["a;b\n1,250;0\n900;0", "a;b\n1.250;0\n2,5;0"])
def test_a_mark_that_could_stand_for_thousands_is_refused(read, text):
    with pytest.raises(GazelabError, match=r"line 2: a reads '1.250'.*thousands"):
        read(text).numbers("a")


@given(
    st.lists(st.tuples(*[st.text('xé "\t\n,;', max_size=6).map("<{}>".format)] * 2), max_size=5),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(read, rows, delimiter, quoting):
    # Lines that each look like a whole row of a tab-separated file are read as rows with bare quotes.
    assume(delimiter != "\t" or not any("\t" in cell and "\n" in cell for row in rows for cell in row))
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("a", "b"), *rows])
    assert list(read(text.getvalue()).cells.itertuples(index=False, name=None)) == rows


@given(st.sampled_from([b"", b"a\tb\n", b"a,b\n", b"\xff\xfe"]), st.lists(st.sampled_from(b'1a,.;"\t\n\r \0\xe9-')))
def test_any_text_gives_a_table_or_an_error_that_names_the_file(read, start, rest):
    try:
        table = read(start + bytes(rest))
        assert len(table.numbers("a")) == len(table.text("b")) == len(table.lines)
    except GazelabError as error:
        assert "table.txt" in str(error)


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_a_damaged_binary_file_gives_a_table_or_a_clear_error(read, tmp_path, suffix):
    write_table(pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), tmp_path / f"whole{suffix}")
    whole = (tmp_path / f"whole{suffix}").read_bytes()
    for place in range(4, len(whole), len(whole) // 20):
        with pytest.raises(GazelabError, match="cannot be read"):
            read(whole[:place])
        with suppress(GazelabError):
            assert len(read(whole[:place] + b"\xff" + whole[place + 1 :])) <= 2


def test_a_cell_that_is_merged_downward_belongs_to_each_row_that_has_anything_else(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Marks"], ["a", "b", "c"], ["sea", 1, "x"], [None, 2], ["town", 3], [], ["hill", 4]):
        book.active.append(row)
    for cells in ("A1:C1", "A3:A4", "C3:C4", "A5:A6", "B5:B6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", COLUMNS)
    assert table.cells.to_numpy().tolist() == [
        ["sea", "1", "x"],
        ["sea", "2", "x"],
        ["town", "3", ""],
        ["hill", "4", ""],
    ]


def test_a_formula_with_no_saved_result_is_named(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in (["a", "b"], ["x", "=1+2"]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", COLUMNS).text("b") == [""]
    assert "cell B2: formulas with no saved result" in caplog.text


def test_an_error_calls_a_column_what_the_file_calls_it(tmp_path):
    (tmp_path / "t.csv").write_text("Mark,b\n12/20,\n")
    table = read_table(tmp_path / "t.csv", [Column("score", ("mark",)), Column("b")])
    with pytest.raises(GazelabError, match=r"line 2: Mark must be a number, but reads '12/20'\. Correct it"):
        table.numbers("score")


@pytest.mark.parametrize("columns", [COLUMNS, ()])
def test_a_tall_header_is_read_from_its_lowest_row(tmp_path, columns):
    book = openpyxl.Workbook()
    for row in (["a", "b", "Marks"], [None, None, "Ideas", "Style"], ["x", "y", 1, 2]):
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "C1:D1"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "t.xlsx")
    cells = read_table(tmp_path / "t.xlsx", columns).cells
    assert cells.to_dict("records") == [{"a": "x", "b": "y", "Ideas": "1", "Style": "2"}]


def test_ids_that_a_spreadsheet_shortened_are_kept_and_named(read, caplog):
    caplog.set_level("INFO", "gazelab")
    table = read("a;b\n6.07E+11;5661E280\n6,1E+11;12E45\n7E+10;7\n")
    assert table.ids("b") == ["5661E280", "12E45", "7"] and "shortened" not in caplog.text
    assert table.ids("a") == ["6.07E+11", "6,1E+11", "7E+10"]
    assert "shortened some ids in a to 6.07E+11, 6,1E+11, 7E+10" in caplog.text
