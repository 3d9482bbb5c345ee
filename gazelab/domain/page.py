"""An essay as it is laid out on a screen. All positions are device pixels."""

from dataclasses import dataclass
from typing import Protocol

from gazelab.domain.settings import DisplaySettings


@dataclass(frozen=True)
class Screen:
    width_px: int = 1920
    height_px: int = 1080
    pixel_ratio: float = 1.0


@dataclass(frozen=True)
class WordBox:
    """A word's interest area. It holds the space before the word, and reaches halfway to the next line."""

    id: int  # from 1, running on across pages
    word: str
    line: int  # from 1, running on across pages
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Page:
    number: int  # from 1
    boxes: tuple[WordBox, ...]
    font_family: str  # the face that was really used
    png: bytes  # exactly what the reader is shown


class Typesetter(Protocol):
    def __call__(self, text: str, display: DisplaySettings, screen: Screen) -> list[Page]: ...
