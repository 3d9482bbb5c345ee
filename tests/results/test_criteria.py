"""Every criterion, and a plan's conditions, reach the reports, the agreement and the dataset."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gazelab.analysis.stats.agreement import krippendorff_alpha, qwk
from gazelab.domain.plan import Assignment, Plan
from gazelab.domain.rating import Rating
from gazelab.formats.dataset import read_dataset
from gazelab.results.binned import bin_study
from gazelab.results.readers import ReaderComparison
from gazelab.store.study import save_study
from tests.studies.analytic import add_scorer, analytic_study, answer

IDS = ("e1", "e2", "e3", "e4")
IDEAS = {"A": (1, 2.5, 3, 1), "B": (1.5, 2, 3, 2)}
ON_PAPER = (3, 2, 1, 1)


@pytest.fixture
def study(tmp_path):
    plan = Plan(tuple(Assignment(own, id, {"room": f"{own}-{id}"}) for own in IDEAS for id in IDS))
    paper = tuple(Rating("Jo Ng", id, "Ideas", score) for id, score in zip(IDS, ON_PAPER, strict=True))
    study = replace(analytic_study(tmp_path / "s"), plan=plan, paper_scores=paper)
    save_study(study)
    for reader, scores in IDEAS.items():
        add_scorer(study, reader, {id: answer(None, score, 2) for id, score in zip(IDS, scores, strict=True)})
    return study


def gold(study):
    return [study.gold_scores(study.essay(id))["Ideas"] for id in IDS]


def require_columns(table, study):
    trials = table.drop_duplicates(["READER", "ESSAY_ID"]).sort_values(["READER", "ESSAY_ID"])
    assert trials["SCORE_Ideas"].tolist() == [*IDEAS["A"], *IDEAS["B"]]
    assert trials["GOLD_Ideas"].tolist() == gold(study) * 2
    assert trials["GOLD_SCORE"].tolist() == [study.essay(id).score for id in IDS] * 2
    assert trials["room"].tolist() == [f"{own}-{id}" for own in IDEAS for id in IDS]
    assert {"SCORE_Word choice", "GOLD_Word choice"} <= set(table)


@pytest.mark.parametrize("level", [(), ("--level", "trials"), ("--level", "fixations")])
def test_reports_have_each_criterion_and_condition(gazelab, tmp_path, study, level):
    gazelab("report", "s", *level, "-o", "report.csv")
    require_columns(pd.read_csv(tmp_path / "report.csv"), study)


def test_the_dataset_and_its_card_cover_every_criterion(gazelab, tmp_path, study):
    gazelab("export", "s", "-o", "gaze.csv")
    require_columns(pd.read_csv(tmp_path / "gaze-scores.csv"), study)
    assert pd.read_csv(tmp_path / "gaze.csv")["GOLD_Ideas"].tolist() == gold(study)
    assert len(read_dataset(tmp_path / "gaze.csv")) == 4
    card, alpha = (tmp_path / "gaze-card.md").read_text("utf-8"), krippendorff_alpha(np.array([*IDEAS.values()]))
    assert "| Ideas | 1 to 3 in steps of 0.5 | all |" in card and f"| Scores: Ideas | {round(alpha, 3)} |" in card


def test_agreement_is_by_criterion_and_counts_scores_from_paper(gazelab, tmp_path, study):
    gazelab("readers", "s", "--table", "agreement", "-o", "agreement.csv")
    alpha = pd.read_csv(tmp_path / "agreement.csv", index_col="measure", na_values=".")["alpha"]
    assert list(alpha.index[:2]) == ["Scores: Ideas", "Scores: Word choice"]
    assert alpha.iloc[0] == pytest.approx(krippendorff_alpha(np.array([*IDEAS.values(), ON_PAPER])), abs=1e-3)
    gazelab("readers", "s", "-o", "gold.csv")
    table = pd.read_csv(tmp_path / "gold.csv", index_col="reader")
    expected = {"A": IDEAS["A"], "B": IDEAS["B"], "X01": ON_PAPER}
    assert table["qwk_Ideas"].to_dict() == pytest.approx(
        {k: qwk(v, gold(study)) for k, v in expected.items()}, abs=1e-3
    )
    assert ReaderComparison(bin_study(study, ["A"])).readers == ["A"]


def test_a_study_with_scores_from_paper_alone_has_their_agreement(gazelab, tmp_path):
    paper = tuple(Rating(own, id, "Ideas", score) for own in IDEAS for id, score in zip(IDS, IDEAS[own], strict=True))
    save_study(replace(analytic_study(tmp_path / "s"), paper_scores=paper))
    gazelab("readers", "s", "--table", "pairs", "-o", "pairs.csv")
    first = pd.read_csv(tmp_path / "pairs.csv", na_values=".").iloc[0]
    assert (first["qwk"], first["gaze_source"]) == (pytest.approx(qwk(*IDEAS.values()), abs=1e-3), "paper")


def test_one_rubric_and_scale_need_no_agreement_by_prompt(tmp_path):
    study = analytic_study(tmp_path / "s")
    add_scorer(study, "A", {"e1": answer(1, 1, 1)})
    comparison = ReaderComparison(bin_study(study))
    assert comparison.measures[:2] == ("Scores", "Scores: Ideas")
    assert comparison.against_gold()["qwk_within_prompts"].isna().tolist() == [True]
