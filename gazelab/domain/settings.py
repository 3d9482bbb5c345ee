"""A study's settings. Each class is a table of study.toml, and each field a key."""

import re
from dataclasses import dataclass, field

from gazelab.domain.cleaning import CleaningSettings
from gazelab.domain.errors import require


@dataclass(frozen=True)
class DisplaySettings:
    font_family: str = "Times New Roman"
    font_size_pt: float = 23.0  # at 96 dpi, in device pixels, whatever the system's scaling
    line_spacing: float = 2.0
    margin_x: float = 0.08  # of the screen's width, on each side
    margin_y: float = 0.06  # of its height
    text_colour: str = "#000000"
    background_colour: str = "#f0f0f0"

    def __post_init__(self) -> None:
        require(6 <= self.font_size_pt <= 96, "font_size_pt must be from 6 to 96.")
        require(1 <= self.line_spacing <= 5, "line_spacing must be from 1 to 5.")
        require(0 <= self.margin_x <= 0.4 and 0 <= self.margin_y <= 0.4, "margins must be from 0 to 0.4.")
        for colour in (self.text_colour, self.background_colour):
            require(bool(re.fullmatch("#[0-9a-fA-F]{6}", colour)), f"'{colour}' is not a colour like #f0f0f0.")

    @property
    def font_size_px(self) -> int:
        return round(self.font_size_pt * 96 / 72)


@dataclass(frozen=True)
class TrackerSettings:
    sample_rate_hz: int = 500
    max_mean_error_deg: float = 0.5
    max_worst_error_deg: float = 1.0


@dataclass(frozen=True)
class SessionSettings:
    order_seed: int = 0


@dataclass(frozen=True)
class Settings:
    display: DisplaySettings = field(default_factory=DisplaySettings)
    tracker: TrackerSettings = field(default_factory=TrackerSettings)
    session: SessionSettings = field(default_factory=SessionSettings)
    cleaning: CleaningSettings = field(default_factory=CleaningSettings)
