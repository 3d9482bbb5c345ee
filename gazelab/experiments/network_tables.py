"""Tables 5 and 6 of Mathias et al. (2020), and whether their gain from gaze is real."""

from collections.abc import Sequence

import pandas as pd

from gazelab.domain.errors import require
from gazelab.experiments import network_runs as systems
from gazelab.experiments.findings import Findings, Plot, Table, by_prompt, paper_figures, plot_by_prompt
from gazelab.experiments.network_results import Arm, run_arms
from gazelab.experiments.network_runs import System
from gazelab.experiments.setup import Setup

_TABLE_5 = paper_figures(
    "3456",
    {
        systems.SELF_ATTENTION.name: (0.677, 0.807, 0.806, 0.809),
        systems.CO_ATTENTION.name: (0.689, 0.809, 0.812, 0.813),
        systems.CO_ATTENTION_GAZE.name: (0.698, 0.818, 0.815, 0.821),
        "Taghipour and Ng (2016)": (0.683, 0.795, 0.818, 0.813),
        "Dong and Zhang (2016)": (0.662, 0.778, 0.800, 0.809),
        "Tay et al. (2018)": (0.695, 0.788, 0.815, 0.810),
    },
)
_TABLE_6 = paper_figures(
    "1278",
    {
        systems.ONLY_PROMPT.name: (0.816, 0.667, 0.792, 0.678),
        systems.EXTRA_ESSAYS.name: (0.828, 0.672, 0.802, 0.685),
        systems.EXTRA_ESSAYS_GAZE.name: (0.833, 0.681, 0.806, 0.699),
        "Taghipour and Ng (2016)": (0.775, 0.687, 0.805, 0.594),
        "Dong and Zhang (2016)": (0.805, 0.613, 0.758, 0.644),
        "Tay et al. (2018)": (0.832, 0.684, 0.800, 0.697),
    },
)


def table_5(setup: Setup) -> Findings:
    rows = (systems.SELF_ATTENTION, systems.CO_ATTENTION, systems.CO_ATTENTION_GAZE)
    return _table("Table 5", setup, rows, _prompts_with_gaze(setup), _TABLE_5)


def table_6(setup: Setup) -> Findings:
    seen = prompts_seen(setup)
    unseen = setup.chosen_prompts or [id for id in setup.prompts if id not in seen]
    require(bool(unseen), "Table 6 is about prompts with no gaze, and every prompt here has some.")
    require(seen.isdisjoint(unseen), f"Table 6 is about prompts with no gaze: leave out {', '.join(sorted(seen))}.")
    rows = (systems.ONLY_PROMPT, systems.EXTRA_ESSAYS, systems.EXTRA_ESSAYS_GAZE)
    return _table("Table 6", setup, rows, unseen, _TABLE_6)


def gaze_effect(setup: Setup) -> Findings:
    """Co-attention with and without gaze over two seeds, and a one-seed control with the gaze shuffled."""
    seeds = setup.chosen_seeds or (0, 1)
    real, none, shuffled = systems.CO_ATTENTION_GAZE, systems.CO_ATTENTION, systems.CO_ATTENTION_SHUFFLED
    plan = ((none, seeds), (real, seeds), (shuffled, seeds[:1]))
    results = run_arms(setup, (Arm(system, id, own) for system, own in plan for id in _prompts_with_gaze(setup)))
    tests = results.compare([(real.name, none.name), (shuffled.name, none.name), (real.name, shuffled.name)]).frame
    names = tests["system"] + "\nminus\n" + tests["baseline"]
    points = tests.assign(series="Rounding: " + tests["rounding"], x=names, y=tests["difference"])
    gain = tests.iloc[0]
    verdict = "helps" if gain["low"] > 0 else "harms" if gain["high"] < 0 else "makes no measurable difference"
    return Findings(
        (
            Table("", "Difference in QWK, with a 95% paired bootstrap interval over essays", tests),
            Table("qwk", "Mean test QWK", by_prompt(results.runs, "qwk")),
            results.runs_table(),
        ),
        (Plot("", "Does gaze help?", points, "", "Difference in QWK, with 95% interval"),),
        (f"Gaze {verdict}: {gain['difference']:+.4f} QWK ({gain['low']:+.4f} to {gain['high']:+.4f}).",),
    )


def prompts_seen(setup: Setup) -> set[str]:
    """The prompts that have gaze of their own."""
    require(bool(setup.corpus.gaze), "This experiment needs gaze. Put it in gaze/binned.tsv, or give --gaze.")
    return {row.essay.prompt_id for row in setup.corpus.gaze}


def _prompts_with_gaze(setup: Setup) -> Sequence[str]:
    seen = prompts_seen(setup)
    fitting = [id for id in setup.corpus.targets if id in seen and setup.corpus.prompts[id].article]
    require(
        bool(fitting) and set(setup.chosen_prompts) <= set(fitting),
        "This experiment is about prompts that have both gaze and a source article (articles/<prompt>.txt). "
        f"Here those are: {', '.join(fitting) or 'none'}.",
    )
    return setup.chosen_prompts or fitting


def _table(title: str, setup: Setup, rows: Sequence[System], prompts: Sequence[str], paper: pd.DataFrame) -> Findings:
    """The last system is the one with gaze, and is tested against the others."""
    results = run_arms(setup, (Arm(system, id, setup.seeds) for system in rows for id in prompts))
    fitted = Table("", f"{title}: QWK with cut points fitted on dev", by_prompt(results.runs, "qwk", paper))
    plain = Table("plain", f"{title}: QWK with plain rounding", by_prompt(results.runs, "plain_qwk", paper))
    tests = results.compare((rows[-1].name, baseline.name) for baseline in reversed(rows[:-1]))
    plots = (plot_by_prompt(fitted, "QWK"), plot_by_prompt(plain, "QWK"))
    return Findings((fitted, plain, tests, results.runs_table()), plots)
