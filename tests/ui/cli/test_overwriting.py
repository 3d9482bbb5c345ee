import pytest


@pytest.mark.parametrize("name", ["essays.tsv", "pool.tsv"])
def test_a_report_is_never_written_over_a_studys_own_file(gazelab, sample, name):
    before = (sample / name).read_bytes()
    assert "part of a study" in gazelab("report", sample, "-o", sample / name, status=2).stderr
    assert (sample / name).read_bytes() == before


def test_an_earlier_result_is_replaced_but_an_input_is_not(gazelab, sample):
    (sample / "report.tsv").write_text("earlier")
    gazelab("report", sample, "-o", "sample/report.tsv")
    assert "IA_DWELL_TIME" in (sample / "report.tsv").read_text(encoding="utf-8")
    assert "one of the inputs" in gazelab("bin", sample / "report.tsv", "-o", "sample/report.tsv", status=2).stderr


def test_nothing_is_written_among_a_studys_sessions(gazelab, sample):
    result = gazelab("export", sample, "--format", "bids", "-o", sample / "sessions/bids", status=2)
    assert "part of a study" in result.stderr
