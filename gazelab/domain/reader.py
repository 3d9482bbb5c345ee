"""The reader's side of a session, which a window or the simulated reader plays."""

from dataclasses import dataclass
from typing import Protocol

from gazelab.domain.essay import Prompt
from gazelab.domain.page import Page, Screen


@dataclass(frozen=True)
class Answer:
    score: float
    justification: str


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
