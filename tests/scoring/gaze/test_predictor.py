import numpy as np
import pytest

from gazelab.domain.essay import Essay
from gazelab.domain.features import GazeEssay
from gazelab.scoring.gaze.predictor import GazePredictor
from gazelab.scoring.gaze.word_cues import WordCues


@pytest.fixture(scope="module")
def predictor():
    """Trained on gaze whose dwell bin is half a word's length, and which has no regressions on record."""
    random = np.random.default_rng(0)
    rows = []
    for number in range(6):
        lengths = random.integers(1, 10, 60)
        bins = np.column_stack([lengths / 2, lengths / 3, lengths * np.nan, lengths / 4, lengths < 3])
        bins[:5] = np.nan
        rows.append(GazeEssay(Essay(str(number), "1", " ".join("x" * n for n in lengths)), bins, "simulated"))
    return GazePredictor.fit(rows, [row.essay.text for row in rows])


def test_it_gives_one_row_of_bins_for_each_word(predictor):
    empty, bins, odd = predictor.predict([" ", "xx xxxxxxxx xxxx", '" … ' + "y" * 500])
    assert empty.shape == (0, 5)
    assert bins[:, 0] == pytest.approx([1, 4, 2], abs=0.2)
    assert np.isnan(bins[:, 2]).all()
    assert np.nanmin(odd) >= 0 and (odd[:, [0, 4]] <= [5, 1]).all()


def test_it_is_saved_with_the_source_of_its_gaze(predictor, tmp_path):
    predictor.save(tmp_path)
    loaded = GazePredictor.load(tmp_path)
    np.testing.assert_array_equal(loaded.predict(["xx xxx, new"]), predictor.predict(["xx xxx, new"]))
    assert loaded.sources == ("simulated",)


def test_it_learns_that_a_wide_word_draws_more_than_a_narrow_one_of_as_many_letters():
    random, dwell = np.random.default_rng(0), {"il": 1.0, "ao": 2.0, "mw": 3.0}
    kinds = random.choice(list(dwell), 300)
    text = " ".join("".join(random.choice(list(kind), 8)) for kind in kinds)
    bins = np.tile([[dwell[kind]] for kind in kinds], 5)
    predictor = GazePredictor.fit([GazeEssay(Essay("1", "1", text), bins, "simulated")], [])
    assert predictor.predict(["a a a illiliil mwwmmwmm a a a"])[0][3:5, 0] == pytest.approx([1, 3], abs=0.2)


def test_a_words_place_is_counted_from_the_start_of_its_sentence():
    places = np.expm1(WordCues({}).of(["It", "rains.", '"Does', 'it?"', "Yes,", "it", "does."])[:, -1])
    assert places == pytest.approx([0, 1, 0, 1, 0, 1, 2])
