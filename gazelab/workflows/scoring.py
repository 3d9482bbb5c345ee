"""Train a scorer, and apply it."""

import hashlib
import logging
import os
import shutil
from pathlib import Path

import pandas as pd
import platformdirs

from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.progress import Progress, silent
from gazelab.formats.atomic import check_folder
from gazelab.scoring.catalogue import kind_named
from gazelab.scoring.model import MODEL_FILE, Model
from gazelab.workflows.corpus import CorpusFiles, load_corpus, load_essays

log = logging.getLogger(__name__)


def train(
    files: CorpusFiles,
    folder: Path,
    *,
    model: str | None = None,
    seed: int = 0,
    resume: bool = False,
    progress: Progress = silent,
) -> None:
    """Train one model for every chosen prompt, and save it in a folder."""
    kind = kind_named(model or "self-attention")
    check_folder(folder, replaces=MODEL_FILE)
    corpus = load_corpus(files, sources=kind.learns_across_prompts)
    data = corpus.with_own_dev(seed) if kind.needs_dev else corpus.whole()
    checkpoints = _checkpoints(folder)
    if not resume:
        shutil.rmtree(checkpoints, ignore_errors=True)
    trained = Model.fit(kind.name, data, seed, progress, kind.make(checkpoints))
    trained.save(folder)
    shutil.rmtree(checkpoints, ignore_errors=True)
    for note in trained.scorer.notes():
        log.info(note)


def can_resume(folder: Path) -> bool:
    """Whether training into this folder was stopped part of the way."""
    return _checkpoints(folder).is_dir()


def _checkpoints(folder: Path) -> Path:
    """Kept in the cache, so that a stopped training leaves no half-made model behind."""
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:20]
    return platformdirs.user_cache_path("gazelab", appauthor=False) / "checkpoints" / name


def score(folder: Path, essays: Path) -> pd.DataFrame:
    """The model's score for each essay of a file or a study."""
    model, loaded = Model.load(folder), load_essays(essays)
    for note in model.scorer.notes():
        log.info(note)
    try:
        return model.score(loaded)
    except GazelabError as error:
        raise file_error(essays, str(error)) from error
