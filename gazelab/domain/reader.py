"""The reader's side of a session, which a window or the simulated reader plays."""

from dataclasses import dataclass
from typing import Protocol

from gazelab.domain.errors import require
from gazelab.domain.essay import Prompt
from gazelab.domain.page import Page, Screen

EYES = ("right", "left")


@dataclass(frozen=True)
class Profile:
    consent: bool = False
    first_language: str = ""
    eye: str = "right"  # the one that is tracked
    fields: tuple[tuple[str, str], ...] = ()  # (name, value): free text, which may identify the reader

    def __post_init__(self) -> None:
        require(self.eye in EYES, f"The tracked eye must be right or left, not '{self.eye}'.")


@dataclass(frozen=True)
class Answer:
    score: float | None = None  # None until the reader has chosen one
    justification: str = ""


class ReaderScreen(Protocol):
    """Any method raises Cancelled if the session is stopped."""

    def geometry_px(self) -> Screen: ...

    def show_message(self, text: str) -> None:
        """Show a text until the reader goes on."""

    def show_page(self, page: Page) -> None:
        """Return as soon as the page is painted."""

    def wait_for_page_turn(self) -> None: ...

    def ask(self, prompt: Prompt, essay_id: str) -> Answer:
        """The id is for the simulated reader. A person is never shown it."""
