import numpy as np
import pandas as pd
import pytest

from gazelab.scoring.blend import Blend, completed


def members(count, **noise):
    random = np.random.default_rng(0)
    gold = pd.Series(random.normal(size=count))
    return pd.DataFrame({name: gold + random.normal(0, spread, count) for name, spread in noise.items()}), gold


def test_a_blend_beats_its_members_and_drops_one_that_does_not_help():
    raw, gold = members(1000, kernel=0.6, ranker=20, network=0.6)
    blend = Blend.fit(raw, gold)
    assert blend.shares == pytest.approx({"kernel": 0.5, "network": 0.5}, abs=0.06)
    assert np.std(blend.apply(raw.drop(columns="ranker")) - gold) < 0.42


def test_a_members_own_scale_changes_nothing():
    raw, gold = members(200, kernel=0.6, ranker=0.7)
    rescaled = raw.assign(ranker=raw["ranker"] * 50 + 7)
    np.testing.assert_allclose(Blend.fit(rescaled, gold).apply(rescaled), Blend.fit(raw, gold).apply(raw))


@pytest.mark.parametrize(("dev", "counts"), [(10, False), (200, True)])
def test_a_network_counts_only_if_it_has_dev_essays_enough(dev, counts):
    raw, gold = members(1000, kernel=0.6, network=0.6)
    raw.loc[dev:, "network"] = np.nan
    blend = Blend.fit(completed(raw), gold)
    assert ("network" in blend.shares) == counts
    assert np.isfinite(blend.apply(completed(raw))).sum() == 1000


def test_members_that_say_nothing_give_the_mean_score():
    raw = pd.DataFrame({"kernel": [2.0] * 4, "ranker": [1.0] * 4})
    assert Blend.fit(raw, pd.Series([1.0, 2, 3, 4])).apply(raw).tolist() == [2.5] * 4
