import numpy as np
import pandas as pd
import pytest

from gazelab.analysis.hits import area_rows
from gazelab.analysis.lines import correct_lines, word_lines
from gazelab.domain.gaze import EDGES, Gaze
from tests.studies.looking import reported


def page_of(lines, spacing=60, height=60):
    """Ten words a line, each 1.5 spacings wide."""
    line, place = np.divmod(np.arange(10 * lines), 10)
    left, middle = place * 1.5 * spacing, (line + 2.0) * spacing
    edges = {"left": left, "right": left + 1.5 * spacing, "top": middle - height / 2, "bottom": middle + height / 2}
    return pd.DataFrame({"area_id": 10 * line + place + 1, **edges})


def reading(areas, order=None, drift=lambda x, y: 0, noise=0.1, spacing=60):
    """A fixation on each word in turn. The drift is a function of position, all in line spacings."""
    read = areas if order is None else areas.iloc[order]
    x, y = (read["left"] + read["right"]).to_numpy() / 2, (read["top"] + read["bottom"]).to_numpy() / 2
    y = y + spacing * (drift(x / spacing, y / spacing - 2) + np.random.default_rng(0).normal(0, noise, len(x)))
    fixations = pd.DataFrame({"x_px": x, "y_px": y, "duration_ms": 200, "page": read.get("page", 1)})
    return Gaze(pd.DataFrame({"TRIAL_INDEX": [1]}), fixations, areas)


DRIFTS = {
    "offset": lambda x, y: 0.9,
    "slope": lambda x, y: -0.1 * x,
    "stretch": lambda x, y: 0.2 * y,
    "bow": lambda x, y: 0.8 * np.sin(x / 5) - 0.05 * y,
}


@pytest.mark.parametrize("drift", DRIFTS.values(), ids=list(DRIFTS))
@pytest.mark.parametrize(("spacing", "height"), [(130, 30), (0.05, 0.05)])
def test_drift_is_undone_at_any_scale_and_with_tight_boxes(drift, spacing, height):
    gaze = correct_lines(reading(page_of(8, spacing, height), drift=drift, spacing=spacing))
    assert area_rows(gaze).tolist() == list(range(80))
    assert gaze.trials["LINE_CONFIDENCE"][0] > 0.97


@pytest.mark.parametrize(
    "order",
    [range(35), range(30, 80), [*range(55), *range(22, 28), *range(55, 80), *range(15), *range(63, 70)]],
    ids=["stopping early", "starting late", "rereading"],
)
def test_the_reader_need_not_read_every_line_once(order):
    gaze = correct_lines(reading(page_of(8), list(order), lambda x, y: 0.3))
    assert area_rows(gaze).tolist() == list(order)


def test_each_page_has_its_own_drift_and_lines_run_on():
    areas = pd.concat([page_of(3).assign(page=1), page_of(1).assign(page=2, area_id=range(31, 41))], ignore_index=True)
    gaze = reading(areas)
    gaze.fixations["y_px"] += np.where(areas["page"] == 1, 40, -50)
    assert correct_lines(gaze).fixations["line"].tolist() == np.repeat([1, 2, 3, 4], 10).tolist()


def test_text_may_run_from_right_to_left():
    areas = page_of(6)
    areas = areas.assign(left=1000 - areas["right"], right=1000 - areas["left"])
    assert area_rows(correct_lines(reading(areas, drift=DRIFTS["slope"]))).tolist() == list(range(60))


def test_a_look_away_is_discarded_and_what_cannot_be_placed_is_left_alone(caplog):
    gaze = reading(page_of(2))
    gaze.fixations.loc[[4, 7, 15], "y_px"] = 900, np.nan, 1e80
    corrected = correct_lines(gaze)
    assert corrected.fixations["line"].fillna(-1).tolist()[3:9] == [1, 0, 1, 1, -1, 1]
    assert corrected.trials["FIXATIONS_DISCARDED"][0] == 2
    assert correct_lines(reading(page_of(2), [12])).fixations["line"].tolist() == [2]
    assert correct_lines(Gaze(gaze.trials, gaze.fixations)).fixations["line"].isna().all()
    assert "not corrected in 1 trials" in caplog.text


def test_gaze_that_follows_no_line_has_low_confidence():
    gaze = reading(page_of(8), np.random.default_rng(1).permutation(80), noise=0.5)
    assert correct_lines(gaze).trials["LINE_CONFIDENCE"][0] < 0.9


def test_lines_are_found_from_ink_boxes_beside_a_paragraph_box():
    boxes = [(0, 104, 40, 120), (50, 98, 90, 126), (0, 140, 40, 160), (50, 146, 90, 166), (0, 90, 99, 170)]
    gaze = Gaze(pd.DataFrame(index=[0]), pd.DataFrame(), pd.DataFrame(boxes, columns=EDGES))
    assert word_lines(gaze.areas).fillna(0).tolist() == [1, 1, 2, 2, 0]


def test_real_drift_is_corrected_as_people_correct_it(gazelab, reference, tmp_path):
    fixations, words = (pd.read_csv(reference / f"drift/{n}.tsv", sep="\t", quoting=3) for n in ("fixations", "words"))
    names = {"trial": "TRIAL_INDEX", "word_id": "IA_ID", "word": "IA_LABEL"} | {e: f"IA_{e.upper()}" for e in EDGES}
    areas = fixations[["trial", "passage"]].drop_duplicates().merge(words)
    areas.rename(columns=names)[list(names.values())].to_csv(tmp_path / "areas.csv", index=False)
    report = fixations.assign(duration=fixations["end_ms"] - fixations["start_ms"])[["x", "y", "duration"]]
    report = report.rename(columns=lambda name: f"CURRENT_FIX_{name.upper()}").assign(TRIAL_INDEX=fixations["trial"])
    report.to_csv(tmp_path / "fixations.csv", index=False)
    found = reported(gazelab, tmp_path / "fixations.csv", "--areas=areas.csv", "--correct-lines", "--level=fixations")
    right = (found["CURRENT_FIX_LINE"] == fixations["gold_line"]) & (fixations["gold_line"] > 0)
    accuracy = right.groupby(fixations["trial"]).mean()
    assert accuracy.mean() >= 0.97
    assert accuracy.min() >= 0.85
