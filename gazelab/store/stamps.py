"""Tell whether a file has been written, without reading it."""

from pathlib import Path

Stamp = tuple[int, int] | None


def file_stamp(path: Path) -> Stamp:
    """Its time and size, or None if it is not there."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size
