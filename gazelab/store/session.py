"""A reader's session: what its journal says happened."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.events import Validation
from gazelab.domain.page import Page, Screen
from gazelab.store.attempt import AttemptFiles
from gazelab.store.journal import append_entries, read_entries

SESSIONS_FOLDER, JOURNAL_FILE = "sessions", "journal.jsonl"
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class Attempt:
    """One showing of an essay. It is a completed trial once it has a score."""

    files: AttemptFiles
    trial_index: int  # from 1, in the reader's order
    essay_id: str
    page_count: int
    validation: Validation | None
    reread: bool  # an earlier attempt had shown this essay
    onsets: tuple[tuple[int, float], ...] = ()  # (page, time_ms) each time that a page came up
    end_ms: float | None = None  # when the reading ended
    data_loss: float | None = None  # the share of the reading's samples with no gaze
    score: float | None = None
    justification: str = ""


@dataclass(frozen=True)
class Session:
    reader_id: str
    source: str  # the tracker: "eyelink", "simulated" or "mouse"
    order: tuple[str, ...]  # essay ids
    screen: Screen
    attempts: tuple[Attempt, ...] = ()

    @property
    def trials(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.score is not None]


def session_folder(study_folder: Path, reader_id: str) -> Path:
    """The id names a folder, so it must be a safe name on every system."""
    if not re.fullmatch(r"\w[\w-]{0,63}", reader_id) or _WINDOWS_DEVICES.fullmatch(reader_id):
        raise GazelabError(f"'{reader_id}' cannot be a reader id. Use up to 64 letters, digits, - and _, as in R01.")
    return study_folder / SESSIONS_FOLDER / reader_id


def read_sessions(study_folder: Path) -> list[Session]:
    journals = sorted((study_folder / SESSIONS_FOLDER).glob(f"*/{JOURNAL_FILE}"))
    return [session for journal in journals if (session := read_session(journal.parent))]


def read_session(folder: Path) -> Session | None:
    """The session in a folder, or None if none was begun there."""
    path = folder / JOURNAL_FILE
    session = None
    attempts: dict[int, Attempt] = {}
    for line, entry in read_entries(path) if path.exists() else ():
        try:
            if entry["kind"] == "session":
                session = Session(folder.name, entry["source"], tuple(entry["order"]), Screen(**entry["screen"]))
            else:
                attempts[entry["attempt"]] = _apply(entry, attempts, folder)
        except (KeyError, TypeError, ValueError) as error:
            raise file_error(path, "this entry is damaged. Restore the file from a backup.", line) from error
    return session and replace(session, attempts=tuple(attempts.values()))


def _attempt_files(folder: Path, number: int) -> AttemptFiles:
    return AttemptFiles(folder / f"attempt-{number:03d}")


def _apply(entry: dict[str, Any], attempts: dict[int, Attempt], folder: Path) -> Attempt:
    if entry["kind"] == "attempt":
        return Attempt(
            _attempt_files(folder, entry["attempt"]),
            int(entry["trial"]),
            entry["essay"],
            int(entry["pages"]),
            entry["validation"] and Validation(**entry["validation"]),
            reread=any(a.essay_id == entry["essay"] and a.onsets for a in attempts.values()),
        )
    attempt = attempts[entry["attempt"]]
    match entry["kind"]:
        case "page":
            return replace(attempt, onsets=(*attempt.onsets, (int(entry["page"]), float(entry["onset_ms"]))))
        case "read":
            return replace(attempt, end_ms=float(entry["end_ms"]), data_loss=float(entry["data_loss"]))
        case "saved":
            return replace(attempt, score=float(entry["score"]), justification=entry["justification"])
    raise ValueError(entry["kind"])


class SessionWriter:
    """Each method returns once what it says is on disk."""

    def __init__(self, folder: Path, attempts: int = 0) -> None:
        self._folder = folder
        self._attempt = attempts

    def _write(self, kind: str, **details: object) -> None:
        append_entries(self._folder / JOURNAL_FILE, [{"kind": kind, **details}])

    def begin_session(self, source: str, order: Sequence[str], screen: Screen) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._write("session", source=source, order=list(order), screen=asdict(screen))

    def begin_attempt(
        self, trial_index: int, essay_id: str, pages: Sequence[Page], validation: Validation
    ) -> AttemptFiles:
        self._attempt += 1
        files = _attempt_files(self._folder, self._attempt)
        for page in pages:
            files.write_page(page)
        details = {
            "trial": trial_index,
            "essay": essay_id,
            "pages": len(pages),
            "validation": asdict(validation),
        }
        self._write("attempt", attempt=self._attempt, **details)
        return files

    def page_shown(self, page: int, onset_ms: float) -> None:
        self._write("page", attempt=self._attempt, page=page, onset_ms=onset_ms)

    def reading_ended(self, end_ms: float, data_loss: float) -> None:
        self._write("read", attempt=self._attempt, end_ms=end_ms, data_loss=data_loss)

    def save_answer(self, score: float, justification: str) -> None:
        self._write("saved", attempt=self._attempt, score=score, justification=justification)
