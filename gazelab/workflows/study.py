"""Make a study."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gazelab.analysis.selection import MAX_WORDS, select_essays
from gazelab.domain.errors import file_error
from gazelab.domain.essay import Essay, Prompt
from gazelab.domain.study import Study
from gazelab.formats.atomic import atomic_folder
from gazelab.formats.essays import infer_scale, of_prompts, read_essays, read_scales
from gazelab.store.study import save_study

log = logging.getLogger(__name__)


def new_study(
    folder: Path,
    essays: Path,
    *,
    prompts: Sequence[str] | None = None,
    select: int | None = None,
    scales: Path | None = None,
) -> Study:
    """Make a study from an essay file, with `select` essays a prompt chosen as in the paper, or all of them."""
    given = read_scales(scales) if scales else {}
    pool = of_prompts(read_essays(essays, scales=given), prompts, essays)
    ids = dict.fromkeys(essay.prompt_id for essay in pool)
    made = {id: Prompt(id, given.get(id) or infer_scale(pool, id, essays)) for id in ids}
    if select is None:
        chosen = [essay for essay in pool if essay.words]
    else:
        chosen = [essay for id in ids for essay in _select([e for e in pool if e.prompt_id == id], select)]
    if empty := [essay.id for essay in pool if not essay.words]:
        log.warning("%s: these essays are empty and will not be shown: %s.", essays, ", ".join(empty))
    if not chosen:
        raise file_error(essays, "none of its essays can be shown.")
    shown = set(chosen)
    study = Study(folder, made, tuple(chosen), tuple(essay for essay in pool if essay not in shown))
    with atomic_folder(folder) as partial:
        save_study(replace(study, folder=partial))
    return study


def _select(essays: list[Essay], count: int) -> list[Essay]:
    chosen = select_essays(essays, count)
    prompt_id = essays[0].prompt_id
    if len(chosen) < count:
        log.warning("Prompt %s has only %d essays under %d words.", prompt_id, len(chosen), MAX_WORDS)
    if uncovered := {e.score for e in essays if e.score is not None} - {e.score for e in chosen}:
        scores = ", ".join(f"{score:g}" for score in sorted(uncovered))
        log.warning("Prompt %s: no chosen essay has the score %s.", prompt_id, scores)
    return chosen
