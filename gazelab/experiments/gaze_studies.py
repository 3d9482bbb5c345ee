"""Which gaze matters: the features (Table 7 of Mathias et al.), their weights (Table 4) and the readers (Table 8)."""

from dataclasses import replace

import pandas as pd

from gazelab.domain.features import FEATURES, Feature
from gazelab.experiments.findings import (
    OURS,
    PAPER,
    Findings,
    Plot,
    Table,
    by_prompt,
    paper_figures,
    plot_by_prompt,
)
from gazelab.experiments.network_results import Arm, run_arms
from gazelab.experiments.network_runs import NO_GAZE_LOSS, System
from gazelab.experiments.network_tables import prompts_seen
from gazelab.experiments.setup import Setup
from gazelab.scoring.network.settings import NetworkSettings

GRID_WEIGHTS = (0.001, 0.01, 0.05, 0.1, 0.5)
_PAPER_WEIGHTS = NetworkSettings().gaze_weights
_ALL_FEATURES, _NO_READERS, _ALL_READERS = "All features", "No gaze", "All readers"
_TABLE_7 = (0.0137, 0.0136, 0.0090, 0.0110, 0.0091)
_TABLE_8 = paper_figures(
    "12345678",
    {
        _NO_READERS: (0.816, 0.667, 0.677, 0.807, 0.806, 0.809, 0.792, 0.678),
        "One native speaker": (0.824, 0.679, 0.679, 0.812, 0.810, 0.815, 0.809, 0.679),
        _ALL_READERS: (0.833, 0.681, 0.698, 0.818, 0.815, 0.821, 0.806, 0.699),
    },
)


def ablation(setup: Setup) -> Findings:
    without = {f"Without {feature.title.lower()}": _weights_with(feature, 0.0) for feature in FEATURES}
    systems = {_ALL_FEATURES: _PAPER_WEIGHTS, **without}
    results = run_arms(setup, (arm for name, weights in systems.items() for arm in _arms(setup, name, weights)))
    tests = results.compare((_ALL_FEATURES, name) for name in without)
    fitted = tests.frame.drop_duplicates("baseline")[["difference", "low", "high"]].reset_index(drop=True)
    titles = [feature.title for feature in FEATURES]
    table = pd.DataFrame({"feature": titles, **fitted, PAPER: _TABLE_7})
    ours = fitted.assign(x=titles, y=fitted["difference"], source=OURS)
    points = pd.concat([ours, pd.DataFrame({"x": titles, "y": _TABLE_7, "source": PAPER})]).assign(series="QWK lost")
    title = "Table 7: QWK lost when one gaze feature is left out, with its 95% interval"
    return Findings(
        (Table("", title, table), Table("qwk", "QWK", by_prompt(results.runs, "qwk")), tests, results.runs_table()),
        (Plot("", title, points, "", "Difference in QWK"),),
        ("The paper's figures are means over all eight ASAP prompts.",),
    )


def grid(setup: Setup) -> Findings:
    """Each feature's weight is varied in turn, with the others at the paper's. The choice is made on dev alone."""
    cells = {f"{feature.key} {weight:g}": (feature, weight) for feature in FEATURES for weight in GRID_WEIGHTS}
    results = run_arms(setup, (a for name, cell in cells.items() for a in _arms(setup, name, _weights_with(*cell))))
    means = results.runs.groupby("system")[["dev_mse", "qwk"]].mean()
    table = pd.DataFrame(
        [(feature.title, weight, *means.loc[name]) for name, (feature, weight) in cells.items()],
        columns=["feature", "weight", "dev_mse", "test_qwk"],
    )
    best = table.loc[table.groupby("feature", sort=False)["dev_mse"].idxmin()].assign(paper_weight=_PAPER_WEIGHTS)
    points = table.rename(columns={"feature": "series", "weight": "x", "dev_mse": "y"}).assign(source=OURS)
    chosen = points[points["x"] == points["series"].map(best.set_index("feature")["paper_weight"])]
    points = pd.concat([points, chosen.assign(source=PAPER)])
    return Findings(
        (
            Table("", "Table 4: the weight of each gaze feature with the lowest dev error", best),
            Table("all", "Every weight tried", table),
            results.runs_table(),
        ),
        (Plot("", "Dev error by gaze weight; the paper's choices are hollow", points, "Weight", "Dev MSE", True),),
    )


def reader_subsets(setup: Setup) -> Findings:
    subsets = {f"Only {readers}": replace(setup.corpus, gaze=gaze) for readers, gaze in setup.reader_gaze.items()}
    arms = [
        *_arms(setup, _NO_READERS, NO_GAZE_LOSS),
        *(replace(arm, corpus=own) for name, own in subsets.items() for arm in _arms(setup, name, _PAPER_WEIGHTS)),
        *_arms(setup, _ALL_READERS, _PAPER_WEIGHTS),
    ]
    results = run_arms(setup, arms)
    table = Table("", "Table 8: QWK by whose gaze is learned", by_prompt(results.runs, "qwk", _TABLE_8))
    plain = Table("plain", "With plain rounding", by_prompt(results.runs, "plain_qwk", _TABLE_8))
    tests = results.compare((name, _NO_READERS) for name in (*subsets, _ALL_READERS))
    return Findings((table, plain, tests, results.runs_table()), (plot_by_prompt(table, "QWK"),))


def _weights_with(feature: Feature, weight: float) -> tuple[float, ...]:
    return tuple(weight if other == feature else usual for other, usual in zip(FEATURES, _PAPER_WEIGHTS, strict=True))


def _arms(setup: Setup, name: str, weights: tuple[float, ...]) -> list[Arm]:
    """As in the paper: co-attention for a prompt with gaze and an article, and self-attention for any other."""
    seen, arms = prompts_seen(setup), []
    for id in setup.prompts:
        co_attention = id in seen and bool(setup.corpus.prompts[id].article)
        arms.append(Arm(System(name, NetworkSettings(co_attention, gaze_weights=weights)), id, setup.seeds))
    return arms
