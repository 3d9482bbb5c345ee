"""The folder of one attempt at a trial: its samples, events and pages."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from gazelab.domain.errors import file_error
from gazelab.domain.events import Blink, Event, Fixation, Saccade, Samples
from gazelab.domain.page import Page, Screen, WordBox
from gazelab.formats.atomic import atomic_file, write_text
from gazelab.store.journal import append_entries, read_entries
from gazelab.store.samples import append_samples, read_samples

_EVENTS: dict[str, type[Event]] = {"fixation": Fixation, "saccade": Saccade, "blink": Blink}


@dataclass(frozen=True)
class AttemptFiles:
    folder: Path

    @classmethod
    def numbered(cls, session_folder: Path, number: int) -> "AttemptFiles":
        return cls(session_folder / f"attempt-{number:03d}")

    def screenshot(self, page: int) -> Path:
        return self.folder / f"page-{page}.png"

    def edf(self, name: str) -> Path:
        return self.folder / f"{name}.edf"

    def write_pages(self, pages: Sequence[Page], screen: Screen) -> None:
        for page in pages:
            if page.png:  # an imported page has no picture
                with atomic_file(self.screenshot(page.number)) as partial:
                    partial.write_bytes(page.png)
            layout = {
                "font_family": page.font_family,
                "other_fonts": page.other_fonts,
                "screen": asdict(screen),
                "boxes": [tuple(vars(box).values()) for box in page.boxes],
            }
            write_text(self.folder / f"page-{page.number}.json", json.dumps(layout, separators=(",", ":")))

    def boxes(self, page: int) -> list[WordBox]:
        path = self.folder / f"page-{page}.json"
        try:
            return [WordBox(*box) for box in json.loads(path.read_bytes())["boxes"]]
        except (ValueError, KeyError, TypeError) as error:
            raise file_error(path, "the word boxes are damaged. Restore the file from a backup.") from error

    def append(self, samples: Samples, events: Sequence[Event]) -> None:
        if len(samples):
            append_samples(self.folder / "samples.bin", samples)
        if events:
            entries = ({"kind": type(event).__name__.lower(), **asdict(event)} for event in events)
            append_entries(self.folder / "events.jsonl", entries)

    def samples(self) -> Samples:
        return read_samples(self.folder / "samples.bin")

    def events(self) -> list[Event]:
        path = self.folder / "events.jsonl"
        events = []
        for line, entry in read_entries(path) if path.exists() else ():
            try:
                events.append(_EVENTS[entry.pop("kind")](**entry))
            except (KeyError, TypeError) as error:
                raise file_error(path, "this event is damaged. Restore the file from a backup.", line) from error
        return events
