"""A list of essays to pick from."""

from collections.abc import Mapping, Sequence

import pandas as pd
from PySide6.QtCore import QSignalBlocker

from gazelab.domain.essay import Essay
from gazelab_ui.shell.frame_view import FrameView


class EssayList(FrameView):
    def __init__(self, empty_text: str) -> None:
        super().__init__(empty_text)
        self.essays: Sequence[Essay] = ()

    @property
    def selected_ids(self) -> list[str]:
        return [self.essays[row].id for row in self.selected_rows]

    def show_essays(self, essays: Sequence[Essay], notes: Mapping[str, str]) -> None:
        """The selection and the scrolling are kept."""
        selected, scrolled = self.selected_ids[:1], self.verticalScrollBar().value()
        self.essays = essays
        rows = [(e.id, e.score, len(e.words), notes.get(e.id, "edited" if e.edited_text else "")) for e in essays]
        self.show_frame(pd.DataFrame(rows, columns=["Essay", "Score", "Words", "Note"]).astype({"Score": float}))
        for row, essay in enumerate(essays):
            if essay.id in selected:
                with QSignalBlocker(self):
                    self.choose_row(row)
        self.verticalScrollBar().setValue(scrolled)
