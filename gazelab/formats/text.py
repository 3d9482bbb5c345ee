"""Read a text file, however it was encoded."""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from gazelab.domain.errors import file_error

log = logging.getLogger(__name__)

MAX_TEXT_BYTES = 1_000_000_000
MAX_LINE_BYTES = 10_000_000
MAX_LINES = 10_000_000
_BLOCK_BYTES = 1 << 20

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# cp1252 leaves five bytes undefined, and real files hold them; Windows reads those as Latin-1.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_ESCAPED_AS_WINDOWS = {0xDC00 + byte: _WINDOWS[byte] for byte in range(128, 256)}
# What Mac, Central European, Cyrillic and Greek text turn into: a capital or a sign within a word, or only accents.
_GARBLED = re.compile(r"[a-z][À-ÖØ-ÞŠŒŽŸ]|[^\W\d][\x80-\x9f¡-¬¯±³¶¸¹¼-¿ˆ‡][^\W\d]|[À-ÿ]{4,}")
_WORD_END = re.compile(r"[\s,;|]")


def require_file(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> None:
    if not path.exists():
        raise file_error(path, "there is no such file.")
    if not path.is_file():
        raise file_error(path, "expected a file, but this is not one.")
    if path.stat().st_size > max_bytes:
        raise file_error(path, f"larger than the limit of {max_bytes // 10**6:,} MB. Split it into parts.")


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that the start of a file calls for, if any."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    head = head[:400]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def decode(data: bytes) -> str:
    """UTF-8, Windows-1252, or a file pasted together from both."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        valid = data.decode("utf-8", "ignore")
        invalid_bytes = len(data) - len(valid.encode())
        accented = len(valid) - len(valid.encode("ascii", "ignore"))
        # Windows text can be valid UTF-8 by chance, but only rarely.
        if accented * 20 < invalid_bytes:
            return codecs.charmap_decode(data, "strict", _WINDOWS)[0]
        return data.decode("utf-8-sig", "surrogateescape").translate(_ESCAPED_AS_WINDOWS)


def _garbled_word(data: bytes, text: str) -> str:
    """One that shows that `decode` took another code page for Windows-1252. Real files have a few stray bytes."""
    if len(text) != len(data) or data.isascii():
        return ""
    signs = list(_GARBLED.finditer(text))
    if not signs or 4 * sum(len(sign[0]) for sign in signs) < len(text) - len(text.encode("ascii", "ignore")):
        return ""
    place = signs[0].start()
    return _WORD_END.split(text[max(0, place - 15) : place])[-1] + _WORD_END.split(text[place : place + 15])[0]


def _check_lines(path: Path) -> None:
    """Refuse what is beyond the limits, before any of it is held in memory."""
    lines = unbroken = 0
    with path.open("rb") as file:
        for block in iter(lambda: file.read(_BLOCK_BYTES), b""):
            breaks = [place for place in (block.find(b"\n"), block.find(b"\r")) if place >= 0]
            unbroken += min(breaks, default=len(block))
            if unbroken > MAX_LINE_BYTES:
                cause = f"longer than the limit of {MAX_LINE_BYTES // 10**6} MB a line. Is this the right file?"
                raise file_error(path, cause, lines + 1)
            if breaks:
                unbroken = len(block) - 1 - max(block.rfind(b"\n"), block.rfind(b"\r"))
                lines += max(block.count(b"\n"), block.count(b"\r"))
            if lines > MAX_LINES:
                raise file_error(path, f"more lines than the limit of {MAX_LINES:,}. Split it into parts.")


class TextBlocks:
    """A file's text, about a megabyte of whole lines at a time, with every line ending as "\\n"."""

    def __init__(self, path: Path, max_bytes: int = MAX_TEXT_BYTES) -> None:
        require_file(path, max_bytes)
        with path.open("rb") as file:
            head = file.read(400)
        self._path, self._wide = path, wide_encoding(head)
        self._warned = False
        if not self._wide and head.rstrip(b"\0").count(0) > 4:
            raise file_error(path, "this is not a text file.")
        _check_lines(path)

    def __iter__(self) -> Iterator[str]:
        line = 1
        for block in self._decoded():
            text = block.rstrip("\0\x1a").lstrip("\ufeff")
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise file_error(self._path, "there are zero bytes here: the file is damaged, or is not text.", line)
            line += text.count("\n")
            yield text

    def _decoded(self) -> Iterator[str]:
        with self._path.open("rb") as file:
            if not self._wide:
                while data := file.read(_BLOCK_BYTES) + file.readline():
                    text = decode(data)
                    if not self._warned and (word := _garbled_word(data, text)):
                        self._warned = True
                        cause = "its encoding had to be guessed, and it now has words such as"
                        log.warning("%s: %s %r. If that is wrong, save it as UTF-8.", self._path, cause, word)
                    yield text
                return
            with io.TextIOWrapper(file, self._wide, newline="\n") as wide:
                try:
                    while text := wide.read(_BLOCK_BYTES) + wide.readline():
                        yield text
                except UnicodeError as error:
                    raise file_error(self._path, "the text is damaged or cut short. Save it again.") from error


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    return "".join(TextBlocks(path, max_bytes))
