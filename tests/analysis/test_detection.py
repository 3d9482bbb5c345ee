import numpy as np
import pytest

from gazelab.analysis.detection import detect_events
from gazelab.domain.events import Blink, Fixation, Saccade
from scripts.benchmark_detection import agreement


def steps(rate_hz):
    """Eight noisy rests of 250 ms, 3° apart, with the eye lost for 50 ms in the middle of the fourth."""
    time_ms = np.arange(0, 2000, 1000 / rate_hz)
    x_px = 105 * (time_ms // 250) + np.random.default_rng(0).normal(0, 0.5, len(time_ms))
    samples = np.column_stack([time_ms, x_px, np.full((len(time_ms), 2), 300.0)])
    samples[(time_ms >= 848) & (time_ms < 900), 1:3] = np.nan
    return samples


@pytest.mark.parametrize("rate_hz", [250, 500, 2000])
def test_rests_become_fixations_and_a_blink_lies_within_a_saccade(rate_hz):
    events = list(detect_events([steps(rate_hz)], (35, 35)))
    fixations, saccades, (blink,) = ([e for e in events if isinstance(e, kind)] for kind in (Fixation, Saccade, Blink))
    assert [f.x_px for f in fixations] == pytest.approx([0, 105, 210, 315, 315, 420, 525, 630, 735], abs=0.3)
    assert (blink.start_ms, blink.duration_ms) == (848, 52)
    assert saccades[3].start_ms <= blink.start_ms and blink.end_ms <= saccades[3].end_ms
    assert saccades[0].amplitude_deg == pytest.approx(3, abs=0.1)
    assert sum(event.duration_ms for event in fixations + saccades) == 2000


@pytest.mark.parametrize("blocks", [2, 7, 90])
def test_the_size_of_the_blocks_changes_nothing(blocks):
    samples = steps(500)
    in_blocks, whole = (list(detect_events(np.array_split(samples, count), (35, 35))) for count in (blocks, 1))
    assert repr(in_blocks) == repr(whole)  # as text, in which NaN equals NaN


def test_detected_fixations_agree_with_eyelink_s_own(reference):
    found = agreement(reference / "asc/monoRemote500_textpage.asc")
    assert found.f1 > 0.95 and found.kappa > 0.85
