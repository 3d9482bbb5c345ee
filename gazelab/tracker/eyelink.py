"""An EyeLink 1000, through SR Research's pylink. No real tracker has been tried with it."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gazelab.domain.errors import GazelabError
from gazelab.domain.events import Validation
from gazelab.domain.extras import import_extra
from gazelab.domain.scenes import Alert
from gazelab.domain.version import __version__
from gazelab.formats.atomic import atomic_file
from gazelab.tracker.eyelink_data import BOTH, LEFT, RIGHT, drain_link, drift_in, validation_in
from gazelab.tracker.eyelink_display import custom_display
from gazelab.tracker.interface import Batch, Console, PageView, Setup, Tracker, TrackerFault
from gazelab.tracker.validation import Point, measure, standard_targets

_SETTLE_S = 0.1  # the host's parser needs a moment of data before and after the text
_SILENCE_MS = 3000  # a link with no samples for this long is dead, whatever it says
_MESSAGE_CHARACTERS = 119
_ESSENTIAL = ("screen_pixel_coords", "sample_rate", "link_")  # without these, our own data would be wrong


def import_pylink() -> Any:
    pylink = import_extra("pylink", "eyelink", "Recording with an EyeLink")
    if not hasattr(pylink, "EyeLink"):
        raise GazelabError("The installed pylink is not SR Research's. Uninstall it, and install sr-research-pylink.")
    return pylink


def open_eyelink(setup: Setup, console: Console) -> Tracker:
    return EyeLinkTracker(import_pylink(), setup.settings.address, setup, console)


def connect(pylink: Any, address: str | None) -> Any:
    """With no address, pylink's dummy mode."""
    try:
        return pylink.EyeLink(address)
    except RuntimeError as error:
        advice = "Check the cable, that the host program is running, and this computer's own address."
        raise TrackerFault(f"No EyeLink answers at {address} ({error}). {advice}") from error


def host_commands(setup: Setup, host_version: int) -> list[str]:
    """In this order: the calibration type places its targets by the coordinates before it."""
    screen, settings = setup.screen, setup.settings
    half_width, half_height = screen.width_mm / 2, screen.height_mm / 2
    target = ",HTARGET" if host_version >= 4 else ""
    return [
        f"screen_pixel_coords = 0 0 {screen.width_px - 1} {screen.height_px - 1}",
        f"screen_phys_coords = {-half_width:.1f}, {half_height:.1f}, {half_width:.1f}, {-half_height:.1f}",
        f"screen_distance = {screen.distance_mm:.0f}",
        f"sample_rate {settings.sample_rate_hz}",
        "binocular_enabled = NO",
        f"active_eye = {setup.eye.upper()}",
        f"calibration_type = {settings.calibration}",
        "enable_automatic_calibration = YES",
        f"automatic_calibration_pacing = {settings.pacing_ms}",
        "driftcorrect_cr_disable = AUTO",
        # The cognitive parser, spelt out: pylink's constructor leaves the motion threshold at 0.
        "select_parser_configuration = 0",
        "recording_parse_type = GAZE",
        "saccade_velocity_threshold = 30",
        "saccade_acceleration_threshold = 8000",
        "saccade_motion_threshold = 0.15",
        "saccade_pursuit_fixup = 60",
        "fixation_update_interval = 0",
        "file_event_filter = LEFT,RIGHT,FIXATION,SACCADE,BLINK,MESSAGE,BUTTON,INPUT",
        "link_event_filter = LEFT,RIGHT,FIXATION,SACCADE,BLINK,BUTTON,INPUT",
        f"file_sample_data = LEFT,RIGHT,GAZE,HREF,RAW,AREA{target},GAZERES,BUTTON,STATUS,INPUT",
        f"link_sample_data = LEFT,RIGHT,GAZE,GAZERES,AREA{target},STATUS,INPUT",
    ]


@contextmanager
def _link_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise TrackerFault(f"The link to the EyeLink failed ({error}). Check the cable and the host.") from error


@_link_errors()
def identify(pylink: Any, address: str) -> str:
    with closing(connect(pylink, address)) as link:
        return str(link.getTrackerVersionString())


class EyeLinkTracker(Tracker):
    def __init__(self, pylink: Any, address: str | None, setup: Setup, console: Console) -> None:
        self._pylink, self._setup, self._console = pylink, setup, console
        self._link = connect(pylink, address)
        self._display = custom_display(pylink, console)
        self._eye = LEFT if setup.eye == "left" else RIGHT
        self._trial_id = ""  # until it has been sent
        self._recording = self._file_open = self._text_seen = False
        self._heard_ms = 0.0
        try:
            self._prepare_host()
        except GazelabError:
            self.close()
            raise

    @_link_errors()
    def _prepare_host(self) -> None:
        self._link.setOfflineMode()
        version = re.search(r"(\d+)\.\S*\s*$", self._link.getTrackerVersionString())
        for command in host_commands(self._setup, int(version[1]) if version else 0):
            self._command(command)
        self._pylink.openGraphicsEx(self._display)

    @_link_errors()
    def open_file(self, name: str, trial_id: str, caption: str) -> None:
        self._link.setOfflineMode()
        self._require(self._link.openDataFile(f"{name}.EDF"), "open a data file")
        self._file_open, self._text_seen, self._trial_id = True, False, trial_id
        self._command(f"add_file_preamble_text 'RECORDED BY gazelab {__version__}'")
        self._command(f"record_status_message '{caption}'")
        self._message(f"DISPLAY_COORDS 0 0 {self._setup.screen.width_px - 1} {self._setup.screen.height_px - 1}")

    @_link_errors()
    def calibrate(self) -> Validation | None:
        self._blocking(self._link.doTrackerSetup, "enter")  # Enter brings up the camera image
        message = self._link.getCalibrationMessage()
        if self._console.aborted:
            return None
        self._message(f"CALIBRATION_MESSAGE {message}")
        standard = standard_targets(self._setup.settings.calibration, self._setup.screen)
        shown = list(dict.fromkeys(reversed(self._display.targets)))[: len(standard)][::-1]
        if len(shown) < len(standard):  # so the message is left over from an earlier set-up
            return self._measure(standard, "VALIDATION")
        return validation_in(message) or self._measure(shown, "VALIDATION")

    @_link_errors()
    def check_drift(self, x_px: float, y_px: float) -> float | None:
        x, y = round(x_px), round(y_px)
        if self._blocking(lambda: self._link.doDriftCorrect(x, y, 1, 0)) != 0:
            return None
        if (error_deg := drift_in(self._link.getCalibrationMessage())) is not None:
            return error_deg
        result = self._measure([(x, y)], "DRIFT")
        return result.worst_error_deg if result else None

    @_link_errors()
    def start_recording(self) -> None:
        if self._trial_id:
            self._message(f"TRIALID {self._trial_id}")
            self._trial_id = ""
        self._start(to_file=True)

    @_link_errors()
    def page_shown(self, page: PageView, age_ms: float) -> float:
        """A leading number tells Data Viewer how long before the message the screen changed."""
        age = round(age_ms)
        onset_ms = self.now_ms() - age
        if page.number and not self._text_seen:
            self._text_seen = True
            self._message(f"{age} TEXT_ONSET")
        self._message(f"{age} PAGE {page.number}")
        if page.number:
            self._message(f"{age} !V IMGLOAD TOP_LEFT {page.picture} 0 0")
            self._message(f"!V IAREA FILE {page.areas}")
        return onset_ms

    @_link_errors()
    def now_ms(self) -> float:
        return float(self._link.trackerTime())

    @_link_errors()
    def drain(self) -> Batch:
        batch = drain_link(self._pylink, self._link, self._eye, 1000 / self._setup.settings.sample_rate_hz)
        if len(batch.samples) or batch.events or batch.gap:
            self._heard_ms = self.now_ms()
        elif self._recording:  # a fault is raised only once all that did arrive has been handed over
            if not self._link.isConnected() or self.now_ms() - self._heard_ms > _SILENCE_MS:
                raise TrackerFault("The link to the EyeLink has dropped. Check the cable and the host.")
            if code := self._link.isRecording():
                raise TrackerFault(f"The recording was stopped on the EyeLink's host (code {code}).")
        return batch

    @_link_errors()
    def stop_recording(self, finished: bool) -> None:
        if finished:
            self._message("TEXT_OFFSET")
        self._recording = False
        time.sleep(_SETTLE_S)
        self._link.stopRecording()

    @_link_errors()
    def close_file(self, variables: Mapping[str, str]) -> None:
        if self._recording:
            self.stop_recording(finished=False)
        if not self._trial_id:
            for name, value in variables.items():
                self._message(f"!V TRIAL_VAR {name} {quote(value, safe='') or '.'}")
            self._message("TRIAL_RESULT 0")
        self._link.setOfflineMode()
        self._file_open = False
        self._require(self._link.closeDataFile(), "close its data file")

    def fetch_file(self, name: str, path: Path) -> None:
        """The file takes its name only once it is whole."""
        with atomic_file(path) as partial:
            try:
                self._link.setOfflineMode()
                size = self._link.receiveDataFile(f"{name}.EDF", str(partial.absolute()))
            except RuntimeError as error:
                kind = GazelabError if self._link.isConnected() else TrackerFault
                raise kind(f"The transfer failed ({error}).") from error
            arrived = partial.stat().st_size if partial.exists() else 0
            if size <= 0 or arrived != size:
                raise GazelabError(f"Only {arrived} of {size} bytes came." if arrived else "The transfer was empty.")

    def close(self) -> None:
        """A closed link still sends to the network, so it is forgotten here."""
        link, self._link = self._link, None
        if link is None:
            return
        steps = [link.stopRecording] * self._recording + [link.setOfflineMode, link.closeDataFile] * self._file_open
        for step in (*steps, self._pylink.closeGraphics, link.close):
            with suppress(RuntimeError):
                step()

    def _blocking(self, call: Callable[[], int | None], *first_keys: str) -> int | None:
        self._display.begin(*first_keys)
        result = call()
        if self._display.error:
            raise self._display.error
        return result

    def _start(self, to_file: bool) -> None:
        self._link.setOfflineMode()
        self._require(self._link.startRecording(int(to_file), int(to_file), 1, 1), "start recording")
        self._recording = True
        if not self._link.waitForBlockStart(2000, 1, 1):
            raise TrackerFault("The EyeLink is recording, but no data come over the link.")
        if self._link.eyeAvailable() not in (self._eye, BOTH):
            raise TrackerFault(f"The EyeLink is not tracking the {self._setup.eye} eye, which the profile names.")
        time.sleep(_SETTLE_S)
        self._heard_ms = self.now_ms()

    def _measure(self, targets: Sequence[Point], what: str) -> Validation | None:
        self._start(to_file=False)
        result = measure(targets, lambda: self.drain().samples, self._setup, self._console)
        self.stop_recording(finished=False)
        self.drain()
        if result:
            self._message(f"MEASURED_{what} {result.mean_error_deg:.2f} mean {result.worst_error_deg:.2f} worst")
        return result

    def _command(self, command: str) -> None:
        """Hosts differ in what they know, so most refusals are shown to the operator and stop nothing."""
        code = self._link.sendCommand(command)
        if code and not command.startswith(_ESSENTIAL):
            self._console.post(Alert(f"The EyeLink's host did not accept '{command}' (code {code})."))
        else:
            self._require(code, f"accept '{command}'")

    def _message(self, text: str) -> None:
        line = " ".join(text.split()).encode("ascii", "replace").decode()
        self._require(self._link.sendMessage(line[:_MESSAGE_CHARACTERS]), "take a message")

    @staticmethod
    def _require(code: int, action: str) -> None:
        if code:
            raise TrackerFault(f"The EyeLink's host did not {action} (code {code}).")
