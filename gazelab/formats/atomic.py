"""Write a file or a folder whole, or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from gazelab.domain.errors import GazelabError, file_error


@contextmanager
def _beside(path: Path) -> Iterator[Path]:
    """A temporary name next to `path`. The folders made for it go again if the block fails."""
    new = list(takewhile(lambda folder: not folder.exists(), path.parents))
    if blocking := [folder for folder in path.parents[len(new) : len(new) + 1] if not folder.is_dir()]:
        raise file_error(path, f"cannot be written, because {blocking[0]} is a file and not a folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield path.with_name(f".partial-{secrets.token_hex(4)}{path.suffix}")
    except (GazelabError, KeyboardInterrupt):
        with suppress(OSError):
            for folder in new:
                folder.rmdir()
        raise


def _replace(source: Path, target: Path) -> None:
    """On Windows a virus scanner or a reader can hold either name for a moment."""
    for pause_s in (0.02, 0.1, 0.4):
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(pause_s)
        else:
            return
    source.replace(target)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same extension, which becomes `path` if the block succeeds."""
    if path.is_dir():
        raise file_error(path, "this is a folder. Give the name of a file to write.")
    with _beside(path) as partial:
        try:
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            _replace(partial, path)
        except PermissionError as error:
            raise file_error(path, "cannot be written. If it is open in another program, close it.") from error
        except OSError as error:
            if error.strerror and str(error.filename or partial) == str(partial):
                error.filename = str(path)  # the user knows nothing of the temporary name
            raise
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def check_folder(path: Path, replaces: str | None = None) -> None:
    """Refuse a place that `atomic_folder` would refuse, before any long work is done."""
    occupied = path.exists() and (not path.is_dir() or any(path.iterdir()))
    if occupied and not (replaces and (path / replaces).is_file()):
        raise file_error(path, "already exists. Choose a new or empty folder.")


@contextmanager
def atomic_folder(path: Path, replaces: str | None = None) -> Iterator[Path]:
    """Yield a temporary folder, which becomes `path` if the block succeeds.

    A folder with anything in it is refused, unless it holds the file named `replaces`, which marks it as an
    earlier output of the same kind. Then the new entries replace their namesakes, and other files stay.
    """
    path = path.absolute()
    check_folder(path, replaces)
    with _beside(path) as partial:
        partial.mkdir()
        try:
            yield partial
            if not path.exists():
                _replace(partial, path)
                return
            for entry in sorted(partial.iterdir(), key=lambda entry: entry.name == replaces):
                if (path / entry.name).is_dir():
                    (path / entry.name).rename(partial / f".old-{entry.name}")
                _replace(entry, path / entry.name)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
