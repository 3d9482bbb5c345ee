"""Look at a file of essays, say which column is which, and import it."""

import logging
from collections import Counter
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QListWidget, QListWidgetItem, QSpinBox, QWidget

from gazelab.analysis.selection import ESSAYS_PER_PROMPT, MAX_WORDS
from gazelab.domain.errors import GazelabError, listing
from gazelab.domain.essay import Essay
from gazelab.domain.progress import Progress
from gazelab.domain.study import Study
from gazelab.formats.essay_folder import read_essay_folder
from gazelab.formats.essays import ColumnMapping
from gazelab.formats.tables import Table
from gazelab.workflows.essay_import import guess_mapping, mapped_essays, preview_table
from gazelab.workflows.study import add_essays
from gazelab_ui.shell import controls
from gazelab_ui.shell.controls import Banner, card, column, dialog_buttons, form, heading, label, lay_out, named, row
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.workspace import Workspace

log = logging.getLogger(__name__)

_KINDS = "Tables (*.tsv *.csv *.xlsx *.txt *.parquet);;All files (*)"
_PREVIEW_ROWS, _MAX_PROMPTS = 200, 500
# For each field of ColumnMapping: its label, and what having no such column means.
_ROLES = {
    "text": ("Essay text", "Choose a column"),
    "id": ("Essay id", "None: number them"),
    "prompt": ("Prompt", "None: one prompt"),
    "score": ("Gold score", "None: unscored"),
}


def import_table(workspace: Workspace, parent: QWidget) -> None:
    if file := controls.choose_file(parent, "Choose a table of essays", _KINDS):
        import_from(workspace, parent, file)


def import_folder(workspace: Workspace, parent: QWidget) -> None:
    if folder := controls.choose_folder(parent, "Choose a folder of text files"):
        import_from(workspace, parent, folder)


def import_from(workspace: Workspace, parent: QWidget, source: Path) -> None:
    def read(progress: Progress) -> Table | list[Essay]:
        return read_essay_folder(source, progress) if source.is_dir() else preview_table(source)

    workspace.run("Reading the essays", read, lambda found: EssayImportDialog(workspace, parent, source, found).open())


class EssayImportDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget, source: Path, found: Table | list[Essay]) -> None:
        super().__init__(parent)
        self._workspace, self._source, self._found = workspace, source, found
        self._essays: list[Essay] = []
        self.setWindowTitle(f"Import essays from {source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.columns = {role: QComboBox(minimumContentsLength=18) for role in _ROLES}
        self.preview, self.prompts, self.verdict = FrameView(), QListWidget(), Banner()
        self.select = QCheckBox("Choose as in the paper:")
        self.count = named(QSpinBox(minimum=1, maximum=999, value=ESSAYS_PER_PROMPT), "Essays a prompt")
        self.go = controls.primary_button("Import", self._import)
        mapping = card(heading("Columns"), form(*((_ROLES[role][0], box) for role, box in self.columns.items())))
        prompts = card(heading("Prompts to import"), self.prompts)
        side = column(mapping, prompts, grow=prompts)
        rest = label(f"essays a prompt, under {MAX_WORDS} words. The others are kept for swaps.", wrap=False)
        panes = row(side, self.preview, grow=self.preview)
        lay_out(
            self, panes, row(self.select, self.count, rest), self.verdict, dialog_buttons(self, self.go), grow=panes
        )
        self.resize(1040, 600)
        self.select.toggled.connect(self.count.setEnabled)
        self.prompts.itemChanged.connect(self._count_essays)
        if isinstance(found, Table):
            self._offer_columns(found)
        else:
            mapping.hide()
            rows = [(essay.id, essay.prompt_id, essay.score, essay.text) for essay in found[:_PREVIEW_ROWS]]
            self.preview.show_frame(pd.DataFrame(rows, columns=["Essay id", "Prompt", "Gold score", "Text"]))
        self._map()
        sizes = Counter(essay.prompt_id for essay in self._essays)
        self.select.setChecked(max(sizes.values(), default=0) > ESSAYS_PER_PROMPT)
        self.count.setEnabled(self.select.isChecked())

    def _offer_columns(self, table: Table) -> None:
        self.preview.show_frame(table.cells.head(_PREVIEW_ROWS))
        guess = guess_mapping(table)
        for role, box in self.columns.items():
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.addItem(_ROLES[role][1], None)
            for name in table.cells.columns:
                box.addItem(name, name)
            box.setCurrentIndex(max(0, box.findData(getattr(guess, role))))
            box.currentIndexChanged.connect(self._map)

    def _map(self) -> None:
        self._essays, problem = [], ""
        try:
            mapping = ColumnMapping(**{role: box.currentData() for role, box in self.columns.items()})
            self._essays = mapped_essays(self._found, mapping) if isinstance(self._found, Table) else self._found
        except GazelabError as error:
            problem = str(error)
        sizes = Counter(essay.prompt_id for essay in self._essays)
        if len(sizes) > _MAX_PROMPTS:
            problem = f"That would make {len(sizes):,} prompts. Check the column that is chosen for the prompt."
        self.prompts.clear()
        for id, size in () if problem else sizes.items():
            item = QListWidgetItem(f"Prompt {id[:40]}  ({size:,} essays)")
            item.setData(Qt.ItemDataRole.UserRole, id)
            item.setCheckState(Qt.CheckState.Checked)
            self.prompts.addItem(item)
        self._count_essays()
        if problem:
            self.verdict.say(problem, "bad")

    def _ticked(self) -> list[Essay]:
        items = map(self.prompts.item, range(self.prompts.count()))
        ids = {item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked}
        return [essay for essay in self._essays if essay.prompt_id in ids]

    def _count_essays(self) -> None:
        essays = self._ticked()
        scored = sum(essay.score is not None for essay in essays)
        self.go.setEnabled(bool(essays))
        self.verdict.say(f"{len(essays):,} essays will be imported, {scored:,} of them with a gold score.", "note")

    def _import(self) -> None:
        select = self.count.value() if self.select.isChecked() else None
        edit = partial(_with_essays, self._ticked(), self._source, select)
        self._workspace.edit_study_slowly("Import essays", edit)
        self._workspace.go("Study", "Essays")
        self.accept()


def _with_essays(essays: list[Essay], source: Path, select: int | None, study: Study) -> Study:
    added = add_essays(study, essays=essays, source=source, select=select)
    if scales := [f"prompt {id}, {own.scale}" for id, own in added.prompts.items() if id not in study.prompts]:
        log.warning("Check these guessed scales on the Prompts page before you record: %s.", listing(scales, 8, "; "))
    return added
