import csv
import io
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gazelab.domain.errors import GazelabError
from gazelab.formats.table_writer import write_table
from gazelab.formats.tables import Column, read_table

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
