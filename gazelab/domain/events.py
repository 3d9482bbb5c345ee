"""What a tracker's parser reports. Times are on the tracker's clock."""

from dataclasses import dataclass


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
class Validation:
    mean_error_deg: float
    worst_error_deg: float
