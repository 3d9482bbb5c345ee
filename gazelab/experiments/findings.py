"""What an experiment gives: tables, plots and sentences, with the paper's figures beside its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

OURS, PAPER = "gazelab", "paper"
MEAN = "mean"


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # ends its file's name; "" for the experiment's main table
    title: str
    frame: pd.DataFrame
    printed: bool = True  # False for a long table, which is only saved

    def __str__(self) -> str:
        return f"{self.title}\n{self.frame.to_string(index=False, na_rep='.', float_format='{:.4f}'.format)}"


@dataclass(frozen=True, eq=False)
class Plot:
    """Numeric `x` is drawn as lines, and text as dots side by side. The paper's points are hollow."""

    name: str
    title: str
    points: pd.DataFrame  # series, x, y; optionally source (OURS or PAPER), and low and high for an interval
    x_label: str
    y_label: str
    log_x: bool = False


@dataclass(frozen=True)
class Findings:
    tables: tuple[Table, ...]
    plots: tuple[Plot, ...] = ()
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n\n".join([*(str(table) for table in self.tables if table.printed), *self.notes])


def paper_figures(prompts: Sequence[str], rows: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    """A published table, as systems × prompts."""
    return pd.DataFrame.from_dict(dict(rows), orient="index", columns=list(prompts))


def by_prompt(runs: pd.DataFrame, value: str, paper: pd.DataFrame | None = None) -> pd.DataFrame:
    """Columns `system`, `source`, one for each prompt, and `mean`, from runs with `system`, `prompt` and `value`.

    Each system is followed by the paper's row for it, over the same prompts, if the paper has them all.
    """
    systems, prompts = runs["system"].unique(), list(runs["prompt"].unique())
    ours = runs.groupby(["system", "prompt"])[value].mean().unstack().reindex(index=systems, columns=prompts)
    sources = {OURS: ours}
    if paper is not None and set(prompts) <= set(paper.columns):
        sources[PAPER] = paper[prompts]
    rows = [
        [system, source, *figures.loc[system], figures.loc[system].mean(skipna=False)]
        for system in dict.fromkeys(name for figures in sources.values() for name in figures.index)
        for source, figures in sources.items()
        if system in figures.index
    ]
    return pd.DataFrame(rows, columns=["system", "source", *(f"prompt {id}" for id in prompts), MEAN])


def plot_by_prompt(table: Table, y_label: str) -> Plot:
    """The plot of a `by_prompt` table, for the systems that were run."""
    frame = table.frame
    frame = frame[frame["system"].isin(frame.loc[frame["source"] == OURS, "system"])]
    points = frame.melt(["system", "source"], var_name="x", value_name="y").rename(columns={"system": "series"})
    return Plot(table.name, table.title, points, "", y_label)
