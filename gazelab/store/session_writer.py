"""Add to a session's journal."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from gazelab.domain.conditions import Conditions
from gazelab.domain.events import Validation
from gazelab.domain.page import Page, Screen
from gazelab.domain.reader import Answer, Profile
from gazelab.domain.version import __version__
from gazelab.store.attempt import AttemptFiles
from gazelab.store.journal import append_entries
from gazelab.store.session import JOURNAL_FILE, Attempt, Session, with_entry


class SessionWriter:
    """Each entry goes to disk at once. If the disk refuses it, it waits in memory, and `flush` says why.

    So a full disk never interrupts a reader in mid-page, and nothing is called saved before `flush` has returned.
    """

    def __init__(self, folder: Path, session: Session) -> None:
        self.session = session
        self._folder = folder
        self._waiting: list[dict[str, object]] = []

    @classmethod
    def begin(
        cls, folder: Path, source: str, order: Sequence[str], screen: Screen, profile: Profile, conditions: Conditions
    ) -> "SessionWriter":
        entry = {"kind": "session", "version": __version__, "source": source, "order": list(order)}
        details = {"screen": asdict(screen), "profile": asdict(profile), "conditions": asdict(conditions)}
        folder.mkdir(parents=True, exist_ok=True)
        append_entries(folder / JOURNAL_FILE, [{**entry, **details}])
        return cls(folder, with_entry(None, {**entry, **details}, folder))

    @property
    def attempt(self) -> Attempt:
        return self.session.attempts[-1]

    @property
    def behind(self) -> bool:
        return bool(self._waiting)

    def flush(self) -> None:
        if self._waiting:
            append_entries(self._folder / JOURNAL_FILE, self._waiting)
            self._waiting.clear()

    def begin_attempt(self, trial_index: int, essay_id: str, pages: Sequence[Page], screen: Screen) -> None:
        """Raises OSError, and changes nothing, if the pages cannot be stored."""
        number = len(self.session.attempts) + 1
        AttemptFiles.numbered(self._folder, number).write_pages(pages, screen)
        self._write(
            "attempt", attempt=number, trial=trial_index, essay=essay_id, pages=len(pages), screen=asdict(screen)
        )

    def edf_opened(self, name: str) -> None:
        self._add("edf", name=name)

    def validated(self, result: Validation | None) -> None:
        self._add("validation", result=result and asdict(result))

    def drift_checked(self, error_deg: float | None) -> None:
        self._add("drift", error_deg=error_deg)

    def overridden(self, reason: str) -> None:
        self._add("override", reason=reason)

    def about_to_show(self) -> None:
        """Written before the text is painted, so that no crash can hide a first reading."""
        self._add("seen")

    def page_shown(self, page: int, onset_ms: float) -> None:
        self._add("page", page=page, onset_ms=onset_ms)

    def link_gap(self) -> None:
        self._add("gap")

    def reading_ended(self, end_ms: float, data_loss: float | None) -> None:
        self._add("read", end_ms=end_ms, data_loss=data_loss)

    def save_answer(self, answer: Answer) -> None:
        self._add("saved", **asdict(answer), sizes=self.attempt.files.sizes())

    def skipped(self) -> None:
        self._add("skipped")

    def note(self, text: str) -> None:
        """Something that whoever checks the data may want to know, such as a fault or the tracker's own words."""
        self._add("note", text=text)

    def _add(self, kind: str, **details: object) -> None:
        self._write(kind, attempt=self.attempt.number, **details)

    def _write(self, kind: str, **details: object) -> None:
        entry = {"kind": kind, **details}
        self.session = with_entry(self.session, entry, self._folder)
        self._waiting.append(entry)
        with suppress(OSError):
            self.flush()
