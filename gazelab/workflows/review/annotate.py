"""Label stretches of a study's essays. Spans lie beside the data, so they can be made before or after recording."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from gazelab.domain.errors import GazelabError, counted, listing, require
from gazelab.domain.exports import SpanTable
from gazelab.domain.spans import HIGHLIGHT, Span
from gazelab.domain.study import Study
from gazelab.formats.spans import read_spans, span_table
from gazelab.results.sessions import recorded_sessions
from gazelab.results.spans import annotator_agreement, highlight_overlap
from gazelab.store.annotations import read_annotations, write_changes

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Change:
    """One step, which can be taken back."""

    added: tuple[Span, ...]
    removed: tuple[Span, ...]
    labels: tuple[str, ...]
    labels_before: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed) or self.labels != self.labels_before

    def apply(self, study: Study) -> None:
        write_changes(study, self.added, self.removed, None if self.labels == self.labels_before else self.labels)

    def undo(self, study: Study) -> None:
        Change(self.removed, self.added, self.labels_before, self.labels).apply(study)


def changed_spans(study: Study, add: Sequence[Span] = (), remove: Sequence[Span] = ()) -> Change:
    """A span that the study has already is not added again. A new label joins the list."""
    before = read_annotations(study)
    known, added, listed = set(before.spans) - set(remove), [], before
    for given in add:
        span = replace(given, label=listed.spelled(given.label), annotator=given.annotator.strip())
        _check_label(span.label)
        word_count = len(study.essay(span.essay_id).words)
        require(span.last_word <= word_count, f"Essay {span.essay_id} has only {word_count} words.")
        listed = replace(listed, labels=tuple(dict.fromkeys([*listed.labels, span.label])))
        if span not in known:
            known.add(span)
            added.append(span)
    return Change(tuple(added), tuple(remove), listed.labels, before.labels)


def changed_labels(study: Study, labels: Sequence[str]) -> Change:
    before = read_annotations(study)
    tidy = tuple({label.casefold(): before.spelled(label) for label in map(str.strip, labels) if label}.values())
    require(bool(tidy), "Give at least one label, such as error.")
    for label in tidy:
        _check_label(label)
    if dropped := [label for label in before.labels_in_use if label not in tidy]:
        raise GazelabError(f"These labels are in use, so they must stay in the list: {listing(dropped)}.")
    return Change((), (), tidy, before.labels)


def _check_label(label: str) -> None:
    require(label.casefold() != HIGHLIGHT, f"'{label}' stands for the readers' own highlights. Use another label.")


def imported_spans(study: Study, path: Path, annotator: str = "") -> Change:
    spans = read_spans(path, {essay.id: essay for essay in study.all_essays}, annotator)
    change = changed_spans(study, spans)
    if again := len(spans) - len(change.added):
        log.info("%s: left out %s that the study has already.", path.name, counted(again, "span"))
    if new := [label for label in change.labels if label not in change.labels_before]:
        log.info("%s: new labels: %s.", path.name, listing(new, 10))
    return change


def annotation_table(study: Study, table: SpanTable) -> pd.DataFrame:
    annotations = read_annotations(study)
    if table is SpanTable.AGREEMENT:
        return annotator_agreement(study, annotations)
    if table is SpanTable.HIGHLIGHTS:
        return highlight_overlap(study, annotations, recorded_sessions(study))
    texts = [span.text(study.essay(span.essay_id)) for span in annotations.spans]
    return span_table(annotations.spans).assign(TEXT=texts)


def table_to_save(study: Study, table: SpanTable) -> pd.DataFrame:
    rows = annotation_table(study, table)
    cause = "Agreement needs two annotators, with different names, who marked the same essay."
    require(table is not SpanTable.AGREEMENT or not rows.empty, cause)
    return rows
