"""Fetch the word vectors that the paper used from Stanford's own release. Only a user's request calls this."""

import http.client
import logging
import shutil
import tempfile
import urllib.request
import zipfile
import zlib
from pathlib import Path
from typing import IO

import platformdirs

from gazelab.domain.errors import GazelabError
from gazelab.domain.progress import Progress, Step, silent
from gazelab.formats.atomic import atomic_file

log = logging.getLogger(__name__)

GLOVE_URL = "https://nlp.stanford.edu/data/glove.6B.zip"
GLOVE_FILE = "glove.6B.50d.txt"
_MEGABYTE = 10**6
_MAX_BYTES = 2000 * _MEGABYTE  # of the archive, and of the file in it
_TIMEOUT_S = 30


def download_glove(progress: Progress = silent, url: str = GLOVE_URL) -> Path:
    """The path of GloVe 6B in 50 dimensions, which is fetched once and then kept in the user's cache."""
    path = platformdirs.user_cache_path("gazelab", appauthor=False) / GLOVE_FILE
    if path.is_file():
        return path
    log.info("Downloading GloVe (Pennington, Socher and Manning 2014) from %s.", url)
    try:
        with atomic_file(path) as partial, tempfile.TemporaryFile(dir=path.parent) as download:
            _fetch(url, download, progress)
            with zipfile.ZipFile(download) as archive, partial.open("wb") as file:
                _check_size(archive.getinfo(GLOVE_FILE).file_size)
                shutil.copyfileobj(archive.open(GLOVE_FILE), file)
    except (OSError, http.client.HTTPException, zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise GazelabError(
            f"Could not download the word vectors from {url} ({error}). "
            f"Try again, or fetch that file yourself, unpack it, and give {GLOVE_FILE} as --embeddings."
        ) from error
    return path


def _fetch(url: str, file: IO[bytes], progress: Progress) -> None:
    with urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response:
        total = response.length or 0
        while block := response.read(_MEGABYTE):
            file.write(block)
            _check_size(file.tell())
            progress(Step("Downloading word vectors, MB", file.tell() // _MEGABYTE, total // _MEGABYTE))
        if file.tell() < total:
            raise OSError("the connection broke")


def _check_size(size: int) -> None:
    if size > _MAX_BYTES:
        raise OSError("it is far larger than Stanford's release")
