import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

from gazelab.analysis.bins import duration_bins
from gazelab.workflows.bins import add_bins


def test_a_value_on_an_edge_takes_the_lower_bin():
    # The fixated words have mean 200 and standard deviation 40: edges at 160, 180, 220 and 240.
    durations = np.array([0, 140, 160, 180, 220, 240, 260, 160, 240, 180, 220, 140, 260, 200, 200], float)
    assert (durations[1:].mean(), durations[1:].std()) == (200, 40)
    assert_array_equal(duration_bins(durations)[:7], [0, 1, 1, 2, 3, 4, 5])


def test_one_fixated_word_gives_a_bin_and_no_nan():
    assert_array_equal(duration_bins(np.array([0.0, 250.0])), [0, 1])


def test_bins_are_per_reader_and_missing_is_not_zero():
    words = pd.DataFrame(
        {
            "READER": list("AAAABBB"),
            "IA_DWELL_TIME": [100, 300, 0, np.nan, 1000, 3000, 0],
            "IA_REGRESSION_OUT": [1, 0, np.nan, np.nan, 0, 0, np.nan],
            "IA_RUN_COUNT": [1, 7, 0, np.nan, 4, 5, 0],
        }
    )
    binned = add_bins(words)
    assert_array_equal(binned["BIN_DT"], [1, 4, 0, np.nan, 1, 4, 0])
    assert_array_equal(binned["BIN_IR"], [1, 0, 0, np.nan, 0, 0, 0])
    assert_array_equal(binned["BIN_RC"], [1, 5, 0, np.nan, 4, 5, 0])
