"""A tracker with a simulated reader in front of it, who reads each page the moment that it appears."""

import numpy as np

from gazelab.domain.events import SAMPLE_COLUMNS, Event, Fixation, Saccade, Samples, Validation
from gazelab.domain.page import Page, WordBox

_PIXELS_PER_DEGREE = 38.0


class SimulatedTracker:
    source = "simulated"

    def __init__(self, seed: int, sample_rate_hz: int) -> None:
        self._random = np.random.default_rng(seed)
        self._interval_ms = 1000 / sample_rate_hz
        self._pace_ms = self._random.uniform(170, 230)
        self._now_ms = 0.0
        self._error_deg = np.zeros(9)
        self._samples: list[Samples] = []
        self._events: list[Event] = []

    def calibrate(self) -> None:
        self._error_deg = self._random.gamma(4, 0.075, 9)

    def validate(self) -> Validation:
        return Validation(round(float(self._error_deg.mean()), 2), round(float(self._error_deg.max()), 2))

    def start_recording(self) -> None:
        self._now_ms += 1000

    def page_shown(self, page: Page) -> float:
        onset_ms, previous = self._now_ms, None
        for box in self._scanpath(page.boxes):
            x = box.left + (box.right - box.left) * np.clip(self._random.normal(0.5, 0.18), 0.02, 0.98)
            gaze = np.round([x, (box.top + box.bottom) / 2 + self._random.normal(0, 5)], 1)
            if previous is not None:
                amplitude = round(float(np.linalg.norm(gaze - previous)) / _PIXELS_PER_DEGREE, 2)
                times = self._move(previous, gaze, 21 + 2.2 * amplitude)
                ends = previous[0], previous[1], gaze[0], gaze[1]
                self._events.append(Saccade(*times, *ends, amplitude, round(1600 * amplitude / times[2])))
            duration_ms = (self._pace_ms + 6 * len(box.word)) * self._random.lognormal(0, 0.3)
            self._events.append(Fixation(*self._move(gaze, gaze, duration_ms), gaze[0], gaze[1], 900.0))
            previous = gaze
        return onset_ms

    def _scanpath(self, boxes: tuple[WordBox, ...]) -> list[WordBox]:
        path = []
        for index, box in enumerate(boxes):
            if index and self._random.random() < np.exp(-0.3 * len(box.word)):
                continue  # short words are often skipped
            path += [box] * (1 + (self._random.random() < 0.03 * len(box.word)))
            if index and self._random.random() < 0.1:
                path.append(boxes[max(0, index - int(self._random.geometric(0.6)))])
        return path

    def _move(self, start: np.ndarray, end: np.ndarray, duration_ms: float) -> tuple[float, float, float]:
        """Emit the samples of one event, and give its start, end and duration."""
        count = max(1, round(duration_ms / self._interval_ms))
        times = self._now_ms + self._interval_ms * np.arange(count)
        gaze = np.linspace(start, end, count) + self._random.normal(0, 0.4, (count, 2))
        self._samples.append(np.column_stack([times, gaze, np.full(count, 900.0)]))
        self._now_ms += count * self._interval_ms
        return float(times[0]), float(times[-1]), count * self._interval_ms

    def drain(self) -> tuple[Samples, list[Event]]:
        samples = np.concatenate([np.empty((0, len(SAMPLE_COLUMNS))), *self._samples])
        events, self._events, self._samples = self._events, [], []
        return samples, events

    def stop_recording(self) -> float:
        return self._now_ms
