"""The columns of an essay file that only an evaluation reads: two raters' own scores, and subgroups."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from gazelab.domain.columns import NO_COLUMN, SCORE, Column, ColumnMapping
from gazelab.domain.errors import require
from gazelab.formats.essay_columns import guess_columns, headers_for, own_header
from gazelab.formats.essays import essay_ids, essay_tables
from gazelab.formats.scores import marks_of, read_scores
from gazelab.formats.tables.reader import Table, header_key

_RATER_NAMES = ("rater{}_domain1", "rater{}", "rater{}_score", "score{}", "sc{}", "human{}", "marker{}", "grader{}")
_SUBGROUP_NAMES = (
    *("subgroup", "group", "gender", "sex", "L1", "first_language", "native_language", "ethnicity", "race"),
    *("race_ethnicity", "ell_status", "economically_disadvantaged", "student_disability_status"),
)
NOT_GIVEN = "(not given)"


@dataclass(frozen=True, eq=False)
class EssayDetails:
    """Both tables are indexed by essay id, and have no columns if the file has none."""

    ratings: pd.DataFrame = field(default_factory=pd.DataFrame)  # two raters; NaN where one gave no score
    subgroups: pd.DataFrame = field(default_factory=pd.DataFrame)


def read_details(
    path: Path,
    mapping: ColumnMapping,
    targets: Sequence[str],
    raters: Sequence[str] = (),
    subgroups: Sequence[str] = (),
) -> dict[str, EssayDetails]:
    """By target. Columns that are named must be there. Otherwise they are looked for under their usual names."""
    require(len(set(raters)) in (0, 2), "Name two different columns with --raters, such as rater1,rater2.")
    group_columns = [Column(name, required=bool(subgroups)) for name in dict.fromkeys(subgroups or _SUBGROUP_NAMES)]
    mapping = replace(mapping, score=NO_COLUMN)  # a trait's scores can be in another file
    table = next(essay_tables(path, mapping, warn=False))
    ids = essay_ids(table, guess_columns(table, mapping).mapping)
    grouped = _headers(table, group_columns)
    groups = {name: [cell or NOT_GIVEN for cell in table.text(header)] for name, header in grouped.items()}
    details = {}
    for target in targets:
        rated = _headers(table, [Column(name) for name in dict.fromkeys(raters)] or _usual_raters(target))
        marks = marks_of(table, *rated.values())
        ratings = {name: read_scores(table, header, marks) for name, header in rated.items() if len(rated) == 2}
        details[target] = EssayDetails(pd.DataFrame(ratings, ids), pd.DataFrame(groups, ids))
    return details


def _headers(table: Table, columns: Sequence[Column]) -> dict[str, str]:
    """The table's own header for each column that it has, or must have."""
    found = {c.name: [own_header(table, c.name)] if c.required else headers_for(table.cells, c) for c in columns}
    return {name: headers[0] for name, headers in found.items() if headers}


def _usual_raters(target: str) -> list[Column]:
    """A trait's raters go by its name, as ASAP's `rater1_domain2` does by `domain2_score`."""
    names: Sequence[str] = _RATER_NAMES
    if target and header_key(target) not in map(header_key, (SCORE.name, *SCORE.synonyms)):
        trait = header_key(target).removesuffix("score")
        own = (f"rater{{}}_{trait}", f"{trait}_rater{{}}")
        names = (*own, *_RATER_NAMES) if trait in ("overall", "holistic") else own
    return [Column(names[0].format(n), tuple(name.format(n) for name in names[1:]), required=False) for n in (1, 2)]
