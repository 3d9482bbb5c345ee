"""study.toml and the essay tables beside it."""

import dataclasses
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import tomli_w

from gazelab.domain.errors import GazelabError, file_error
from gazelab.domain.essay import Essay, Prompt, Scale
from gazelab.domain.settings import Settings
from gazelab.domain.study import Study
from gazelab.formats.atomic import write_text
from gazelab.formats.essays import ColumnMapping, essays_of
from gazelab.formats.table_writer import write_table
from gazelab.formats.tables import Column, read_table
from gazelab.formats.text import read_text

FORMAT_VERSION = 1
STUDY_FILE, ESSAYS_FILE, POOL_FILE = "study.toml", "essays.tsv", "pool.tsv"
_DISPLAYED = Column("displayed_text", required=False)

T = TypeVar("T")


def is_study(path: Path) -> bool:
    return (path / STUDY_FILE).is_file()


def open_study(folder: Path) -> Study:
    path = folder / STUDY_FILE
    if not is_study(folder):
        raise file_error(folder, f"this is not a study: it has no {STUDY_FILE}.")
    text = read_text(path)
    try:
        saved = tomllib.loads(text)
        _check_version(saved.pop("format_version", None))
        note = str(saved.pop("note", ""))
        practice = str(saved.pop("practice_essay", ""))
        prompts = {id: _prompt(id, table) for id, table in _table(saved.pop("prompts", {}), "prompts").items()}
        settings = _settings(saved)
    except (tomllib.TOMLDecodeError, GazelabError) as error:
        raise file_error(path, str(error)) from error
    pool = _read_essays(folder / POOL_FILE, prompts) if (folder / POOL_FILE).exists() else ()
    return Study(folder, prompts, _read_essays(folder / ESSAYS_FILE, prompts), pool, settings, note, practice)


def save_study(study: Study) -> None:
    _write_essays(study.essays, study.folder / ESSAYS_FILE)
    _write_essays(study.pool, study.folder / POOL_FILE)
    prompts = {
        id: {**dataclasses.asdict(p.scale), "question": p.question, "rubric": p.rubric, "article": p.article}
        for id, p in study.prompts.items()
    }
    saved = {
        "format_version": FORMAT_VERSION,
        "note": study.note,
        "practice_essay": study.practice_id,
        **dataclasses.asdict(study.settings),
    }
    write_text(study.folder / STUDY_FILE, tomli_w.dumps({**saved, "prompts": prompts}, multiline_strings=True))


def _check_version(version: object) -> None:
    if not isinstance(version, int):
        raise GazelabError(f"it must start with format_version = {FORMAT_VERSION}.")
    if version > FORMAT_VERSION:
        raise GazelabError(
            f"the study has format version {version}, and this gazelab reads up to {FORMAT_VERSION}. Update gazelab."
        )


def _table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise GazelabError(f"{name} must be a table, headed [{name}].")
    return value


def _build(kind: type[T], value: object, name: str, **given: object) -> T:
    """A dataclass from a TOML table, refusing unknown keys and values of the wrong type."""
    table = _table(value, name)
    fields = {f.name: f for f in dataclasses.fields(kind) if f.name not in given}  # type: ignore[arg-type]
    for key, own in table.items():
        if key not in fields:
            raise GazelabError(f"[{name}] has no setting {key}. Its settings are {', '.join(fields)}.")
        expected = fields[key].type
        if type(own) is not expected and not (expected is float and type(own) is int):
            raise GazelabError(f"[{name}] {key} must be of type {getattr(expected, '__name__', '')}, not {own!r}.")
    for key, field in fields.items():
        if key not in table and field.default is dataclasses.MISSING:
            raise GazelabError(f"[{name}] needs {key}.")
    try:
        return kind(**table, **given)
    except GazelabError as error:
        raise GazelabError(f"[{name}] {error}") from error


def _prompt(id: str, value: object) -> Prompt:
    name = f"prompts.{id}"
    texts = _table(value, name)
    scale = {key: texts.pop(key) for key in ("minimum", "maximum", "step") if key in texts}
    return _build(Prompt, texts, name, id=id, scale=_build(Scale, scale, name))


def _settings(saved: dict[str, Any]) -> Settings:
    sections = vars(Settings())
    if unknown := saved.keys() - sections.keys():
        raise GazelabError(f"there is no section {min(unknown)}. The sections are {', '.join(sections)}, prompts.")
    return Settings(**{name: _build(type(own), saved.get(name, {}), name) for name, own in sections.items()})


def _read_essays(path: Path, prompts: Mapping[str, Prompt]) -> tuple[Essay, ...]:
    table = read_table(path, [*ColumnMapping().columns(), _DISPLAYED])
    if not len(table):
        return ()
    essays = essays_of(table, scales={id: prompt.scale for id, prompt in prompts.items()})
    for row, essay in enumerate(essays):
        if essay.prompt_id not in prompts:
            raise table.error(row, f"{STUDY_FILE} has no prompt {essay.prompt_id}.")
    displayed = table.text(_DISPLAYED.name) if _DISPLAYED.name in table else [""] * len(table)
    return tuple(dataclasses.replace(e, edited_text=text) for e, text in zip(essays, displayed, strict=True))


def _write_essays(essays: Sequence[Essay], path: Path) -> None:
    table = {
        "essay_id": [essay.id for essay in essays],
        "essay_set": [essay.prompt_id for essay in essays],
        "essay": [essay.text for essay in essays],
        _DISPLAYED.name: [essay.edited_text for essay in essays],
        "domain1_score": np.array([essay.score for essay in essays], float),
    }
    write_table(pd.DataFrame(table), path, missing="")
