"""What a session needs from a tracker."""

from typing import Protocol

from gazelab.domain.events import Event, Samples, Validation
from gazelab.domain.page import Page


class Tracker(Protocol):
    source: str  # stored with every session, and carried into every export

    def calibrate(self) -> None: ...

    def validate(self) -> Validation: ...

    def start_recording(self) -> None: ...

    def page_shown(self, page: Page) -> float:
        """Mark a page's onset, and give its time on the tracker's clock."""

    def drain(self) -> tuple[Samples, list[Event]]:
        """All that has arrived since the last call."""

    def stop_recording(self) -> float:
        """Stop, and give the time on the tracker's clock."""
