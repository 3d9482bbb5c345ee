"""What the reader and the operator can tell a session."""

from dataclasses import dataclass
from enum import Enum, auto

from gazelab.domain.reader import Answer


class Command(Enum):
    """The operator's."""

    PROCEED = auto()
    RETRY = auto()
    PAUSE = auto()
    RECALIBRATE = auto()
    REPEAT = auto()
    SKIP = auto()
    OVERRIDE = auto()  # only offered: it is given as an Override, with its reason
    STOP = auto()


class Turn(Enum):
    """The reader's."""

    NEXT = auto()
    BACK = auto()


@dataclass(frozen=True)
class Override:
    reason: str


@dataclass(frozen=True)
class Draft:
    answer: Answer


@dataclass(frozen=True)
class TrackerKey:
    name: str  # one character, or: enter, escape, backspace, up, down, left, right, page up, page down


@dataclass(frozen=True)
class Pointer:
    """The mouse, on the reader's screen or on the camera image, whichever is up."""

    x_px: float
    y_px: float
    pressed: bool = False


Intent = Command | Turn | Override | Draft | Answer | TrackerKey | Pointer
