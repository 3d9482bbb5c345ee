import numpy as np
import pandas as pd
import pytest

from gazelab.analysis.stats.agreement import qwk
from gazelab.formats.tables.writer import write_table
from gazelab.scoring.model import Model
from tests.made_essays import essay_table, made_essays
from tests.made_up_essays import hide_package

SIZES = [30, 14, 6, 6, 3, 1]


def small_prompts(sizes=SIZES):
    return essay_table(made_essays(sum(sizes))).assign(essay_set=np.repeat([f"P{n}" for n in range(len(sizes))], sizes))


@pytest.fixture
def essays(tmp_path):
    write_table(small_prompts(), tmp_path / "essays.csv")
    write_table(essay_table(made_essays(60, "ships", seed=1)), tmp_path / "new.csv")


@pytest.mark.parametrize("model", [(), ("--model", "tap"), ("--model", "ensemble")], ids=str)
def test_small_prompts_are_pooled_unasked_and_a_new_one_is_scored_and_named(
    gazelab, essays, tmp_path, model, monkeypatch
):
    hide_package(monkeypatch, "spacy")
    assert "too small alone, with 1 to 30" in gazelab("train", "--essays", "essays.csv", *model, "-o", "model").stderr
    assert "60 of 60 essays are of a new prompt" in gazelab("score", "model", "new.csv", "-o", "scores.csv").stderr
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert set(scores["basis"]) == {"new prompt"} and set(scores["essay_set"]) == {"ships"}
    assert scores["flags"].isna().all()
    assert scores["raw"].corr(pd.read_csv(tmp_path / "new.csv")["domain1_score"]) > 0.6


def test_a_known_prompt_is_not_called_new_and_a_file_may_name_none(gazelab, essays, tmp_path):
    gazelab("train", "--essays", "essays.csv", "-o", "model")
    write_table(essay_table(made_essays(5, seed=2)).assign(essay_set="P5"), tmp_path / "known.csv")
    assert "are of a new prompt" not in gazelab("score", "model", "known.csv", "-o", "scores.csv").stderr
    write_table(essay_table(made_essays(5, seed=2)).drop(columns="essay_set"), tmp_path / "bare.csv")
    assert "5 of 5 essays are of a new prompt" in gazelab("score", "model", "bare.csv", "-o", "scores.csv").stderr


def test_pooling_can_be_asked_for_and_refused(gazelab, essays, tmp_path):
    said = gazelab("train", "--essays", "essays.csv", "--no-pool-prompts", "-o", "model", status=2).stderr
    assert "P5" in said
    write_table(small_prompts([30, 30]), tmp_path / "two.csv")
    for options, pooled in (((), False), (("--pool-prompts",), True)):
        gazelab("train", "--essays", "two.csv", "--model", "kernel", *options, "-o", "model")
        assert Model.load(tmp_path / "model").pooled == pooled


@pytest.mark.parametrize("prompt", ["P1", "P5"])
def test_a_prompt_on_another_scale_is_never_pooled(gazelab, tmp_path, prompt):
    table = small_prompts()
    table.loc[table["essay_set"] == prompt, "domain1_score"] *= 10
    write_table(table, tmp_path / "essays.csv")
    assert "pooled into" not in gazelab("train", "--essays", "essays.csv", "-o", "model", status=2).stderr
    said = gazelab("train", "--essays", "essays.csv", "--pool-prompts", "-o", "model", status=2).stderr
    assert "only if they share a scale" in said


def test_declared_scales_must_be_the_same(gazelab, essays, tmp_path):
    (tmp_path / "scales.csv").write_text("essay_set,min,max,step\nP0,1,4,0.5\nP1,0,4,0.5\n")
    arguments = ("train", "--essays", "essays.csv", "--pool-prompts", "--scales", "scales.csv", "-o", "model")
    assert "prompt P1 runs from 0 to 4" in gazelab(*arguments, status=2).stderr
    (tmp_path / "scales.csv").write_text("essay_set,min,max,step\nP1,0,5,0.5\n")
    gazelab(*arguments)
    assert [str(own.scale) for own in Model.load(tmp_path / "model").calibrations.values()] == [
        "0 to 5 in steps of 0.5"
    ]


def test_prompts_that_are_marked_differently_widen_a_new_prompts_intervals(gazelab, tmp_path):
    table = small_prompts([20] * 8)
    harshness = table["essay_set"].map({f"P{n}": n % 2 * 1.5 for n in range(8)})
    topics = table["essay_set"].map({f"P{n}": f" {letter * 6}" * 5 for n, letter in enumerate("bcdfgjkq")})
    table = table.assign(essay=table["essay"] + topics, domain1_score=table["domain1_score"] + harshness)
    write_table(table, tmp_path / "essays.csv")
    gazelab("evaluate", "--essays", "essays.csv", "--pool-prompts", "--workers", 1, "-o", "out")
    metrics = pd.read_csv(tmp_path / "out/metrics.csv").set_index("system")
    known, new = metrics.loc["kernel"], metrics.loc["kernel, new prompts"]
    assert known["qwk"] > new["qwk"] + 0.2 and new["width"] > 1.3 * known["width"]
    assert min(known["coverage"], new["coverage"]) > 0.83
    assert pd.read_csv(tmp_path / "out/predictions.csv")["essay_set"].equals(table["essay_set"])
    assert "<h2>New prompts</h2>" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_real_learners_are_pooled_and_scored_on_prompts_never_seen(gazelab, reference, tmp_path):
    table = pd.read_csv(reference / "learners/essays.csv")
    is_new = table["prompt"].isin(table["prompt"].unique()[::4])
    write_table(table[~is_new][:400], tmp_path / "old.csv")
    write_table(table[is_new], tmp_path / "new.csv")
    gazelab("train", "--essays", "old.csv", "--target", "Overall,Conventions", "-o", "model")
    gazelab("score", "model", "new.csv", "-o", "scores.csv")
    scores, gold = pd.read_csv(tmp_path / "scores.csv"), table[is_new].reset_index()
    for name in ("Overall", "Conventions"):
        assert qwk(gold[name], scores[f"score_{name}"]) > 0.58
        assert 0.85 < gold[name].between(scores[f"low_{name}"], scores[f"high_{name}"]).mean() < 0.97


def test_small_prompts_that_are_kept_apart_say_why(gazelab, tmp_path):
    table = small_prompts([12, 12, 12])
    table["Syntax"] = table["domain1_score"].mask(table["essay_set"] == "P1", 0)
    write_table(table, tmp_path / "essays.csv")
    said = gazelab("train", "--essays", "essays.csv", "--target", "domain1_score,Syntax", "-o", "model").stderr
    assert "each is learned alone, since for Syntax, prompt P1 is marked from 0 to 0" in said
    write_table(small_prompts([30, 30]), tmp_path / "two.csv")
    assert "--pool-prompts may" in gazelab("train", "--essays", "two.csv", "--model", "kernel", "-o", "model").stderr
