"""Keep a result from being written over its own input, or over a study's files."""

from collections.abc import Iterable
from pathlib import Path

from gazelab.domain.errors import file_error
from gazelab.store.session import SESSIONS_FOLDER
from gazelab.store.study import ESSAYS_FILE, POOL_FILE, STUDY_FILE, is_study


def check_output(output: Path, inputs: Iterable[Path] = ()) -> None:
    if output.is_file() and any(path.is_file() and path.samefile(output) for path in inputs):
        raise file_error(output, "this is one of the inputs, and would be overwritten. Choose another name.")
    resolved = output.resolve()
    for part in (resolved, *resolved.parents):
        if part.name in (STUDY_FILE, ESSAYS_FILE, POOL_FILE, SESSIONS_FOLDER) and is_study(part.parent):
            raise file_error(
                output, "this is part of a study, and nothing else may be written there. Choose another name."
            )
