"""A first look at a reading, while the reader is still in the chair."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gazelab.domain.events import Fixation, Samples
from gazelab.domain.page import Page
from gazelab.domain.scenes import TrialReview
from gazelab.domain.settings import Settings
from gazelab.store.session import NO_PAGE, Attempt

_GAP_MS = 50  # between two samples
_DRIFT_LINES = 0.3  # at half a line, fixations fall on the wrong words
_OFF_TEXT = 0.25  # of the fixations
_FEWEST_FIXATIONS = 12  # for either of those two to mean anything

Period = tuple[int, float, float]  # page, start_ms, end_ms


def visible_periods(onsets: Sequence[tuple[int, float]], end_ms: float) -> list[Period]:
    return [(page, start, end) for (page, start), (_, end) in pairwise((*onsets, (NO_PAGE, end_ms))) if page != NO_PAGE]


def sample_loss(samples: Samples, periods: Sequence[Period]) -> tuple[float, bool]:
    """The share of the time with no gaze, whether the eye was lost or samples never came; and whether any never did."""
    total_ms = lost_ms = 0.0
    gap = False
    for _, start, end in periods:
        inside = samples[(samples[:, 0] >= start) & (samples[:, 0] < end)]
        steps = np.diff(inside[:, 0], prepend=start, append=end)
        absent_ms = float(steps[steps > _GAP_MS].sum())
        blind = float(np.isnan(inside[:, 1]).mean()) if len(inside) else 0.0
        total_ms += end - start
        lost_ms += absent_ms + blind * (end - start - absent_ms)
        gap |= absent_ms > 0
    return (round(lost_ms / total_ms, 4) if total_ms > 0 else 1.0), gap


def review(attempt: Attempt, pages: Sequence[Page], settings: Settings) -> TrialReview:
    periods = visible_periods(attempt.onsets, attempt.end_ms or 0)
    fixations = [event for event in attempt.files.events() if isinstance(event, Fixation) and math.isfinite(event.y_px)]
    on_page = tuple(
        tuple(f for f in fixations if any(n == page.number and start <= f.start_ms < end for n, start, end in periods))
        for page in pages
    )
    loss = attempt.data_loss or 0.0
    flags = []
    if attempt.link_gap:
        flags.append("Some data never came over the link. Importing this trial's EDF file can fill the gap.")
    if loss > settings.cleaning.max_data_loss:
        flags.append(f"Track loss: {loss:.0%} of the reading has no gaze, so it will count as missing.")
    elif loss > settings.tracker.warn_data_loss:
        flags.append(f"Track loss: {loss:.0%} of the reading has no gaze. Check the camera's thresholds.")
    flags += dict.fromkeys(filter(None, map(_drift, pages, on_page)))
    return TrialReview(tuple(pages), on_page, loss, tuple(flags))


def _drift(page: Page, fixations: Sequence[Fixation]) -> str:
    if len(fixations) < _FEWEST_FIXATIONS:
        return ""
    top, pitch = page.boxes[0].top, page.boxes[0].bottom - page.boxes[0].top
    y = np.array([fixation.y_px for fixation in fixations])
    outside = float(np.mean((y < top) | (y >= page.boxes[-1].bottom)))
    if outside > _OFF_TEXT:
        return f"Drift: {outside:.0%} of the fixations lie above or below the text. Calibrate again."
    # Lines repeat, so a height between them is an angle. Drift grows, so each half is looked at alone.
    turns = np.exp(2j * np.pi * ((y - top) / pitch - 0.5))
    lines = max((float(np.angle(half.mean())) / (2 * np.pi) for half in np.array_split(turns, 2)), key=abs)
    if abs(lines) > _DRIFT_LINES:
        return f"Drift: fixations lie about {abs(lines):.1f} of a line off the text. Calibrate again."
    return ""
