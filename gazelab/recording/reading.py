"""One reading of an essay, from calibration to the last page, through whatever goes wrong on the way."""

import time
from collections.abc import Sequence
from contextlib import suppress

from gazelab.domain.intents import Command, Turn
from gazelab.domain.page import Page
from gazelab.domain.scenes import Alert, LiveGaze
from gazelab.recording.desk import Desk, Interrupt
from gazelab.recording.gate import Gate
from gazelab.recording.quality import sample_loss, visible_periods
from gazelab.recording.recorder import Recorder
from gazelab.recording.rig import PLEASE_WAIT, Rig
from gazelab.store.session import NO_PAGE
from gazelab.store.session_writer import SessionWriter
from gazelab.tracker.interface import PageView, TrackerFault

_COMMANDS = Command.PAUSE, Command.RECALIBRATE, Command.REPEAT, Command.SKIP


class Reading:
    """A pause, a new calibration or a new connection hides the text, and then the same reading goes on.

    That keeps it a first reading, which starting again would not.
    """

    def __init__(self, desk: Desk, rig: Rig, gate: Gate, writer: SessionWriter, pages: Sequence[Page]) -> None:
        self._desk, self._rig, self._gate, self._writer, self._pages = desk, rig, gate, writer, pages
        self._page = 1
        self._visible = False
        self._disk_error = ""
        self._clock = 0.0, time.perf_counter()  # the tracker's time when last heard from, and ours then

    def run(self, caption: str) -> None:
        end_ms = None
        while end_ms is None:
            try:
                self._rig.connect(Command.SKIP)
                self._rig.open_file(self._writer, caption)
                self._gate.admit(self._pages[self._page - 1].boxes[0])
                end_ms = self._record()
            except TrackerFault as fault:
                self._after_fault(fault)
                advice = "Everything up to here is saved. Try again to reconnect, calibrate and go on where you were."
                self._desk.ask(f"{fault} {advice}", Command.RETRY, Command.SKIP)
        self._rig.secure(self._writer)
        attempt = self._writer.attempt
        loss, gap = sample_loss(attempt.files.samples(), visible_periods(attempt.onsets, end_ms))
        if gap:
            self._flag_gap()
        self._writer.reading_ended(end_ms, loss)
        self._rig.secure(self._writer)
        self._report_disk("")

    def _record(self) -> float | None:
        """Gives the time at which the reading ended, or None if it was broken off to calibrate."""
        self._rig.secure(self._writer)
        self._rig.call(Recorder.start, self._writer.attempt.files)
        try:
            finished = self._turn_pages()
        except Interrupt:
            with suppress(TrackerFault):
                self._rig.call(Recorder.stop, False)
            raise
        self._desk.show(PLEASE_WAIT, "Saving")
        if not finished:
            self._gate.expire()
            self._rig.call(Recorder.stop, False)
            return None
        ended_ms = self._estimated_now_ms()
        try:
            return self._heard(self._rig.call(Recorder.stop, True))
        except TrackerFault as fault:
            self._visible = False  # the reader is done, so there is nothing to go back to
            self._after_fault(fault)
            self._desk.stage.tell(Alert(f"{fault} The reading is saved."))
            return ended_ms

    def _turn_pages(self) -> bool:
        """True when the reader has finished, and False when the operator wants to calibrate."""
        self._show_page()
        while True:
            live = self._rig.call(Recorder.live)
            self._heard(live)
            self._desk.stage.tell(live)
            intent = self._desk.wait()
            if intent is Turn.NEXT and self._page == len(self._pages):
                return True
            if intent is Turn.NEXT or (intent is Turn.BACK and self._page > 1):
                self._page += 1 if intent is Turn.NEXT else -1
                self._show_page()
            elif isinstance(intent, Command):
                self._desk.show(PLEASE_WAIT, "Hiding the text")
                self._mark(PageView(NO_PAGE))
                if intent is Command.RECALIBRATE:
                    return False
                self._desk.hold(intent)
                self._show_page()

    def _show_page(self) -> None:
        page, files = self._pages[self._page - 1], self._writer.attempt.files
        if not self._writer.attempt.seen:
            self._writer.about_to_show()
            self._desk.persist(self._writer.flush)
        self._desk.show(page, f"Reading, page {page.number} of {len(self._pages)}", *_COMMANDS)
        self._mark(PageView(page.number, page.boxes, files.screenshot(page.number).name, files.areas(page.number).name))

    def _mark(self, view: PageView) -> None:
        painted_s = time.perf_counter()
        onset_ms = self._rig.call(Recorder.page_shown, view, painted_s)
        onsets = self._writer.attempt.onsets
        if onsets and onset_ms < onsets[-1][1] - 1:
            self._desk.ask(
                "The tracker's clock has restarted, so this reading cannot go on.", Command.REPEAT, Command.SKIP
            )
        self._clock, self._visible = (onset_ms, painted_s), view.number != NO_PAGE
        self._writer.page_shown(view.number, round(onset_ms, 1))

    def _heard(self, live: LiveGaze) -> float:
        self._clock = live.time_ms, time.perf_counter()
        if live.gap:
            self._flag_gap()
        self._report_disk(live.disk_error or "The journal cannot be written." * self._writer.behind)
        return round(live.time_ms, 1)

    def _report_disk(self, error: str) -> None:
        if error != self._disk_error:
            self._disk_error = error
            self._desk.stage.tell(Alert(error and f"{error} The reading goes on, held in memory. Free some space now."))

    def _estimated_now_ms(self) -> float:
        time_ms, heard_s = self._clock
        return round(time_ms + (time.perf_counter() - heard_s) * 1000, 1)

    def _flag_gap(self) -> None:
        if not self._writer.attempt.link_gap:
            self._writer.link_gap()

    def _after_fault(self, fault: TrackerFault) -> None:
        self._desk.show(PLEASE_WAIT, "Closing the tracker")
        if self._visible:
            self._visible = False
            self._writer.page_shown(NO_PAGE, self._estimated_now_ms())
        if self._writer.attempt.seen:
            self._flag_gap()
        self._rig.note_time(max(self._estimated_now_ms(), self._rig.setup.clock_ms))
        self._writer.note(str(fault))
        self._rig.secure(self._writer)
        self._rig.close()
