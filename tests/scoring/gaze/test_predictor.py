import numpy as np
import pytest

from gazelab.domain.essay import Essay
from gazelab.domain.features import GazeEssay
from gazelab.scoring.gaze.predictor import GazePredictor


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
