import pandas as pd
import pytest

from gazelab.domain.errors import GazelabError
from gazelab.formats.dataset import read_dataset
from gazelab.formats.essays import read_essays
from gazelab.formats.table_writer import write_table
from gazelab.formats.tables import read_table


def test_a_bare_quote_does_not_swallow_the_next_essays(reference):
    essays = {essay.id: essay for essay in read_essays(reference / "asap/essays.tsv")}
    assert len(essays) == 12_978
    assert essays["10534"].score == 1


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx", ".parquet"])
def test_awkward_text_survives_writing_and_reading(tmp_path, suffix):
    texts = ['"Yes"', "a\tb", "two\nlines", "=1+1", "NA", "007", "naïve, 字"]
    write_table(pd.DataFrame({"text": texts, "number": 0.5}), tmp_path / f"table{suffix}")
    table = read_table(tmp_path / f"table{suffix}")
    assert table.text("text") == texts
    assert list(table.numbers("number")) == [0.5] * len(texts)


def test_a_duplicate_id_is_refused_with_both_lines(tmp_path):
    (tmp_path / "e.csv").write_text("id,text\n1,a\n\n1,b\n")
    with pytest.raises(GazelabError, match=r"e\.csv, line 4: essay id 1 is also on line 2"):
        read_essays(tmp_path / "e.csv")


def test_misaligned_gaze_is_refused_by_essay_id(reference):
    with pytest.raises(GazelabError, match=r"essay \d+ has \d+ words but \d+ gaze values; essay \d+ has"):
        read_dataset(reference / "asap/gaze/misaligned.tsv")
