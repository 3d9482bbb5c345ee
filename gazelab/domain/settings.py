"""A study's settings. Each class is a table of study.toml, and each field a key.

A field's metadata describes it for a form: `label`, `help`, and where they apply `choices`, `range` (lowest, highest),
and `kind` ("colour", "font" or "multiline").
"""

import re
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from gazelab.domain.cleaning import CleaningSettings
from gazelab.domain.errors import require

T = TypeVar("T")

EVERY_ESSAY, AFTER_FAILED_DRIFT = "before every essay", "after a failed drift check"

_INSTRUCTIONS = (
    "You will read some essays and give each a score.\n\n"
    "Before each essay, look at the centre of each dot as it appears, and keep your head still. "
    "Then read at your own pace. Press the space bar to turn the page, or when you have finished; "
    "the left arrow goes back a page.\n\n"
    "After each essay, choose a score and say why. You can look at the prompt and the rubric again between essays."
)


def _setting(default: T, label: str, help: str = "", **more: object) -> T:
    return field(default=default, metadata={"label": label, "help": help, **more})


class _Checked:
    """Holds each field to what its metadata allows."""

    def __post_init__(self: Any) -> None:
        for own in fields(self):
            value, rules = getattr(self, own.name), own.metadata
            if "range" in rules:
                low, high = rules["range"]
                require(low <= value <= high, f"{own.name} must be from {low} to {high}, not {value}.")
            if "choices" in rules:
                choices = ", ".join(map(repr, rules["choices"]))
                require(value in rules["choices"], f"{own.name} must be one of {choices}, not {value!r}.")
            if rules.get("kind") == "colour":
                require(bool(re.fullmatch("#[0-9a-fA-F]{6}", value)), f"'{value}' is not a colour like #f0f0f0.")


@dataclass(frozen=True)
class DisplaySettings(_Checked):
    font_family: str = _setting("Times New Roman", "Font", "If it is missing, Liberation Serif is used.", kind="font")
    font_size_pt: float = _setting(
        23.0, "Size (pt)", "At 96 dpi, whatever the system's scaling: 23 pt is 31 pixels.", range=(6, 96)
    )
    line_spacing: float = _setting(2.0, "Line spacing", "In font sizes: 2 is double-spaced.", range=(1, 5))
    margin_x: float = _setting(0.08, "Side margins", "Each as a share of the screen's width.", range=(0, 0.4))
    margin_y: float = _setting(0.06, "Top and bottom margins", "Each as a share of its height.", range=(0, 0.4))
    text_colour: str = _setting("#000000", "Text colour", kind="colour")
    background_colour: str = _setting("#f0f0f0", "Background colour", kind="colour")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.text_colour.lower() != self.background_colour.lower(), "text and background are the same colour.")

    @property
    def font_size_px(self) -> int:
        return round(self.font_size_pt * 96 / 72)


@dataclass(frozen=True)
class MonitorSettings(_Checked):
    """The reader's monitor, measured with a ruler. A real tracker needs all three; 0 means not yet measured."""

    width_mm: float = _setting(0.0, "Picture width (mm)", "The lit area, without the frame.", range=(0, 5000))
    height_mm: float = _setting(0.0, "Picture height (mm)", "The lit area, without the frame.", range=(0, 5000))
    distance_mm: float = _setting(0.0, "Viewing distance (mm)", "From the eye to the screen's centre.", range=(0, 5000))


@dataclass(frozen=True)
class TrackerSettings(_Checked):
    address: str = _setting("100.1.1.1", "EyeLink address", "Contacted only when you record with the EyeLink.")
    sample_rate_hz: int = _setting(500, "Sample rate (Hz)", choices=(250, 500, 1000, 2000))
    calibration: str = _setting("HV9", "Calibration", "5, 9 or 13 targets.", choices=("HV5", "HV9", "HV13"))
    pacing_ms: int = _setting(1000, "Time on each target (ms)", "Try 1500 for slow readers.", range=(200, 5000))
    max_mean_error_deg: float = _setting(0.5, "Mean error limit (°)", "Validation passes below it.", range=(0.01, 10))
    max_worst_error_deg: float = _setting(1.0, "Worst error limit (°)", "Validation passes below it.", range=(0.01, 10))
    max_drift_deg: float = _setting(1.0, "Drift limit (°)", "The drift check passes below it.", range=(0.01, 10))
    warn_data_loss: float = _setting(0.1, "Track loss warning", "The share of a trial's samples.", range=(0, 1))


@dataclass(frozen=True)
class SessionSettings(_Checked):
    instructions: str = _setting(_INSTRUCTIONS, "Instructions", "Leave empty to show none.", kind="multiline")
    show_prompt: bool = _setting(True, "Show the prompt, rubric and article", "Before each prompt's first essay.")
    practice: bool = _setting(True, "Begin with a practice essay", "The study's own, or else a short built-in text.")
    order: str = _setting(
        "counterbalanced",
        "Order of essays",
        "Counterbalanced: prompts rotate from reader to reader, and essays are shuffled within each.",
        choices=("counterbalanced", "as listed"),
    )
    order_seed: int = _setting(0, "Order seed", "With the reader's id, it fixes the shuffle.", range=(0, 2**31 - 1))
    calibrate: str = _setting(EVERY_ESSAY, "Calibrate", choices=(EVERY_ESSAY, AFTER_FAILED_DRIFT))
    drift_check: bool = _setting(True, "Check drift at the first word")
    justification: str = _setting("required", "Justification", choices=("required", "optional", "none"))
    break_s: int = _setting(60, "Break between essays (s)", "The operator can end it early.", range=(0, 3600))
    profile_fields: str = _setting("", "More profile fields", "Separated by commas, such as: age, years of teaching")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.drift_check or self.calibrate == EVERY_ESSAY, f"calibrating {self.calibrate} needs drift_check.")


@dataclass(frozen=True)
class Settings:
    display: DisplaySettings = field(default_factory=DisplaySettings)
    monitor: MonitorSettings = field(default_factory=MonitorSettings)
    tracker: TrackerSettings = field(default_factory=TrackerSettings)
    session: SessionSettings = field(default_factory=SessionSettings)
    cleaning: CleaningSettings = field(default_factory=CleaningSettings)
