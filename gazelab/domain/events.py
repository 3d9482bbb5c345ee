"""What a tracker's parser reports. Times are on the tracker's clock."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Samples are an array with these columns; gaze is NaN where the eye was lost.
SAMPLE_COLUMNS = ("time_ms", "x_px", "y_px", "pupil")
Samples = NDArray[np.float64]


def no_samples() -> Samples:
    return np.empty((0, len(SAMPLE_COLUMNS)))


@dataclass(frozen=True)
class Fixation:
    start_ms: float
    end_ms: float
    duration_ms: float  # end - start + one sample
    x_px: float
    y_px: float
    pupil: float


@dataclass(frozen=True)
class Saccade:
    start_ms: float
    end_ms: float
    duration_ms: float
    start_x_px: float
    start_y_px: float
    end_x_px: float
    end_y_px: float
    amplitude_deg: float
    peak_velocity_deg_s: float


@dataclass(frozen=True)
class Blink:
    start_ms: float
    end_ms: float
    duration_ms: float


Event = Fixation | Saccade | Blink


@dataclass(frozen=True)
class TargetError:
    """Where a target was, and where the tracker said that the reader was looking."""

    x_px: float
    y_px: float
    gaze_x_px: float
    gaze_y_px: float
    error_deg: float


@dataclass(frozen=True)
class Validation:
    mean_error_deg: float
    worst_error_deg: float
    targets: tuple[TargetError, ...] = ()  # empty when the tracker gives only the two figures
    measured_by: str = "tracker"  # or "samples", when gazelab worked the errors out
