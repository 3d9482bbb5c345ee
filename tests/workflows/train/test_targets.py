from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gazelab as api
from gazelab.analysis.stats.agreement import qwk
from gazelab.domain.essay import Scale
from gazelab.domain.gold import with_gold_score
from gazelab.domain.rating import Rating
from gazelab.domain.rubric import Band, Criterion, Rubric
from gazelab.formats.tables.writer import write_table
from gazelab.scoring.model import Model
from gazelab.store.study import open_study
from gazelab.workflows.train import targets
from tests.made_essays import criteria_table

NAMES = ["Overall", "Word Choice", "Length"]
ALL = ("--essays", "essays.csv", "--target", "overall,Word Choice, Length")
NEW = criteria_table(seed=1)


@pytest.fixture
def table(tmp_path):
    """Every fourth essay lacks Word Choice, and one prompt lacks Length."""
    table = criteria_table()
    table.loc[::4, "Word Choice"] = np.nan
    table.loc[table["essay_set"] == "ships", "Length"] = np.nan
    write_table(table, tmp_path / "essays.csv", missing="")
    write_table(NEW.drop(columns=NAMES), tmp_path / "new.csv")
    return table


@pytest.mark.parametrize("model", ["kernel", "tap"])
def test_one_model_gives_each_target_a_score_and_an_interval(gazelab, table, tmp_path, model, monkeypatch):
    monkeypatch.setattr("gazelab.scoring.ranker.features.has_parser", lambda: False)
    assert "20 essays have no Word Choice score" in gazelab("train", *ALL, "--model", model, "-o", "model").stderr
    gazelab("score", "model", "new.csv", "-o", "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert list(scores)[7:] == [f"{column}_{name}" for name in NAMES for column in ("score", "raw", "low", "high")]
    assert scores["score"].equals(scores["score_Overall"])
    assert scores["score_Length"].isna().tolist() == (NEW["essay_set"] == "ships").tolist()
    covered = []
    for name in NAMES:
        rows = scores[f"score_{name}"].notna()
        assert qwk(NEW[name][rows], scores[f"score_{name}"][rows]) > 0.6
        covered += NEW[name].between(scores[f"low_{name}"], scores[f"high_{name}"])[rows].tolist()
    assert 0.8 < np.mean(covered) < 1  # all together, since one fitted on 40 essays can be off by a tenth
    assert abs(scores["raw_Length"].corr(NEW["Word Choice"])) < 0.4


def test_each_target_is_evaluated_as_train_would_learn_it(gazelab, table, tmp_path):
    said = gazelab("evaluate", *ALL, "--workers", 1, "-o", "out").stdout
    assert all(f"kernel for {name}" in said for name in NAMES)
    predictions = pd.read_csv(tmp_path / "out/predictions.csv")
    np.testing.assert_array_equal(predictions[[f"gold_{name}" for name in NAMES]], table[NAMES])
    metrics = pd.read_csv(tmp_path / "out/metrics.csv").set_index(["system", "target", "prompt"])
    assert metrics["essays"]["kernel", "Word Choice", "mean"] == 60
    html = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert all(f"<h1>{name}</h1>" in html for name in NAMES)
    assert f"{metrics['qwk']['kernel', 'Word Choice', 'mean']:.3f}" in html.partition("<h1>Overall")[0]

    tested = predictions["fold"] == 1
    scores = api.score(api.train(table[~tested], tmp_path / "model", target=NAMES), table[tested])
    for name in NAMES:
        marked = table[name][tested].notna().to_numpy()
        np.testing.assert_array_equal(scores[f"raw_{name}"][marked], predictions[f"raw_{name}"][tested][marked])


def test_targets_come_from_the_essays_and_from_a_table_of_traits(gazelab, table, tmp_path):
    write_table(table.drop(columns=NAMES[1:]), tmp_path / "essays.csv")
    write_table(table[["essay_id", *NAMES[1:]]], tmp_path / "traits.csv", missing="")
    (tmp_path / "scales.csv").write_text("essay_set,min,max,step\nbees,0,5,0.5\nships,0,5,0.5\n")
    gazelab("train", *ALL, "--traits", "traits.csv", "--scales", "scales.csv", "-o", "model")
    scales = [str(own.calibrations["bees"].scale) for own in Model.load(tmp_path / "model").targets.values()]
    assert scales == ["0 to 5 in steps of 0.5", "0 to 8 in steps of 1", "20 to 40 in steps of 10"]
    one = ("--target", "Length", "--traits", "traits.csv", "--model", "kernel", "--fold", 0, "--workers", 1)
    assert "QWK of kernel" in gazelab("evaluate", "--essays", "essays.csv", *one, "-o", "out").stdout


def test_a_prompt_with_too_few_of_one_target_is_trained_on_the_others(gazelab, table, tmp_path):
    table.loc[78:, "Length"] = [20, 30]
    write_table(table, tmp_path / "essays.csv", missing="")
    assert "Length is not learned for prompt ships" in gazelab("train", *ALL, "-o", "model").stderr


def test_a_column_whose_name_has_a_comma_is_one_target(gazelab, table, tmp_path):
    write_table(table.rename(columns={"Overall": "Mark, final"}), tmp_path / "essays.csv", missing="")
    gazelab("train", "--essays", "essays.csv", "--target", "Mark, final", "--model", "kernel", "-o", "model")
    assert list(Model.load(tmp_path / "model").targets) == ["Mark, final"]


@pytest.mark.parametrize(
    ("names", "message"), [("Overall,Voice", "there is no column Voice"), ("Overall,overall", "named twice")]
)
def test_a_wrong_target_is_named(gazelab, table, names, message):
    assert message in gazelab("train", "--essays", "essays.csv", "--target", names, "-o", "model", status=2).stderr


def test_a_studys_criteria_are_learned_from_gold_scores_or_else_from_its_readers(
    gazelab, sample, tmp_path, monkeypatch
):
    study, bands = open_study(sample), (Band(0, "Weak"), Band(9, "Strong"))
    rubric = Rubric((Criterion("Ideas", Scale(0, 9), bands), Criterion("Voice", Scale(0, 9), bands)), asks_overall=True)
    essays = [with_gold_score(essay, "Ideas", essay.score + 1) for essay in study.all_essays]
    by_hand = [Rating(id, e.id, "Voice", 7 - e.score + bias) for e in essays for id, bias in (("A", -1), ("B", 1))]
    prompts = {id: replace(prompt, analytic=rubric) for id, prompt in study.prompts.items()}
    study = replace(study, prompts=prompts, essays=(), pool=tuple(essays), paper_scores=tuple(by_hand))
    monkeypatch.setattr(targets, "open_study", lambda _: study)
    said = gazelab("train", "--essays", sample, "--target", "Overall,ideas,Voice", "-o", "model").stderr
    assert "Voice had no gold scores" in said and "Ideas had no" not in said
    overall, ideas, voice = (own.calibrations["1"] for own in Model.load(tmp_path / "model").targets.values())
    assert ideas.scale == voice.scale == Scale(0, 9) != overall.scale
    assert (ideas.gold == overall.gold + 1).all() and (voice.gold == 7 - overall.gold).all()
    refusal = gazelab("train", "--essays", sample, "--target", "Style", "-o", "other", status=2).stderr
    assert "It has Overall, Ideas, Voice" in refusal


@pytest.mark.parametrize(
    ("typo", "options", "status", "message"),
    [
        (35, ("--scales", "scales.csv"), 2, "Second seems to run from 0 to 5 in steps of 0.5, but essay {} has 35"),
        (5.5, ("--scales", "scales.csv"), 0, "but essay {} has 5.5. If that is no mistake"),
        (35, (), 0, "essay {} has 35, far from all the other scores"),
        (-9, ("--pool-prompts",), 0, "essay {} has -9, far from all the other scores"),
    ],
)
def test_a_mistyped_score_is_named(gazelab, table, tmp_path, typo, options, status, message):
    write_table(table.assign(Second=table["Overall"].mask(table.index == 3, typo)), tmp_path / "essays.csv", missing="")
    (tmp_path / "scales.csv").write_text("essay_set,min,max,step\nbees,0,5,0.5\nships,0,5,0.5\n")
    said = gazelab("train", "--essays", "essays.csv", "--target", "Overall,Second", *options, "-o", "m", status=status)
    assert message.format(table["essay_id"][3]) in said.stderr


def test_ordinary_scores_are_not_called_mistyped_and_a_prompt_that_lacks_a_target_is_named(gazelab, table):
    said = gazelab("train", *ALL, "-o", "model").stderr
    assert "far from" not in said and "Length is not learned for prompt ships" in said


@pytest.mark.parametrize(("columns", "options"), [(("A", "B"), ("--raters", "A,B")), (("rater1", "rater2"), ())])
def test_two_raters_are_reported_under_the_score_that_they_gave(gazelab, table, tmp_path, columns, options):
    first, second = columns
    rated = table.assign(**{first: table["Overall"], second: table["Overall"] + table.index % 2})
    write_table(rated, tmp_path / "essays.csv", missing="")
    targets = ("--target", "Word Choice,Overall", "--fold", 0, "--workers", 1)
    gazelab("evaluate", "--essays", "essays.csv", *targets, *options, "-o", "out")
    before, _, overall = (tmp_path / "out/report.html").read_text(encoding="utf-8").partition("<h1>Overall")
    assert "Agreement is between" in overall and "Agreement is between" not in before


def test_a_scorer_that_may_be_no_better_than_chance_is_called_that(gazelab, table, tmp_path):
    write_table(table.assign(Noise=np.random.default_rng(0).integers(0, 5, 80)), tmp_path / "essays.csv", missing="")
    gazelab("evaluate", "--essays", "essays.csv", "--target", "Overall,Noise", "--workers", 1, "-o", "out")
    overall, _, noise = (tmp_path / "out/report.html").read_text(encoding="utf-8").partition("<h1>Noise")
    assert "no better than chance" in noise and "no better than chance" not in overall
