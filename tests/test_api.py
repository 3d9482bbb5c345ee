import pandas as pd
import pytest

import gazelab


def test_a_notebook_goes_from_the_sample_to_scores_in_data_frames(tmp_path):
    study = gazelab.copy_sample(str(tmp_path / "study"))
    words = gazelab.report(study)
    one_reader = words[words["READER"] == "S02"].iloc[::-1]
    binned = gazelab.add_bins(one_reader)
    pd.testing.assert_frame_equal(binned[words.columns], one_reader)
    first = gazelab.dataset(study, readers="S02").iloc[0]
    own = binned[binned["ESSAY_ID"] == first["essay_id"]].sort_values("IA_ID")
    assert own["BIN_DT"].tolist() == [float(value) for value in first["gaze_feat_1"].split()]

    essays = gazelab.read_essays(study).query("essay_set == '1'")
    model = gazelab.train(essays.iloc[8:], tmp_path / "model", model="kernel", prompts=1)
    scores = gazelab.score(model, essays.iloc[:8].set_index("essay_id")[["essay_set", "essay"]])
    assert scores["essay_id"].tolist() == essays["essay_id"].iloc[:8].tolist()
    assert scores["raw"].corr(essays["domain1_score"].iloc[:8].reset_index(drop=True)) > 0.7


def test_a_report_is_made_from_data_frames_of_fixations_and_areas():
    trial = {"RECORDING_SESSION_LABEL": "007", "TRIAL_INDEX": 1}
    fixations = pd.DataFrame(
        {**trial, "CURRENT_FIX_INTEREST_AREA_ID": [1, 2, 1], "CURRENT_FIX_DURATION": [100, 200, 50]}
    )
    areas = pd.DataFrame({**trial, "IA_ID": [1, 2], "IA_LABEL": ["NA", "null"]})
    words = gazelab.report(fixations, areas=areas)
    assert words[["RECORDING_SESSION_LABEL", "IA_LABEL", "IA_DWELL_TIME"]].to_numpy().tolist() == [
        ["007", "NA", 150],
        ["007", "null", 200],
    ]


def test_evaluation_gives_a_prediction_for_every_essay(sample, tmp_path):
    essays = gazelab.read_essays(sample).query("essay_set == '2'")
    predictions = gazelab.evaluate(essays, tmp_path / "evaluation", model="kernel")
    assert predictions["essay_id"].tolist() == essays["essay_id"].tolist()
    assert predictions["gold"].tolist() == essays["domain1_score"].tolist()


def test_an_error_names_the_data_frame_and_its_row(tmp_path):
    essays = pd.DataFrame({"id": ["a", "b", "a"], "text": "Words.", "score": [1, 2, 3]})
    with pytest.raises(gazelab.GazelabError, match=r"^the data frame `essays`, row 2: essay id a is also on row 0\."):
        gazelab.train(essays, tmp_path / "model")


def test_every_public_function_is_documented():
    assert all(getattr(gazelab, name).__doc__ for name in dir(gazelab))
    assert not hasattr(gazelab, "unknown")
