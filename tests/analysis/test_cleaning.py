from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from gazelab.analysis.cleaning import clean
from gazelab.domain.cleaning import CleaningSettings
from gazelab.domain.errors import GazelabError
from gazelab.domain.gaze import Gaze

MERGE = CleaningSettings(merge_fixations=True, pixels_per_degree=40)


def gaze_of(*fixations, **tables):
    """Fixations are (x, duration), 1000 ms apart, on three words that are each 100 px wide."""
    x, duration = zip(*fixations, strict=True)
    table = pd.DataFrame({"x_px": x, "y_px": 10, "duration_ms": duration, "start_ms": range(0, 1000 * len(x), 1000)})
    areas = pd.DataFrame({"area_id": [1, 2, 3], "left": [0, 100, 200], "right": [100, 200, 300], "top": 0})
    table["end_ms"] = table["start_ms"] + table["duration_ms"]
    return Gaze(pd.DataFrame({"TRIAL_INDEX": [1]}), table, areas.assign(bottom=20, label="word"), **tables)


def outcome(gaze, settings):
    """Each fixation's duration, or why it was discarded."""
    fixations = clean(gaze, settings).fixations
    return [reason or ms for reason, ms in zip(fixations["discard_reason"], fixations["duration_ms"], strict=True)]


def test_nothing_changes_by_default():
    gaze = gaze_of((10, 20), (12, 2000))
    assert clean(gaze, CleaningSettings()) is gaze


@pytest.mark.parametrize(
    ("fixations", "expected"),
    [
        ([(10, 200), (30, 80), (50, 300)], [200, "merged", 380]),  # the longer neighbour, with limits included
        ([(10, 200), (31, 80), (52, 300)], [200, 80, 300]),
        ([(10, 200), (20, 81)], [200, 81]),
        ([(95, 200), (105, 60)], [200, 60]),  # another word
        ([(10, 200), (60, 40)], [240, "merged"]),  # stage 2 reaches further
        ([(10, 70), (15, 70)], [70, 70]),
        ([(10, 100), (150, 200), (50, 100), (90, 139)], [339, 200, "merged", "merged"]),  # stage 3
        ([(10, 100), (50, 100), (90, 100), (70, 140)], [100, 100, 100, 140]),
        ([(400, 200), (401, 30), (402, 30), (403, 30)], [200, 30, 30, 30]),  # on no word
    ],
)
def test_short_fixations_merge_in_three_stages(fixations, expected):
    assert outcome(gaze_of(*fixations), MERGE) == expected


def test_short_and_long_fixations_are_judged_after_merging_and_all_are_counted():
    gaze = gaze_of((10, 100), (15, 60), (150, 140), (250, 800), (350, 799))
    settings = replace(MERGE, remove_short_and_long=True)
    assert outcome(gaze, settings) == [160, "merged", "short", "long", 799]
    assert clean(gaze, settings).trials[["FIXATIONS_MERGED", "FIXATIONS_DISCARDED"]].to_numpy().tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("before", ["blink", 200, 200]), ("after", [200, "blink", 200]), ("both", ["blink", "blink", 200])],
)
def test_fixations_next_to_a_blink_can_be_discarded(rule, expected):
    blinks = pd.DataFrame({"start_ms": [240, 1500], "end_ms": [950, 1600]})
    assert outcome(gaze_of(*[(10, 200)] * 3, blinks=blinks), CleaningSettings(blinks=rule)) == expected


def test_the_screens_scale_comes_from_the_saccades_or_with_a_warning_from_the_text(caplog):
    saccades = pd.DataFrame({"start_x_px": [0], "end_x_px": 200, "start_y_px": 0, "end_y_px": 0, "amplitude_deg": 2})
    settings, fixations = CleaningSettings(merge_fixations=True), [(10, 200), (55, 60)]
    assert outcome(gaze_of(*fixations, saccades=saccades), settings) == [260, "merged"]
    assert not caplog.text
    assert outcome(gaze_of(*fixations), settings) == [200, 60]
    assert outcome(gaze_of((10, 200), (40, 60)), settings) == [260, "merged"]  # half of three 20 px letters
    assert "as 3 letters" in caplog.text


def test_a_trial_with_no_saccades_does_not_borrow_the_scale_of_another():
    saccades = pd.DataFrame({"start_x_px": [0], "end_x_px": 200, "start_y_px": 0, "end_y_px": 0, "amplitude_deg": 2})
    one = gaze_of((10, 200), (55, 60))
    twice = (pd.concat([table, table.assign(trial=1)]) for table in (one.fixations, one.areas))
    both = Gaze(pd.DataFrame({"TRIAL_INDEX": [1, 2]}), *twice, saccades)
    assert outcome(both, CleaningSettings(merge_fixations=True)) == [260, "merged", 200, 60]


@hypothesis_settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 320), st.integers(10, 200)), min_size=1, max_size=25))
def test_merging_keeps_each_words_dwell_time(fixations):
    gaze = gaze_of(*fixations)
    before, after = gaze.fixations, clean(gaze, MERGE).fixations.query("not discarded")
    pd.testing.assert_series_equal(*(own.groupby(own["x_px"] // 100)["duration_ms"].sum() for own in (before, after)))


@pytest.mark.parametrize("wrong", [{"blinks": "all"}, {"stage1_ms": -1}, {"short_ms": 900}, {"long_ms": float("nan")}])
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(GazelabError, match=next(iter(wrong))):
        CleaningSettings(**wrong)
