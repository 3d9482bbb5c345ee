"""Label stretches of the essays, and see how annotators agree with each other and with readers' highlights."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QIcon, QKeySequence, QPixmap, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSplitter, QStackedLayout, QTabWidget, QWidget

from gazelab.domain.errors import counted
from gazelab.domain.essay import Essay
from gazelab.domain.exports import SpanTable
from gazelab.domain.spans import Annotations, Span
from gazelab.domain.study import Study
from gazelab.results.spans import study_annotations
from gazelab.workflows.export.files import save_table
from gazelab.workflows.review.annotate import (
    Change,
    annotation_table,
    changed_labels,
    changed_spans,
    imported_spans,
    table_to_save,
)
from gazelab_ui.review.annotated_text import AnnotatedText, label_colour
from gazelab_ui.review.heatmap_choices import combo
from gazelab_ui.shell import controls, file_dialogs
from gazelab_ui.shell.controls import STRETCH, EmptyState, button, column, hint, lay_out, named, row
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.workspace import Workspace

_KEYS = "Drag over words, or use the arrow keys with Shift. Then press a label's number. Delete removes a span."
_ABOUT = {
    SpanTable.AGREEMENT: "Word by word, over the essays in which both marked something. Kappa allows for chance.",
    SpanTable.HIGHLIGHTS: "The share of each label's words that readers highlighted, beside that of all other words.",
}
_HEADERS = {
    "annotator_1": "First",
    "annotator_2": "Second",
    "f1": "F1",
    "spans_1": "First's spans",
    "spans_2": "Second's spans",
}


class AnnotationPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._annotations = workspace, Annotations()
        self._essays: tuple[Essay, ...] = ()
        self._listed: list[Span] = []
        self.essay, self.text = combo("Essay (Ctrl+Up, Ctrl+Down)"), AnnotatedText()
        self.annotator = named(QLineEdit(placeholderText="Your initials"), "Annotator")
        self.annotator.setMaximumWidth(140)
        self.only_mine = QCheckBox("Hide other people's spans")
        self.label, self.spans = combo("Label"), FrameView("This essay has no spans yet.")
        self.tables = {
            SpanTable.AGREEMENT: FrameView("This needs two annotators, with different initials, on the same essay."),
            SpanTable.HIGHLIGHTS: FrameView("This needs an annotated essay in which a reader highlighted words."),
        }
        self.side = QTabWidget(documentMode=True)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(EmptyState("No essays yet", "Choose the study's essays first. This page then fills in."))
        self._stack.addWidget(self._content())

        self.essay.currentIndexChanged.connect(self._show_essay)
        self.annotator.textChanged.connect(self._show_essay)
        self.only_mine.toggled.connect(self._show_essay)
        self.side.currentChanged.connect(self._compare)
        self.text.number_pressed.connect(lambda number: self._add(number - 1))
        self.text.delete_pressed.connect(self._remove_under_choice)
        self.spans.row_chosen.connect(
            lambda at: self.text.choose(self._listed[at].first_word, self._listed[at].last_word)
        )
        for keys, step in (("Ctrl+Up", -1), ("Ctrl+Down", 1)):
            QShortcut(QKeySequence(keys), self, partial(self._step, step))
        workspace.watch(self, self._refresh)

    def _content(self) -> QWidget:
        def page(view: QWidget, *below: QWidget) -> QWidget:
            made = QWidget()
            made.setLayout(column(view, row(*below, grow=below[0] if len(below) == 1 else None), grow=view))
            return made

        actions = button("Note…", self._ask_note), button("Remove", self._remove_listed)
        self.side.addTab(page(self.spans, *actions), "Spans")
        for table, view in self.tables.items():
            self.side.addTab(page(view, hint(_ABOUT[table])), table.title())
        marking = row(
            self.label,
            controls.primary_button("Add span", lambda: self._add(self.label.currentIndex())),
            button("Edit labels…", self._ask_labels),
        )
        left, content, split = QWidget(), QWidget(), QSplitter(childrenCollapsible=False)
        left.setLayout(column(self.text, marking, hint(_KEYS), grow=self.text))
        split.addWidget(left)
        split.addWidget(self.side)
        split.setSizes([1400, 1000])
        files = button("Import spans…", self._import), button("Save table…", self._save)
        lay_out(content, row(self.essay, self.annotator, self.only_mine, STRETCH, *files), split, grow=split)
        return content

    def _refresh(self) -> None:
        study = self._workspace.study
        self._essays = study.essays if study else ()
        self._stack.setCurrentIndex(int(bool(self._essays)))
        if not (study and self._essays):
            return
        self._annotations = study_annotations(study)
        with QSignalBlocker(self.essay):
            essay, label = self.essay.currentData(), self.label.currentIndex()
            self.essay.clear()
            for own in self._essays:
                self.essay.addItem(
                    f"Essay {own.id} · {counted(len(self._annotations.of_essay(own.id)), 'span')}", own.id
                )
            self.essay.setCurrentIndex(max(0, self.essay.findData(essay)))
        self.label.clear()
        for place, name in enumerate(self._annotations.labels):
            swatch = QPixmap(12, 12)
            swatch.fill(label_colour(place))
            self.label.addItem(QIcon(swatch), f"{place + 1}  {name}" if place < 9 else name)
        self.label.setCurrentIndex(min(max(0, label), self.label.count() - 1))
        self._show_essay()
        self._compare()

    @property
    def _essay(self) -> Essay:
        return self._essays[self.essay.currentIndex()]

    @property
    def _who(self) -> str:
        return self.annotator.text().strip()

    def _step(self, step: int) -> None:
        if self._essays:
            self.essay.setCurrentIndex((self.essay.currentIndex() + step) % len(self._essays))

    def _show_essay(self) -> None:
        essay, spans = self._essay, self._annotations.of_essay(self._essay.id)
        self._listed = [span for span in spans if span.annotator == self._who or not self.only_mine.isChecked()]
        self.text.show_essay(essay)
        self.text.tint(self._listed, self._annotations.labels)
        rows = [(span.label, span.annotator, span.note, span.text(essay)) for span in self._listed]
        self.spans.show_frame(pd.DataFrame(rows, columns=["Label", "By", "Note", "Words"]))

    @property
    def _table(self) -> SpanTable:
        return [SpanTable.SPANS, *self.tables][self.side.currentIndex()]

    def _compare(self) -> None:
        if (study := self._workspace.study) and self._table in self.tables:
            with self._workspace.reporting():
                table = annotation_table(study, self._table)
                table = table.rename(columns=lambda name: _HEADERS.get(name, name.replace("_", " ").capitalize()))
                self.tables[self._table].show_frame(table, dict.fromkeys(table.select_dtypes(float), ".2f"))

    def _change(self, title: str, plan: Callable[[Study], Change]) -> None:
        def then_show(step: Callable[[Study], None], study: Study) -> None:
            step(self._workspace.study or study)
            self._workspace.annotated.emit()
            self._refresh()

        if study := self._workspace.study:
            with self._workspace.reporting():
                if change := plan(study):
                    self._workspace.perform(
                        title, *(partial(then_show, step, study) for step in (change.apply, change.undo))
                    )

    def _add(self, label: int) -> None:
        if label < len(self._annotations.labels):
            self.label.setCurrentIndex(label)
            span = Span(self._essay.id, *self.text.chosen, self._annotations.labels[label], self._who)
            self._change(f"Label words as {span.label}", partial(changed_spans, add=[span]))
            self.text.setFocus()

    def _remove_under_choice(self) -> None:
        """The shortest of the user's own spans there, so that one press never takes a long span with a short one."""
        first, last = self.text.chosen
        there = [s for s in self._listed if s.annotator == self._who and s.first_word <= last and first <= s.last_word]
        if there:
            exact = [span for span in there if (span.first_word, span.last_word) == (first, last)]
            span = min(exact or there, key=lambda own: len(own.word_ids))
            self._change(f"Remove a span ({span.label})", partial(changed_spans, remove=[span]))

    def _remove_listed(self) -> None:
        spans = [self._listed[at] for at in self.spans.selected_rows]
        self._change(f"Remove {counted(len(spans), 'span')}", partial(changed_spans, remove=spans))

    def _ask_note(self) -> None:
        def keep(note: str) -> None:
            self._change("Change a note", partial(changed_spans, add=[replace(span, note=note.strip())], remove=[span]))

        if (at := self.spans.current_row) is not None:
            span = self._listed[at]
            controls.ask_text(self, "Note", "A note on this span:", "Save", keep, span.note)

    def _ask_labels(self) -> None:
        def keep(text: str) -> None:
            self._change("Change the labels", partial(changed_labels, labels=text.split(",")))

        question = "The study's labels, with commas between them:"
        controls.ask_text(self, "Labels", question, "Save", keep, ", ".join(self._annotations.labels))

    def _import(self) -> None:
        if path := file_dialogs.choose_file(self, "Choose a table of ESSAY_ID, FIRST_IA_ID, LAST_IA_ID and LABEL"):
            self._change("Import spans", partial(imported_spans, path=path, annotator=self._who))

    def _save(self) -> None:
        study, name = self._workspace.study, f"{self._table}.tsv"
        if study and (path := file_dialogs.choose_output(self, "Save the table", name, file_dialogs.TABLES)):
            with self._workspace.reporting():
                save_table(table_to_save(study, self._table), path)
                self._workspace.noticed.emit(f"Saved {path}.")
