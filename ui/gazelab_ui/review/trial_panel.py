"""The controls beside a scanpath: which trial, what is known about it, and what can be done to it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QInputDialog, QMenu, QPushButton, QWidget

from gazelab.domain.cleaning import DISCARDED, MERGED, MOVED
from gazelab.domain.gaze import SOURCE
from gazelab.store.session import Session
from gazelab.workflows.edit import TrialKey
from gazelab.workflows.quality import Status, TrialQuality
from gazelab.workflows.review import TrialReview
from gazelab_ui.review.fixation_marks import View
from gazelab_ui.shell.controls import STRETCH, Banner, Tone, button, column, form, hint, label, row

_KEYS = (
    "Click or drag a box to choose, and drag to move. The wheel zooms; a double click fits.\n"
    "← → choose · ↑ ↓ change line · Ctrl+arrows nudge · Delete discards · B before/after · Space plays · "
    "Page Down next trial"
)
_TONES: dict[Status, Tone] = {Status.MISSING: "bad", Status.EXCLUDED: "note"}


class TrialPanel(QWidget):
    trial_changed = Signal()
    correction_asked = Signal(object, object)  # a reader's id and a trial's index; None for all
    exclusion_asked = Signal(str)  # the reason, or "" to include the trial again
    discard_asked = Signal()
    reset_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._sessions: Sequence[Session] = ()
        self._excluded = False
        self.reader, self.trial, self.page, self.view = (
            QComboBox(accessibleName=name, minimumContentsLength=6) for name in ("Reader", "Trial", "Page", "Show")
        )
        for choice in (self.reader, self.trial):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.view.addItems(list(View))
        self.facts, self.fixation, self.concerns = label(), label(), Banner("warning")
        self.correct_button = QPushButton("Correct lines")
        menu = QMenu(self.correct_button)
        menu.addAction("This trial", lambda: self.correction_asked.emit(self.key.reader_id, self.key.trial_index))
        menu.addAction("This reader's trials", lambda: self.correction_asked.emit(self.key.reader_id, None))
        menu.addAction("Every trial", lambda: self.correction_asked.emit(None, None))
        self.correct_button.setMenu(menu)
        self.discard_button = button("Discard", self.discard_asked.emit)
        self.reset_button = button("Reset", self.reset_asked.emit)
        self.reset_button.setToolTip("Put this trial's fixations back as they were recorded")
        self.exclude_button = button("Exclude…", self._ask_exclusion)
        self._form = form(("Reader", self.reader), ("Trial", self.trial), ("Page", self.page), ("Show", self.view))
        self._form.setVerticalSpacing(6)
        buttons = [row(*pair) for pair in self._button_rows()]
        self.setLayout(column(self._form, self.facts, self.concerns, *buttons, self.fixation, STRETCH, hint(_KEYS)))
        self.reader.activated.connect(lambda: self._choose_reader(self.trial.currentData()))
        self.trial.activated.connect(self.trial_changed)

    def _button_rows(self) -> list[tuple[QPushButton, QPushButton]]:
        pairs = [(self.correct_button, self.reset_button), (self.discard_button, self.exclude_button)]
        for left, right in pairs:
            left.setFixedWidth(140)
            right.setFixedWidth(110)
        return pairs

    @property
    def key(self) -> TrialKey:
        return TrialKey(self.reader.currentText(), self.trial.currentData())

    def offer(self, sessions: Sequence[Session], wanted: TrialKey) -> None:
        """List these sessions' trials, and choose the wanted one if it is among them."""
        self._sessions = sessions
        self.reader.clear()
        self.reader.addItems([session.reader_id for session in sessions])
        self.reader.setCurrentText(wanted.reader_id)
        self._choose_reader(wanted.trial_index)

    def step(self, by: int) -> None:
        """Go to the next or the previous trial, on into the next reader's."""
        keys = [TrialKey(own.reader_id, attempt.trial_index) for own in self._sessions for attempt in own.trials]
        if self.key in keys and 0 <= (place := keys.index(self.key) + by) < len(keys):
            self.offer(self._sessions, keys[place])

    def _choose_reader(self, trial_index: int | None) -> None:
        self.trial.clear()
        for attempt in self._sessions[self.reader.currentIndex()].trials:
            self.trial.addItem(f"{attempt.trial_index} · essay {attempt.essay_id}", attempt.trial_index)
        self.trial.setCurrentIndex(max(self.trial.findData(trial_index), 0))
        self.trial_changed.emit()

    def show_trial(self, review: TrialReview, quality: TrialQuality) -> None:
        self.page.clear()
        for page in review.pages:
            self.page.addItem(f"{page} of {review.pages[-1]}", page)
        self._form.setRowVisible(self.page, len(review.pages) > 1)
        self.facts.setText(_facts(review, quality))
        concerns = "; ".join(quality.concerns)
        self.concerns.say(concerns[:1].upper() + concerns[1:], _TONES.get(quality.status, "warning"))
        self._excluded = bool(review.edits.exclusion)
        self.exclude_button.setText("Include" if self._excluded else "Exclude…")
        self.reset_button.setEnabled(bool(review.edits.correction or review.edits.by_hand))

    def show_chosen(self, review: TrialReview, rows: Sequence[int]) -> None:
        chosen = review.gaze.fixations.iloc[list(rows)]
        self.discard_button.setEnabled(bool(rows))
        self.discard_button.setText("Keep" if rows and chosen["discarded"].all() else "Discard")
        if len(rows) != 1:
            self.fixation.setText(f"{len(rows)} fixations chosen" if rows else "")
            return
        own, word = chosen.iloc[0], review.word_under(rows[0])
        where = f"discarded ({own['discard_reason']})" if own["discarded"] else f"on “{word}”" if word else "on no word"
        self.fixation.setText(f"Fixation {rows[0] + 1}: {own['duration_ms']:.0f} ms, {where}")

    def _ask_exclusion(self) -> None:
        if self._excluded:
            self.exclusion_asked.emit("")
            return
        dialog = QInputDialog(self, labelText="Why is this trial excluded? The reason goes into the reports.")
        dialog.setWindowTitle("Exclude the trial")
        dialog.setOkButtonText("Exclude")
        dialog.textValueSelected.connect(lambda reason: self.exclusion_asked.emit(reason or " "))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


def _facts(review: TrialReview, quality: TrialQuality) -> str:
    trial, score = review.gaze.trials.iloc[0], review.attempt.score
    counts = [(len(review.gaze.fixations), "fixations")]
    counts += [
        (trial.get(name, 0), word) for name, word in ((MOVED, "moved"), (MERGED, "merged"), (DISCARDED, "discarded"))
    ]
    figures = (
        (quality.validation_error_deg, "Validation error {:.2f}°"),
        (quality.data_loss, "Data loss {:.0%}"),
        (quality.off_text, "Off the text {:.0%}"),
        (quality.line_confidence, "Line confidence {:.0%}"),
        (np.nan if score is None else score, "Score {:g}"),
    )
    lines = [
        f"{trial[SOURCE].upper()} gaze" if trial[SOURCE] in ("simulated", "mouse") else "",
        ", ".join(f"{count} {word}" for count, word in counts if count),
        " · ".join(text.format(value).replace(" ", "\u00a0") for value, text in figures if np.isfinite(value)),
    ]
    return "\n".join(filter(None, lines))
