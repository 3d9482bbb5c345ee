import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from gazelab.domain.gaze import TRIAL, Gaze


@given(st.lists(st.integers(0, 3), min_size=1, max_size=5), st.data())
def test_some_trials_keep_their_own_events_in_the_order_asked_for(counts, data):
    rows = data.draw(st.lists(st.sampled_from(range(len(counts))), unique=True))
    events = [(trial, 10.0 * trial + number) for trial, count in enumerate(counts) for number in range(count)]
    gaze = Gaze(pd.DataFrame({TRIAL: range(len(counts))}), pd.DataFrame(events, columns=["trial", "start_ms"]))
    part = gaze.only(rows)
    assert part.trials[TRIAL].to_dict() == dict(enumerate(rows))
    expected = [[place, 10 * trial + number] for place, trial in enumerate(rows) for number in range(counts[trial])]
    assert part.fixations[["trial", "start_ms"]].to_numpy().tolist() == expected
    assert part.fixations.index.tolist() == list(range(len(expected)))
    assert gaze.fixations["trial"].tolist() == [trial for trial, _ in events]
