"""A correction to a reader's profile. It lies beside the journal, which never changes."""

import json
from dataclasses import replace
from pathlib import Path

from gazelab.domain.errors import file_error
from gazelab.domain.reader import Profile
from gazelab.formats.atomic import write_text

_FILE = "profile.json"


def corrected(profile: Profile, session_folder: Path) -> Profile:
    path = session_folder / _FILE
    if not path.exists():
        return profile
    try:
        return replace(profile, first_language=json.loads(path.read_bytes())["first_language"].strip())
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise file_error(path, "this correction is damaged. Delete it, and set the first language again.") from error


def write_first_language(session_folder: Path, language: str) -> None:
    write_text(session_folder / _FILE, json.dumps({"first_language": " ".join(language.split())}))
