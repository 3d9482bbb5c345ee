"""A stand-in for pylink and the host behind it. It opens no socket.

It refuses calls that come out of order, gives the return codes that the real package documents, and plays a real
recording through the link. Its data files are ASC text, kept in a folder so that they outlast the tracker's process.
"""

import math
import re
import shutil
import time
from collections import deque
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gazelab.domain.scenes import Target
from gazelab.tracker.eyelink import EyeLinkTracker
from gazelab.tracker.validation import standard_targets

CONSTANTS = {
    "SAMPLE_TYPE": 200,
    "ENDBLINK": 4,
    "ENDSACC": 6,
    "STARTFIX": 7,
    "ENDFIX": 8,
    "LOSTDATAEVENT": 63,
    "MISSING_DATA": -32768,
    "CAL_ERR_BEEP": -1,
    "DC_ERR_BEEP": -2,
}
LEAD_IN_LINES = 1500  # of the recording, which come before the text does
_KINDS = {"EFIX": 8, "ESACC": 6, "EBLINK": 4, "SFIX": 7}
_NEEDED = ("screen_pixel_coords", "screen_phys_coords", "screen_distance", "sample_rate", "calibration_type")


def recorded_lines(asc):
    """The samples and events of the file's first recording, split into fields."""
    with asc.open(encoding="ascii") as file:
        lines = (line.split() for line in file)
        next(fields for fields in lines if fields[:1] == ["START"])

        kept = []
        while (fields := next(filter(None, lines)))[0] != "END":
            if fields[0].isdigit() or fields[0] in _KINDS:
                kept.append(fields[:4] if fields[0].isdigit() else fields)
        return kept


def _number(text):
    return -32768.0 if text == "." else float(text)


class Sample:
    def __init__(self, fields):
        self._time, self._x, self._y, self._pupil = map(_number, fields)

    def getTime(self):
        return self._time

    def getLeftEye(self):
        return self

    def getRightEye(self):
        return None

    def getGaze(self):
        return self._x, self._y

    def getPupilSize(self):
        return self._pupil


class Event:
    def __init__(self, fields):
        self._values = [_number(text) for text in fields[2:]]

    def getEye(self):
        return 0

    def getStartTime(self):
        return self._values[0]

    def getEndTime(self):
        return self._values[1]

    def getAverageGaze(self):
        return tuple(self._values[3:5])

    getStartGaze = getAverageGaze

    def getAveragePupilSize(self):
        return self._values[5]

    def getEndGaze(self):
        return tuple(self._values[5:7])

    def getAmplitude(self):
        return self._values[7], 0.0

    def getPeakVelocity(self):
        return self._values[8]


class KeyInput:
    def __init__(self, key, mod=0, state=0):
        self.key = key


class EyeLinkCustomDisplay:
    def __init__(self):
        self.initialised = True

    def draw_cross_hair(self):
        self.draw_line(86, 80, 106, 80, 2)
        self.draw_line(-1, -1, -1, -1, 1)
        self.draw_lozenge(40, 30, 110, 100, 4)


@dataclass
class StandIn:
    """Plays the module. Called, it is also the function that opens the tracker in its process."""

    recording: Path
    folder: Path
    validation_message: str = "validation_result: 0"
    drift_message: str = "drift_correction: 0.21 3.0 -7.1"
    offset_px: float | None = 5.0  # of the gaze from each target; None is a lost eye

    EyeLinkCustomDisplay, KeyInput = EyeLinkCustomDisplay, KeyInput
    display = link = None
    target = (0, 0)

    def __getattr__(self, name):
        if name not in CONSTANTS:
            raise AttributeError(name)
        return CONSTANTS[name]

    def __call__(self, setup, console):
        def post(message, forward=console.post):
            if isinstance(message, Target) and message.position_px:
                self.target = message.position_px
            forward(message)

        console.post, self.targets = post, standard_targets(setup.settings.calibration, setup.screen)
        return EyeLinkTracker(self, "stand-in", setup, console)

    def arm(self, fault):
        """One of: unplugged, drop, overflow, empty transfer, short transfer, refuse COMMAND. It happens once."""
        (self.folder / fault).touch()

    def fires(self, fault):
        armed = (self.folder / fault).exists()
        (self.folder / fault).unlink(missing_ok=True)
        return armed

    def EyeLink(self, trackeraddress="100.1.1.1", connect_mode=0):
        if self.fires("unplugged"):
            raise RuntimeError("Could not connect to tracker")
        self.link = Link(self)
        return self.link

    def openGraphicsEx(self, eyeCustomDisplay):
        assert self.display is None and eyeCustomDisplay.initialised
        self.display = eyeCustomDisplay

    def closeGraphics(self):
        self.display = None


class Link:
    def __init__(self, host):
        self._host, self._mode, self._file, self._message = host, "connected", None, ""
        self._queue, self._item, self._due, self._drained = deque(), None, iter(()), False
        self._to_file = self._block_started = self._dropped = False
        self._shift_ms, self.commands = 0, []
        clock = host.folder / "clock"
        self._time_ms = int(clock.read_text()) + 600_000 if clock.exists() else 1_000_000

    def _in(self, *modes):
        assert self._mode != "closed", "a closed link was called, which would send to the network"
        if self._dropped:
            raise RuntimeError("Link terminated")
        assert not modes or self._mode in modes, f"called while {self._mode}"

    def _log(self, *fields):
        if self._file:
            self._file.write("\t".join(map(str, fields)) + "\n")

    def getTrackerVersionString(self):
        return "EYELINK CL 4.594"

    def setOfflineMode(self):
        self._in("connected", "offline")
        self._mode = "offline"

    def sendCommand(self, command_text):
        self._in("offline")
        name = command_text.split()[0]
        assert name != "calibration_type" or any(c.startswith("screen_pixel_coords") for c in self.commands)
        assert name != "add_file_preamble_text" or self._file
        self.commands.append(command_text)
        return -1 if self._host.fires(f"refuse {name}") else 0

    def sendMessage(self, message_text, offset=0):
        self._in()
        assert message_text.isascii() and message_text.isprintable() and len(message_text) < 120
        assert not message_text.startswith("TRIALID") or self._mode == "offline"
        self._log("MSG", self._time_ms, message_text)
        if "PAGE 1" in message_text:
            self._play(4000 if (drop := self._host.fires("drop")) else None)
            self._queue.extend([("drop", None)] * drop + [(63, None)] * self._host.fires("overflow"))
        return 0

    def openDataFile(self, name):
        self._in("offline")
        if not re.fullmatch(r"\w{1,8}(\.edf)?", name, re.IGNORECASE | re.ASCII):
            raise RuntimeError("Unexpected EOL")
        self._file = (self._host.folder / name).open("x", encoding="ascii")
        self._log("** TYPE: EDF_FILE BINARY EVENT SAMPLE TAGGED")
        return 0

    def closeDataFile(self):
        self._in("offline")
        self._file = self._file.close()
        return 0

    def receiveDataFile(self, src, dest, opt=2):
        self._in("offline")
        assert not self._file and Path(dest).is_absolute() and not Path(dest).exists()
        if self._host.fires("empty transfer"):
            return 0
        size = Path(shutil.copyfile(self._host.folder / src, dest)).stat().st_size
        return size + self._host.fires("short transfer")

    def doTrackerSetup(self, width=None, height=None):
        self._in("offline")
        assert width is None and all(any(c.startswith(name) for c in self.commands) for name in _NEEDED)
        display = self._host.display
        display.setup_cal_display()
        while display.get_input_key():
            pass
        next_frame_s = math.inf  # a camera sends frame after frame, and gazelab drops those that it has no time for
        while (key := (display.get_input_key() or [KeyInput(0)])[0].key) != 27:
            if key == 13 or (not key and time.monotonic() > next_frame_s):
                self._show_camera(display)
                next_frame_s = time.monotonic() + 0.2
            elif key in (ord("c"), ord("v")):
                next_frame_s = math.inf
                display.exit_image_display()
                for x, y in (*self._host.targets, self._host.targets[0]):
                    display.draw_cal_target(x, y)
                    display.play_beep(1)
                    display.erase_cal_target()
                self._message = self._host.validation_message if key == ord("v") else "calibration_result: 0"
        display.exit_cal_display()

    def _show_camera(self, display):
        assert display.setup_image_display(384, 320) == 1
        display.image_title("LEFT: pupil 95")
        display.set_image_palette([0, 200], [0, 200], [255, 200])
        for line in range(1, 321):
            display.draw_image_line(384, line, 320, [int(line > 160)] * 384)
        (_, _), _ = display.get_mouse_state()

    def doDriftCorrect(self, x, y, draw, allow_setup):
        self._in("offline")
        assert type(x) is type(y) is int
        display = self._host.display
        display.setup_cal_display()
        display.draw_cal_target(x, y)
        while (key := (display.get_input_key() or [KeyInput(0)])[0].key) not in (13, 27, 32):
            pass
        display.exit_cal_display()
        self._message = self._host.drift_message
        return 27 if key == 27 else 0

    def getCalibrationMessage(self):
        self._in("offline")
        return self._message

    def startRecording(self, File_samples, File_events, Link_samples, Link_events):
        self._in("offline")
        assert Link_samples == Link_events == 1 and (self._file or not File_samples)
        self._mode, self._to_file, self._block_started = "recording", bool(File_samples), False
        if self._to_file:
            lines = recorded_lines(self._host.recording)
            self._due, self._shift_ms = iter(lines), self._time_ms + 2 - int(lines[0][0])
            self._log("START", self._time_ms, "LEFT", "SAMPLES", "EVENTS")
            self._log("SAMPLES GAZE LEFT RATE 500.00 TRACKING CR FILTER 2")
            self._play(LEAD_IN_LINES)
        return 0

    def _play(self, count):
        for fields in islice(self._due, count):
            places = [0] if fields[0].isdigit() else [2] if fields[0] == "SFIX" else [2, 3]
            fields = [str(int(text) + self._shift_ms) if n in places else text for n, text in enumerate(fields)]
            self._log(*fields, *["..."] * fields[0].isdigit())
            self._queue.append((_KINDS[fields[0]], Event(fields)) if fields[0] in _KINDS else (200, Sample(fields)))

    def waitForBlockStart(self, tiemout, samples, events):
        self._in("recording")
        self._block_started = True
        return 1

    def eyeAvailable(self):
        return 0 if self._block_started else -1

    def getNextData(self):
        assert self._mode != "closed"
        if self._mode == "recording" and not self._to_file and not self._queue:
            self._drained = not self._drained
            if self._drained:
                return 0
            (x, y), offset = self._host.target, self._host.offset_px
            gaze = (".", ".", 0) if offset is None else (x + offset, y, 900)
            self._queue.extend((200, Sample([self._time_ms + 2 * n, *gaze])) for n in range(1, 201))
        kind, self._item = self._queue.popleft() if self._queue else (0, None)
        self._time_ms = int(self._item.getTime()) if kind == 200 else self._time_ms
        self._dropped |= kind == "drop"
        return 0 if self._dropped else kind

    def getFloatData(self):
        return self._item

    def trackerTime(self):
        return float(self._time_ms)

    def isConnected(self):
        return int(not self._dropped)

    def isRecording(self):
        return 0 if self._mode == "recording" else -1

    def stopRecording(self):
        self._in("recording")
        if self._to_file:
            self._log("END", self._time_ms, "SAMPLES EVENTS RES 36.39 36.07")
        self._mode = "offline"

    def close(self):
        self._mode = "closed"
        (self._host.folder / "clock").write_text(str(self._time_ms))
        if self._file:
            self._file.close()
        return 0
