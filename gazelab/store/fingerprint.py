"""Know a session again, on another computer or under another id."""

import hashlib

from gazelab.store.imports import read_notes
from gazelab.store.session import Session


def session_fingerprint(session: Session, by_id: bool = False) -> str:
    """From the session's first gaze, so it stays as the session goes on. It says nothing about the reader."""
    first = next((attempt for attempt in session.attempts if attempt.onsets), None)
    gaze = ""
    if first and session.imported and (notes := read_notes(first)):
        gaze = notes.digest
    elif first and first.files.event_log.is_file():
        gaze = first.files.event_log.read_bytes().partition(b"}")[0].hex()
    known_by = (gaze if gaze and not by_id else session.reader_id, session.order, first and first.onsets[0])
    return hashlib.sha256(repr(known_by).encode()).hexdigest()
