"""An evaluation as one HTML file that needs no other. It keeps to the HTML that Qt's text view can show."""

import base64
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

import pandas as pd

from gazelab.experiments.cross_validation import LENGTH_ONLY
from gazelab.experiments.evaluation import Evaluation
from gazelab.experiments.findings import Plot
from gazelab.experiments.plots import write_plot
from gazelab.scoring.calibration import COVERAGE
from gazelab.scoring.flags import Flag

_STYLE = """
body { font-family: system-ui, sans-serif; max-width: 62em; margin: 1em auto; padding: 0 1em; line-height: 1.4; }
table { border-collapse: collapse; margin: 6px 0; }
th, td { padding: 3px 9px; border-bottom: 1px solid #b0b6be; }
h2 { margin-top: 26px; }
img { max-width: 100%; }
"""
_SHARES = ("exact", "adjacent", "coverage", "flagged", "share")
_AGREEMENT = {"exact": "Exact", "adjacent": "Adjacent", "r": "r", "smd": "SMD"}
_BY_FOLD = {"qwk_by_fold": "QWK, mean of folds", "qwk_plain": "The same, plain rounding"}
_PROMPT = {"prompt": "Prompt", "essays": "Essays"}
_NOTABLE_DSM = 0.1


def headline(evaluation: Evaluation) -> str:
    ours, length = (evaluation.accuracy(name).iloc[-1] for name in (evaluation.model, LENGTH_ONLY))
    over = f"Mean QWK over {len(evaluation.scales)} prompts" if len(evaluation.scales) > 1 else "QWK"
    return (
        f"{over} of {evaluation.model}: {ours['qwk']:.3f} (95% interval {ours['qwk_low']:.3f} to "
        f"{ours['qwk_high']:.3f}), on {ours['essays']:,.0f} essays. Length alone gives {length['qwk']:.3f}."
    )


def report_html(evaluation: Evaluation, warnings: Sequence[str], method: Sequence[str]) -> str:
    title = f"Evaluation of the {evaluation.model} scorer"
    parts = [
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>',
        f"<style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>",
        *(f"<p><b>{escape(line)}</b></p>" for line in (headline(evaluation), *warnings)),
        *_agreement(evaluation),
        *_comparison(evaluation),
        *_raters(evaluation),
        *_subgroups(evaluation),
        *_safety(evaluation),
        *_section("Confusion matrices", "People's scores run down, and the model's across."),
        *(f"<h3>Prompt {escape(id)}</h3>{_matrix(evaluation.confusion(id))}" for id in evaluation.scales),
        *_section("Method", *method),
        "</body></html>\n",
    ]
    return "\n".join(parts)


def _agreement(evaluation: Evaluation) -> Iterator[str]:
    ours, length = evaluation.accuracy(evaluation.model), evaluation.accuracy(LENGTH_ONLY)
    yield from _section(
        "Agreement with people",
        "QWK is quadratic weighted kappa: 1 is full agreement and 0 is chance. Brackets hold 95% bootstrap intervals "
        "over essays. Adjacent agreement allows one step of the scale. The correlation r uses unrounded scores. SMD, "
        "the standardised mean difference, is the model's mean less people's, in their standard deviations.",
    )
    columns = _PROMPT | {"qwk": "QWK", "length": "Length only, QWK"} | _AGREEMENT | {"rmse": "RMSE"}
    baseline = {f"length{end}": length[f"qwk{end}"] for end in ("", "_low", "_high")}
    yield _table(ours.assign(**baseline), columns)
    yield _chart({evaluation.model: ours, LENGTH_ONLY: length})
    yield "<p>Papers average QWK over the folds, and most round the unrounded score plainly, with no cut points:</p>"
    yield _table(ours, {"prompt": "Prompt"} | _BY_FOLD)


def _comparison(evaluation: Evaluation) -> Iterator[str]:
    table = evaluation.comparison()
    columns = {"system": "System", "qwk": "QWK"} | _BY_FOLD | {"lead": f"Lead of {evaluation.model}"}
    text = "Means over the prompts. A lead is measured on the same essays: it is clear if its interval is above 0."
    if table["share"].notna().any():
        columns["share"] = "Mean weight"
        text += " The lead over the ensemble without a member is what leaving that member out costs."
    yield from _section("Beside other systems", text)
    yield _table(table, columns)


def _raters(evaluation: Evaluation) -> Iterator[str]:
    table, title = evaluation.raters(), "Human–human agreement and PRMSE"
    if table.empty:
        yield from _section(title, "The file has no two raters' scores for these essays. Name them with --raters.")
        return
    yield from _section(
        title,
        f"Agreement is between {' and '.join(evaluation.details.ratings)}. PRMSE is the share of the variance in true "
        "scores that unrounded scores explain, once the raters' own error is allowed for. It needs several hundred "
        "essays with two scores to be steady. Where the gold score is the raters' sum, predictions are halved.",
    )
    extra = {"gold_is": "Gold score is", "prmse": "PRMSE", "prmse_length": "Length only, PRMSE"}
    yield _table(table, _PROMPT | {"qwk": "QWK"} | _AGREEMENT | extra)


def _subgroups(evaluation: Evaluation) -> Iterator[str]:
    table = evaluation.subgroups()
    if table.empty:
        yield from _section("Subgroups", "No column of subgroups was found. Name any with --subgroups.")
        return
    yield from _section(
        "Subgroups",
        "DSM is the difference of standardised means, with scores standardised within each prompt. Above 0, the model "
        f"places a group higher than people do. Check a group whose DSM is beyond ±{_NOTABLE_DSM} and clear of 0.",
    )
    notable = (table["dsm"].abs() > _NOTABLE_DSM) & (table["dsm_low"] * table["dsm_high"] > 0)
    columns = {"column": "Column", "group": "Group", "essays": "Essays", "qwk": "QWK", "exact": "Exact", "dsm": "DSM"}
    yield _table(table.assign(note=notable.map({True: "check", False: ""})), columns | {"note": "Note"})


def _safety(evaluation: Evaluation) -> Iterator[str]:
    yield from _section(
        "Intervals and flags",
        f"Each score has an interval that should hold the gold score {COVERAGE:.0%} of the time. Coverage is how "
        "often it did. Flagged essays are those that a person should read; they count in every figure here.",
    )
    table = evaluation.accuracy(evaluation.model).merge(evaluation.flags().astype(object), how="left", on="prompt")
    columns = {"prompt": "Prompt", "coverage": "Coverage", "width": "Mean width", "flagged": "Flagged"}
    yield _table(table, columns | {flag.value: flag.replace("_", " ").capitalize() for flag in Flag})


def _section(title: str, *paragraphs: str) -> Iterator[str]:
    yield f"<h2>{escape(title)}</h2>"
    yield from (f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)


def _table(table: pd.DataFrame, titles: Mapping[str, str]) -> str:
    """The titled columns. One that has `_low` and `_high` beside it shows its interval."""

    def cell(row: Mapping[str, object], name: str) -> str:
        text = _text(row[name], name)
        if text and pd.notna(row.get(f"{name}_low")):
            text += f" ({_text(row[f'{name}_low'], name)} to {_text(row[f'{name}_high'], name)})"
        return f'<td align="{side(name)}" style="white-space: nowrap">{escape(text)}</td>'

    def side(name: str) -> str:
        return "left" if isinstance(table[name].iloc[0], str) else "right"

    head = (f'<th align="{side(name)}">{escape(title)}</th>' for name, title in titles.items())
    return _grid([head, *([cell(row, name) for name in titles] for row in table.to_dict("records"))])


def _text(value: object, column: str) -> str:
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else str(value)
    return "" if pd.isna(value) else format(value, ".1%" if column in _SHARES else "z.3f")


def _matrix(counts: pd.DataFrame) -> str:
    def cell(count: int) -> str:
        depth = (count / counts.to_numpy().max()) ** 0.5
        fill = "#" + "".join(f"{round(255 + (end - 255) * depth):02x}" for end in (0, 84, 147))
        ink = "#ffffff" if depth > 0.65 else "#000000"
        return f'<td align="right" bgcolor="{fill}" style="color: {ink}">{count or ""}</td>'

    head = ["<th></th>", *(f"<th>{name}</th>" for name in counts)]
    return _grid([head, *([f"<th>{name}</th>", *map(cell, row)] for name, row in counts.iterrows())])


def _grid(rows: Iterable[Iterable[str]]) -> str:
    return "<table>" + "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows) + "</table>"


def _chart(tables: Mapping[str, pd.DataFrame]) -> str:
    names = {"prompt": "x", "qwk": "y", "qwk_low": "low", "qwk_high": "high"}
    points = pd.concat(table[list(names)].assign(series=name) for name, table in tables.items()).rename(columns=names)
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "chart.png")
        write_plot(Plot("", "QWK with 95% intervals", points, "Prompt", "QWK"), image)
        source = f"data:image/png;base64,{base64.b64encode(image.read_bytes()).decode()}"
    return f'<p style="line-height: 100%"><img width="720" alt="QWK by prompt" src="{source}"></p>'
