import re

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtTest import QTest

from gazelab.domain.spans import Span
from gazelab.results.spans import study_annotations
from gazelab_ui.painting.outlines import OUTLINE_COLOUR
from gazelab_ui.review.annotation_page import AnnotationPage
from gazelab_ui.review.heatmap_page import HeatmapPage
from gazelab_ui.shell import file_dialogs
from tests.studies.two_readers import two_reader_study
from tests.ui.driving import click, open_window, settle, shortcut, shown

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def window(qtbot, tmp_path):
    window = open_window(qtbot, two_reader_study(tmp_path).folder)
    window.workspace.go("Review", "Annotate")
    settle(qtbot, window)
    return window


def spans(window):
    return list(study_annotations(window.workspace.study).spans)


def test_words_are_labelled_by_keyboard_and_that_can_be_undone(window):
    page = shown(window, AnnotationPage)
    page.text.setFocus()
    QTest.keyClick(page.text, Key.Key_Right)
    QTest.keyClick(page.text, Key.Key_Right, SHIFT)
    QTest.keyClick(page.text, Key.Key_Right, SHIFT)
    QTest.keyClick(page.text, Key.Key_2)
    QTest.keyClick(page.text, Key.Key_Left)
    QTest.keyClick(page.text, Key.Key_1)
    both = [Span("1", 2, 4, "thesis"), Span("1", 3, 3, "error")]
    assert spans(window) == both
    assert page.spans.frame["Words"].tolist() == ["<b>two</b> three four", "three"]

    QTest.keyClick(page.text, Key.Key_Delete)
    assert spans(window) == both[:1]
    shortcut(window, Key.Key_Z)
    assert spans(window) == both
    assert len(page.text.extraSelections()) == 2


def test_a_drag_takes_whole_words_and_two_annotators_are_compared(window):
    page = shown(window, AnnotationPage)

    def point(position):
        cursor = QTextCursor(page.text.document())
        cursor.setPosition(position)
        return page.text.cursorRect(cursor).center()

    for who, end in (("Ann", 6), ("Bo", 17)):  # from inside "One" to inside the second word, or the third
        page.annotator.setText(who)
        QTest.mousePress(page.text.viewport(), Qt.MouseButton.LeftButton, pos=point(1))
        QTest.mouseMove(page.text.viewport(), point(end))
        QTest.mouseRelease(page.text.viewport(), Qt.MouseButton.LeftButton, pos=point(end))
        click(page, "Add span")

    assert spans(window) == [Span("1", 1, 2, "error", "Ann"), Span("1", 1, 3, "error", "Bo")]
    page.side.setCurrentIndex(1)
    assert next(iter(page.tables.values())).frame[["Kappa", "F1"]].to_numpy().tolist() == [[0.5, 0.8]]


def test_a_heatmap_outlines_the_spans_of_a_label(qtbot, window):
    QTest.keyClick(shown(window, AnnotationPage).text, Key.Key_1)
    window.workspace.go("Review", "Heatmaps")
    settle(qtbot, window)
    page = shown(window, HeatmapPage)

    def outlined(word):
        box = page.view.word_box(word)
        return page.view.viewport().grab().toImage().pixelColor(int(box.center().x()), int(box.top()))

    assert outlined(0) != QColor(OUTLINE_COLOUR)
    page.choices.outline.setCurrentText("error")
    assert outlined(0) == QColor(OUTLINE_COLOUR) != outlined(2)


def test_a_heatmap_saves_at_a_columns_width_with_its_data(gazelab, tmp_path):
    study = two_reader_study(tmp_path).folder
    gazelab("heatmap", study, "--essay", "1", "--raw", "--width", "single", "-o", "map.svg")
    width_mm = float(re.search(r'width="([\d.]+)mm"', (tmp_path / "map.svg").read_text())[1])
    assert width_mm == pytest.approx(85, abs=0.2)
    assert pd.read_csv(tmp_path / "map-plot-data.csv")["value"].tolist() == [450, 350, 100, 200]


def test_agreement_is_not_saved_without_two_annotators(window, monkeypatch, tmp_path):
    page, problems, table = shown(window, AnnotationPage), [], tmp_path / "agreement.csv"
    monkeypatch.setattr(file_dialogs, "choose_output", lambda *arguments: table)
    window.workspace.failed.disconnect()
    window.workspace.failed.connect(problems.append)
    page.side.setCurrentIndex(1)
    click(page, "Save table…")
    assert "two annotators" in str(problems[0]) and not table.exists()
