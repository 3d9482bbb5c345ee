"""How the readers score against the gold and against each other, and how their gaze is spread over the bins."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QPushButton, QWidget

from gazelab.domain.exports import ReaderTable
from gazelab.domain.features import FEATURES
from gazelab.domain.sources import marked
from gazelab.results.distribution import Distribution
from gazelab.results.readers import BY_PROMPT, SCORES, ReaderComparison
from gazelab.workflows.export.files import save_table
from gazelab_ui.review.binned_page import BinnedData, BinnedPage
from gazelab_ui.review.distribution_plot import DistributionPlot
from gazelab_ui.review.heatmap_choices import combo
from gazelab_ui.review.painting_once import painted_once
from gazelab_ui.review.reader_picker import ReaderPicker
from gazelab_ui.shell import controls, file_dialogs
from gazelab_ui.shell.controls import STRETCH, column, heading, hint, label, lay_out, row
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.plots import SavePlotButton
from gazelab_ui.shell.workspace import Workspace

_HEADERS = {
    "reader": "Reader",
    "first_language": "First language",
    "essays": "Essays",
    "qwk": "QWK",
    "correct": "Correct",
    "close": "Close",
    "qwk_within_prompts": "QWK by prompt",
    "measure": "On",
    "alpha": "Krippendorff's α",
    "mean_qwk": "Mean QWK",
    "items": "Items",
    "pooled_qwk": "Pooled QWK",
    "paired_values": "Pairs",
}
_TABLES = {
    ReaderTable.GOLD: "Against the gold scores…",
    ReaderTable.AGREEMENT: "Agreement between readers…",
    ReaderTable.PAIRS: "Each pair of readers…",
    ReaderTable.EDGES: "Bin edges…",
}


def _aside(text: str) -> QLabel:
    return label(text, "hint", wrap=False)


def _show(view: FrameView, table: pd.DataFrame, decimals: int = 3) -> None:
    table = table.rename(columns=_HEADERS)
    view.show_frame(table, dict.fromkeys(table.columns, f".{decimals}f"))


def _against_gold(comparison: ReaderComparison) -> pd.DataFrame:
    """Of each criterion only the QWK, for room. The saved table has the rest."""
    table = comparison.against_gold()
    if BY_PROMPT not in comparison.measures:
        table = table.drop(columns="qwk_within_prompts")
    overall = (
        [name for name in table if name in _HEADERS] if SCORES in comparison.measures else ["reader", "first_language"]
    )
    return table[overall].assign(**{f"QWK {name}": table[f"qwk_{name}"] for name in comparison.criteria})


class ReadersPage(BinnedPage):
    def __init__(self, workspace: Workspace, data: BinnedData) -> None:
        super().__init__(workspace, data)
        self.readers, self.feature = ReaderPicker(), combo("Feature", [feature.title for feature in FEATURES])
        self.gold, self.agreement, self.pairs = FrameView(), FrameView(), FrameView("This needs two readers or more.")
        for table in (self.gold, self.agreement, self.pairs):  # so that eight readers fit a small screen
            table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.overlap = controls.Banner()
        self.plot = DistributionPlot()
        self._plotted: tuple[str, object, object] = ("", None, None)  # the reader, the feature and their study
        self._source, self._pairs_title, self._plot_title = hint(), heading(), heading()
        self.save = QPushButton("Save a table")
        self.save.setMenu(QMenu(self.save))
        for name, text in _TABLES.items():
            self.save.menu().addAction(text, partial(self._save, name))
        self.save_plot = SavePlotButton(
            workspace, lambda: self.plot.shown.plot(self._comparison.source), "distribution"
        )
        grid = QGridLayout()
        grid.setSpacing(controls.MARGIN_PX)
        parts: tuple[tuple[QWidget, QWidget, QWidget], ...] = (
            (heading("Against the gold scores"), _aside("Close is within one point, and includes Correct."), self.gold),
            (heading("Agreement between readers"), _aside("If scales differ, use Scores by prompt."), self.agreement),
            (self._plot_title, self.feature, self.plot),
            (self._pairs_title, _aside("Choose the measure above."), self.pairs),
        )
        for place, (title, aside, body) in enumerate(parts):
            top = row(title, STRETCH, aside)
            top.addStrut(self.feature.sizeHint().height())
            grid.addLayout(column(top, body, grow=body), *divmod(place, 2))
        for line, share in enumerate((6, 5)):
            grid.setRowStretch(line, 1)
            grid.setColumnStretch(line, share)
        top = row(self.readers, self._source, self.save_plot, self.save, grow=self._source)
        lay_out(self.content, top, self.overlap, grid, grow=grid)
        self.readers.changed.connect(self._compare)
        self.gold.row_chosen.connect(self._draw)
        self.feature.currentIndexChanged.connect(self._draw)
        self.agreement.row_chosen.connect(self._show_pairs)

    def show_study(self) -> None:
        self.readers.offer(self.binned.sessions)
        self._compare()

    def _compare(self) -> None:
        self._comparison = comparison = ReaderComparison(self.binned, self.readers.readers)
        self._source.setText(marked("Choose a reader's row to see their distribution", comparison.source))
        measure = self.agreement.current_row or 0
        _show(self.gold, pd.concat([_against_gold(comparison), comparison.profiles()], axis=1))
        agreement, reason = comparison.agreement(), comparison.little_overlap()
        _show(self.agreement, agreement.drop(columns="mean_qwk") if reason else agreement)
        self.overlap.say(f"{reason} The pooled QWK is shown alone." if reason else "")
        self.agreement.choose_row(min(measure, len(agreement) - 1))
        reader = self._plotted[0]
        self.gold.choose_row(comparison.readers.index(reader) if reader in comparison.readers else 0)

    def _show_pairs(self, row: int) -> None:
        measure = self._comparison.measures[row]
        self._pairs_title.setText(f"QWK of each pair: {measure.lower()}")
        _show(self.pairs, self._comparison.pair_matrix(measure), decimals=2)

    def _draw(self) -> None:
        reader, feature = self._comparison.readers[self.gold.current_row or 0], FEATURES[self.feature.currentIndex()]
        if self._plotted == (reader, feature, self.binned):
            return
        self._plotted = reader, feature, self.binned
        self._plot_title.setText(f"Distribution of {reader}")
        with painted_once(self.content):
            self.plot.show_distribution(Distribution.of(self._comparison.raw_values(reader, feature), feature))

    def _save(self, name: ReaderTable) -> None:
        if path := file_dialogs.choose_output(self, "Save the table", f"readers-{name}.tsv", file_dialogs.TABLES):
            with self.workspace.reporting():
                save_table(self._comparison.table(name), path)
                self.workspace.noticed.emit(f"Saved {path}.")
