"""A reader's session: what its journal says happened."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from gazelab.domain.conditions import Conditions
from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.essay import Scale
from gazelab.domain.events import TargetError, Validation
from gazelab.domain.page import Screen
from gazelab.domain.reader import Profile
from gazelab.domain.settings import DisplaySettings, TrackerSettings
from gazelab.store.attempt import AttemptFiles, size_of
from gazelab.store.journal import entries_in, journal_bytes
from gazelab.store.profile import corrected
from gazelab.store.stamps import Stamp, file_stamp

SESSIONS_FOLDER, JOURNAL_FILE, LOCKS_FOLDER = "sessions", "journal.jsonl", ".locks"
NO_PAGE = 0  # in `Attempt.onsets`: the text was hidden, for a pause or a new calibration
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class Attempt:
    """One try at an essay, from calibration on."""

    files: AttemptFiles
    number: int  # from 1, in the session
    trial_index: int  # from 1, in the reader's order; 0 for practice
    essay_id: str  # empty for the built-in practice text
    page_count: int
    screen: Screen
    reread: bool  # an earlier attempt had shown this essay
    validation: Validation | None = None  # the one in force when the text came up
    override_reason: str = ""  # why the operator went on after a failed validation or drift check
    drift_deg: float | None = None  # the drift check's error, at the first word
    seen: bool = False  # the text may have been on the screen
    onsets: tuple[tuple[int, float], ...] = ()  # (page, time_ms) each time that a page, or NO_PAGE, came up
    end_ms: float | None = None  # when the reading ended
    data_loss: float | None = None  # the share of the reading with no gaze
    link_gap: bool = False  # some of the link's data never arrived
    completed: bool = False
    score: float | None = None  # an imported trial can be completed without one
    justification: str = ""
    skipped: bool = False  # by the operator
    edf_names: tuple[str, ...] = ()  # on the tracker's host: one, and another after each reconnection
    sizes: tuple[tuple[str, int], ...] = ()  # (file name, bytes) when it was completed

    @property
    def practice(self) -> bool:
        return self.trial_index == 0

    @property
    def edf_paths(self) -> list[Path]:
        """Those that have been fetched and checked."""
        return [path for name in self.edf_names if (path := self.files.edf(name)).is_file()]

    @property
    def cut_short(self) -> list[Path]:
        """The files that have gone or shrunk since it was completed, as after a copy that was broken off."""
        return [path for name, size in self.sizes if size_of(path := self.files.folder / name) < size]


@dataclass(frozen=True)
class Session:
    reader_id: str
    source: str  # the tracker: "eyelink", "simulated" or "mouse"; or "imported"
    order: tuple[str, ...]  # essay ids
    screen: Screen
    profile: Profile = field(default_factory=Profile)
    conditions: Conditions = field(default_factory=Conditions)
    attempts: tuple[Attempt, ...] = ()  # all of them: practice, interrupted, skipped and repeated too

    @property
    def imported(self) -> bool:
        """Only a session that was recorded here has an order of essays planned for it."""
        return not self.order

    @property
    def trials(self) -> list[Attempt]:
        """The completed trials, in order. Where the operator had one repeated, the last completed attempt counts."""
        last = {a.trial_index: a for a in self.attempts if a.completed and not a.practice}
        return [last[index] for index in sorted(last)]

    @property
    def tally(self) -> str:
        """How far it has come, such as "3 of 48"."""
        return str(len(self.trials)) if self.imported else f"{len(self.trials)} of {len(self.order)}"

    @property
    def remaining(self) -> list[int]:
        """The trials that are neither completed nor skipped."""
        done = {attempt.trial_index for attempt in self.attempts if attempt.completed or attempt.skipped}
        return [index for index in range(1, len(self.order) + 1) if index not in done]


def session_folder(study_folder: Path, reader_id: str) -> Path:
    """The id names a folder, so it must be a safe name on every system."""
    if not re.fullmatch(r"\w[\w-]{0,63}", reader_id) or _WINDOWS_DEVICES.fullmatch(reader_id):
        raise GazelabError(f"'{reader_id}' cannot be a reader id. Use up to 64 letters, digits, - and _, as in R01.")
    return study_folder / SESSIONS_FOLDER / reader_id


@contextmanager
def session_lock(study_folder: Path, reader_id: str) -> Iterator[Path]:
    """Yield the session's folder, which nobody else may change meanwhile. A crash frees the lock."""
    from filelock import FileLock, Timeout  # slow to import, and reading a study never needs it

    folder = session_folder(study_folder, reader_id)
    path = study_folder / LOCKS_FOLDER / f"{reader_id.casefold()}.lock"
    path.parent.mkdir(exist_ok=True)
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        message = f"Reader {reader_id}'s session is open in another gazelab. Stop it there, then try again."
        raise GazelabError(message) from None
    try:
        yield folder
    finally:
        lock.release()


def read_sessions(study_folder: Path) -> list[Session]:
    journals = sorted((study_folder / SESSIONS_FOLDER).glob(f"*/{JOURNAL_FILE}"))
    return [session for journal in journals if (session := read_session(journal.parent))]


def sessions_stamp(study_folder: Path) -> dict[Path, Stamp]:
    """Differs once a session, a trial, an edit or a profile has been added, changed or taken away."""
    return {path: file_stamp(path) for path in (study_folder / SESSIONS_FOLDER).glob("*/*")}


def read_session(folder: Path) -> Session | None:
    """The session in a folder, or None if none was begun there."""
    path = folder / JOURNAL_FILE
    session = _replayed(path, journal_bytes(path)) if path.exists() else None
    return session and replace(session, profile=corrected(session.profile, folder))


@lru_cache(maxsize=128)
def _replayed(path: Path, journal: bytes) -> Session | None:
    """Every page of the window asks for the sessions. They are remembered by content, so none is ever out of date."""
    session = None
    for line, entry in entries_in(journal, path):
        try:
            session = with_entry(session, entry, path.parent)
        except (LookupError, TypeError, ValueError, OverflowError, GazelabError) as error:
            raise file_error(path, "this entry is damaged. Restore the file from a backup.", line) from error
    return session


def with_entry(session: Session | None, entry: dict[str, Any], folder: Path) -> Session:
    """The session after one more line of its journal."""
    if session is None:
        return _begun(entry, folder)
    if entry["kind"] == "attempt":
        return replace(session, attempts=(*session.attempts, _next_attempt(session, entry, folder)))
    *earlier, current = session.attempts
    if entry["attempt"] != current.number:
        raise ValueError(entry["attempt"])
    return replace(session, attempts=(*earlier, _changed(current, entry)))


def _begun(entry: dict[str, Any], folder: Path) -> Session:
    profile, under = entry["profile"], entry["conditions"]
    return Session(
        folder.name,
        str(entry["source"]),
        tuple(map(str, entry["order"])),
        Screen(**entry["screen"]),
        Profile(**{**profile, "fields": tuple((name, value) for name, value in profile["fields"])}),
        Conditions(
            DisplaySettings(**under["display"]),
            TrackerSettings(**under["tracker"]),
            tuple((id, digest) for id, digest in under["texts"]),
            tuple((id, Scale(**scale)) for id, scale in under["scales"]),
        ),
    )


def _next_attempt(session: Session, entry: dict[str, Any], folder: Path) -> Attempt:
    number, trial_index = int(entry["attempt"]), int(entry["trial"])
    earlier = [attempt for attempt in session.attempts if attempt.trial_index == trial_index]
    return Attempt(
        AttemptFiles.numbered(folder, number),
        number,
        trial_index,
        str(entry["essay"]),
        int(entry["pages"]),
        Screen(**entry["screen"]),
        reread=any(attempt.seen for attempt in earlier),
    )


def _number(saved: Any) -> float | None:
    return None if saved is None else float(saved)


def _validation(saved: dict[str, Any] | None) -> Validation | None:
    if saved is None:
        return None
    return Validation(**{**saved, "targets": tuple(TargetError(**target) for target in saved["targets"])})


def _changed(attempt: Attempt, entry: dict[str, Any]) -> Attempt:
    match entry["kind"]:
        case "edf":
            if not re.fullmatch(r"[A-Z0-9_]{1,8}", entry["name"]):
                raise ValueError(entry["name"])
            return replace(attempt, edf_names=(*attempt.edf_names, entry["name"]))
        case "validation":
            return attempt if attempt.seen else replace(attempt, validation=_validation(entry["result"]))
        case "drift":
            error_deg = _number(entry["error_deg"])
            return attempt if attempt.seen else replace(attempt, drift_deg=error_deg)
        case "override":
            return replace(attempt, override_reason="; ".join(filter(None, (attempt.override_reason, entry["reason"]))))
        case "seen":
            return replace(attempt, seen=True)
        case "page":
            return replace(attempt, onsets=(*attempt.onsets, (int(entry["page"]), float(entry["onset_ms"]))))
        case "gap":
            return replace(attempt, link_gap=True)
        case "read":
            return replace(attempt, end_ms=float(entry["end_ms"]), data_loss=_number(entry["data_loss"]))
        case "saved":
            score, justification = _number(entry["score"]), str(entry["justification"])
            sizes = tuple((Path(name).name, int(size)) for name, size in dict(entry.get("sizes", {})).items())
            return replace(attempt, completed=True, score=score, justification=justification, sizes=sizes)
        case "skipped":
            return replace(attempt, skipped=True)
        case "note":
            return attempt
    raise ValueError(entry["kind"])
