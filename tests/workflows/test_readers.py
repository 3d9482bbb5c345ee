import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from gazelab.domain.reader import Answer
from gazelab.store.session import read_sessions
from gazelab.workflows.binned import bin_study, reader_groups
from gazelab.workflows.readers import ReaderComparison
from tests.studies.two_readers import Trial, add_reader, exclude, two_reader_study


@pytest.fixture
def study(tmp_path):
    return two_reader_study(tmp_path / "study")


def kappa(first, second):
    return pytest.approx(cohen_kappa_score(first, second, labels=range(6), weights="quadratic"))


def test_readers_are_compared_with_the_gold_scores(gazelab, study, tmp_path):
    gazelab("readers", "study", "-o", "readers.csv")
    table = pd.read_csv(tmp_path / "readers.csv")
    assert table[["essays", "correct", "close"]].to_numpy().tolist() == [[2, 1, 2], [2, 0, 1]]
    assert table["qwk"].tolist() == [kappa([2, 1], [2, 0]), kappa([4, 1], [2, 0])]
    assert table.columns[-1] == "gaze_source"


def test_readers_agree_over_the_words_that_both_saw(study):
    comparison = ReaderComparison(bin_study(study))
    pairs = comparison.pairs().set_index("measure")
    assert pairs.loc["Dwell time", ["qwk", "items"]].tolist() == [kappa([1, 5, 3, 0, 3, 3], [5, 1, 0, 1, 5, 0]), 6]
    assert comparison.pair_matrix("Scores")["R01"][1] == kappa([2, 1], [4, 1])
    assert comparison.agreement()["items"].tolist() == [2, 6, 6, 6, 6, 6]


def test_a_score_counts_despite_lost_gaze_but_not_once_excluded(study):
    add_reader(study, "R03", [Trial(1, [(1, 100)], Answer(2.0), data_loss=0.9), Trial(2, [(1, 100)], Answer())])
    exclude(study, "R02", 2, "asleep")
    assert ReaderComparison(bin_study(study)).against_gold()["essays"].tolist() == [2, 1, 1]


def test_one_reader_has_no_agreement(study):
    agreement = ReaderComparison(bin_study(study, ["R01"])).agreement()
    assert np.isnan(agreement[["alpha", "mean_qwk"]].to_numpy()).all()


def test_groups_never_mix_kinds_of_gaze(study):
    add_reader(study, "A1", [Trial(1, [])], source="mouse", language="English")
    assert [(group.label, group.readers) for group in reader_groups(read_sessions(study.folder))] == [
        ("All readers (real)", ("R01", "R02")),
        ("First language English (real)", ("R01",)),
        ("First language Hindi (real)", ("R02",)),
        ("All readers (mouse)", ("A1",)),
    ]
