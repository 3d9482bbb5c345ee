"""Keep `-o` off a command's own input and off a study's files."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path

from gazelab.domain.errors import file_error


def guarded(command: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(command)
    def run(**arguments: object) -> object:
        if isinstance(output := arguments.get("output"), Path):
            given = [value if isinstance(value, list) else [value] for value in arguments.values()]
            paths = [path for values in given for path in values if isinstance(path, Path)]
            _check_output(output, (path for path in paths if path is not output))
        return command(**arguments)

    return run


def _check_output(output: Path, inputs: Iterable[Path]) -> None:
    if not output.is_file():
        return
    from gazelab.store.session import SESSIONS_FOLDER
    from gazelab.store.study import ESSAYS_FILE, POOL_FILE, STUDY_FILE, is_study

    if any(path.is_file() and path.samefile(output) for path in inputs):
        raise file_error(output, "this is an input of the command, and would be overwritten. Choose another name.")
    resolved = output.resolve()
    for part in (resolved, *resolved.parents):
        if part.name in (STUDY_FILE, ESSAYS_FILE, POOL_FILE, SESSIONS_FOLDER) and is_study(part.parent):
            raise file_error(output, "this is part of a study, and would be overwritten. Choose another name.")
