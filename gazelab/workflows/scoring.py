"""Train a scorer, and apply it."""

import logging
from pathlib import Path

import pandas as pd

from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.progress import Progress, silent
from gazelab.formats.atomic import check_folder
from gazelab.scoring.catalogue import kind_named
from gazelab.scoring.model import MODEL_FILE, Model
from gazelab.workflows.corpus import CorpusFiles, load_corpus, load_essays

log = logging.getLogger(__name__)


def train(
    files: CorpusFiles, folder: Path, *, model: str | None = None, seed: int = 0, progress: Progress = silent
) -> None:
    """Train one model for every chosen prompt, and save it in a folder."""
    name = kind_named(model or "self-attention").name
    check_folder(folder, replaces=MODEL_FILE)
    trained = Model.fit(name, load_corpus(files).with_own_dev(seed), seed, progress)
    trained.save(folder)
    for note in trained.scorer.notes():
        log.info(note)


def score(folder: Path, essays: Path) -> pd.DataFrame:
    """The model's score for each essay of a file or a study."""
    model, loaded = Model.load(folder), load_essays(essays)
    for note in model.scorer.notes():
        log.info(note)
    try:
        return model.score(loaded)
    except GazelabError as error:
        raise file_error(essays, str(error)) from error
