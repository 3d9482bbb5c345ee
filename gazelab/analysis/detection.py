"""Fixations, saccades and blinks from samples, by a velocity threshold like that of EyeLink's cognitive parser."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.events import Blink, Event, Fixation, Saccade, Samples, no_samples

TYPICAL_PX_PER_DEG = 35.0
_THRESHOLD_DEG_S = 30.0
_SMOOTHING_MS = 6.0  # on each side of a sample
_LEAST_SACCADE_DEG = 0.5  # a smaller move is noise
_LEAST_FIXATION_MS = 40.0  # a shorter rest is part of the saccade, as when the lens wobbles
_SETTLED_MS = 200.0  # what comes this much later cannot change an event


def detect_events(blocks: Iterable[Samples], px_per_deg: tuple[float, float]) -> Iterator[Event]:
    """The events of one recording. Only the samples since its last settled fixation are held."""
    scale = np.array(px_per_deg) if all(value > 0 for value in px_per_deg) else np.full(2, TYPICAL_PX_PER_DEG)
    held, done_ms = no_samples(), -math.inf
    for block in blocks:
        held = np.concatenate([held, block])
        events = [event for event in _events(held, scale) if event.start_ms >= done_ms]
        settled = [e.start_ms for e in events if isinstance(e, Fixation) and e.start_ms < held[-1, 0] - _SETTLED_MS]
        if settled:
            done_ms = settled[-1]
            yield from (event for event in events if event.start_ms < done_ms)
            # The saccade before that fixation stays, so that it is found to end in the same place again.
            saccades_ms = [e.start_ms for e in events if isinstance(e, Saccade) and e.start_ms < done_ms]
            held = held[held[:, 0] >= max(saccades_ms, default=-math.inf) - _SETTLED_MS]
    yield from (event for event in _events(held, scale) if event.start_ms >= done_ms)


def _events(samples: Samples, px_per_deg: NDArray[np.float64]) -> list[Event]:
    time_ms, position_px = samples[:, 0], samples[:, 1:3]
    interval_ms = float(np.median(np.diff(time_ms))) if len(samples) > 2 else 0
    if interval_ms <= 0:
        return []
    position_deg = position_px / px_per_deg
    speed = _speed_deg_s(position_deg, interval_ms)
    # Samples that are absent from the file end a fixation, as lost ones do.
    unknown = np.isnan(speed) | (np.diff(time_ms, prepend=time_ms[0]) > _LEAST_FIXATION_MS + 2 * interval_ms)
    moving = unknown | (speed > _THRESHOLD_DEG_S)

    def amplitude_deg(first: int, last: int) -> float:
        return math.dist(position_deg[max(first - 1, 0)], position_deg[min(last + 1, len(samples) - 1)])

    def timing(first: int, last: int) -> tuple[float, float, float]:
        return float(time_ms[first]), float(time_ms[last]), float(time_ms[last] - time_ms[first] + interval_ms)

    for first, last in _stretches(moving):
        if amplitude_deg(first, last) < _LEAST_SACCADE_DEG and not unknown[first : last + 1].any():
            moving[first : last + 1] = False
    for first, last in _stretches(~moving):
        if timing(first, last)[2] < _LEAST_FIXATION_MS:
            moving[first : last + 1] = True

    events: list[Event] = [Blink(*timing(*stretch)) for stretch in _stretches(np.isnan(position_px[:, 0]))]
    for first, last in _stretches(~moving):
        events.append(Fixation(*timing(first, last), *samples[first : last + 1, 1:].mean(0).round(1).tolist()))
    for first, last in _stretches(moving):
        (x0, y0), (x1, y1) = position_px[[first, last]].tolist()
        peak = float(np.fmax.reduce(speed[first : last + 1]).round())
        events.append(Saccade(*timing(first, last), x0, y0, x1, y1, round(amplitude_deg(first, last), 2), peak))
    return sorted(events, key=lambda event: event.start_ms)


def _speed_deg_s(position_deg: NDArray[np.float64], interval_ms: float) -> NDArray[np.float64]:
    """From the mean position just before each sample to the mean just after it. NaN at or beside a lost sample."""
    reach = min(max(1, round(_SMOOTHING_MS / interval_ms)), 12)
    weights = np.sign(np.arange(reach, -reach - 1, -1)) / (reach * (reach + 1) * interval_ms / 1000)
    x, y = (np.convolve(np.pad(axis, reach, "edge"), weights, "valid") for axis in position_deg.T)
    return np.hypot(x, y)


def _stretches(flags: NDArray[np.bool]) -> list[tuple[int, int]]:
    """The first and last position of each run of set flags."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(changes[0::2].tolist(), (changes[1::2] - 1).tolist(), strict=True))
