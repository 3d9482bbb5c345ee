"""Draw an experiment's plot."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gazelab.experiments.findings import OURS, PAPER, Plot
from gazelab.formats.atomic import atomic_file

# Okabe and Ito's colours, which stay distinct to colour-blind readers; the markers do so in grey print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vPX<>"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def write_plot(plot: Plot, path: Path) -> None:
    with rc_context(_STYLE), atomic_file(path) as partial:
        figure = Figure((9, 5), layout="constrained")
        axes = figure.add_subplot(xlabel=plot.x_label, ylabel=plot.y_label)
        figure.suptitle(plot.title, wrap=True)
        _draw(axes, plot)
        axes.grid(axis="y", alpha=0.3)
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        figure.savefig(partial, dpi=150)


def _draw(axes: Axes, plot: Plot) -> None:
    points = plot.points if "source" in plot.points else plot.points.assign(source=OURS)
    series, ticks = list(points["series"].unique()), list(points["x"].unique())
    numeric = pd.api.types.is_numeric_dtype(points["x"])
    for (name, source), own in points.groupby(["series", "source"], sort=False):
        index, published = series.index(name), source == PAPER
        colour = _COLOURS[index % len(_COLOURS)]
        aside = 0.6 * ((index + 0.5) / len(series) - 0.5)
        x = own["x"] if numeric else own["x"].map(ticks.index) + aside
        axes.plot(
            x,
            own["y"],
            label=f"{name} (paper)" if published else name,
            color=colour,
            marker=_MARKERS[index % len(_MARKERS)],
            markersize=9 if published else 6,
            markerfacecolor="none" if published else colour,
            linestyle=("--" if published else "-") if numeric else "none",
        )
        if "low" in own:
            axes.vlines(x, own["low"], own["high"], color=colour)
    if points["y"].min() < 0 < points["y"].max() or ("low" in points and points["low"].min() < 0):
        axes.axhline(0, color="grey", linewidth=0.8)
    if not numeric:
        axes.set_xticks(range(len(ticks)), ticks)
        axes.set_xlim(-0.5, len(ticks) - 0.5)
    elif plot.log_x:
        axes.set_xscale("log")
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.minorticks_off()
