"""Per-reader bins of the five gaze features (Mathias et al. 2020, after Klerke et al. 2016)."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.domain.features import FEATURES, Feature

_EDGES_SD = np.array([-1, -0.5, 0.5, 1])


def duration_edges(durations_ms: NDArray[np.float64]) -> NDArray[np.float64]:
    """The upper edges of bins 1 to 4: μ − σ, μ − σ/2, μ + σ/2 and μ + σ, over the words that were fixated."""
    fixated = durations_ms[durations_ms > 0]
    if not len(fixated):
        return np.full(len(_EDGES_SD), np.nan)
    # Rounded, so that a value exactly on an edge is not moved off it by floating-point error.
    return np.round(fixated.mean() + fixated.std() * _EDGES_SD, 9)


def duration_bins(durations_ms: NDArray[np.float64]) -> NDArray[np.float64]:
    """One reader's durations as bins 1 to 5, with 0 for a word that was not fixated."""
    bins = 1 + (durations_ms[:, None] > duration_edges(durations_ms)).sum(1)
    return np.where(durations_ms > 0, bins, durations_ms)


def feature_values(words: pd.DataFrame, feature: Feature) -> NDArray[np.float64]:
    """A feature's column, with 0 for a word that was not fixated and NaN only for a word with no data."""
    has_data = words[[f.column for f in FEATURES if f.column in words]].notna().any(axis=1)
    return words[feature.column].astype(float).fillna(0).where(has_data).to_numpy()


def bin_words(words: pd.DataFrame, readers: pd.Series, included: pd.Series) -> pd.DataFrame:
    """The BIN_ columns of an interest-area report. They are missing for rows that are not included."""
    rows_of_reader = readers.groupby(readers.to_numpy()).indices.values()
    bins = {}
    for feature in FEATURES:
        values = np.full(len(words), np.nan)
        if feature.column in words:
            values = np.where(included, feature_values(words, feature), np.nan)
        if feature.key in ("dt", "ffd"):
            for rows in rows_of_reader:
                values[rows] = duration_bins(values[rows])
        bins[feature.bin_column] = np.minimum(values, feature.top_bin)
    return pd.DataFrame(bins, index=words.index)
