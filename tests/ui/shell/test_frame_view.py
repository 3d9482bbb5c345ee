import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gazelab_ui.shell.frame_view import FrameView


def test_sorting_is_natural_and_rows_keep_their_place_in_the_frame(qtbot):
    qtbot.addWidget(view := FrameView())
    view.show_frame(pd.DataFrame({"Reader": ["R10", None, "R2"]}, index=[7, 7, 9]))
    view.choose_row(0)
    view.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert [view.model().index(row, 0).data() for row in range(3)] == ["R2", "R10", ""]
    assert (view.current_row, view.selected_rows) == (0, [0])


def test_copied_rows_paste_as_text_with_one_line_each(qtbot):
    qtbot.addWidget(view := FrameView())
    view.show_frame(pd.DataFrame({"Why": ["=1+1", "a\tb\nc"], "Change": [-0.5, 2.0]}))
    view.selectAll()
    qtbot.keyClick(view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "Why\tChange\n'=1+1\t-0.5\na b c\t2"
