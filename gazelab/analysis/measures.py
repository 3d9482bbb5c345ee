"""Word measures: Data Viewer's, by its rules, and the textbook ones that differ from them."""

import numpy as np
import pandas as pd

from gazelab.analysis.hits import OUTSIDE
from gazelab.analysis.scanpath import Scanpath, Values
from gazelab.domain.gaze import EDGES, MISSING, Gaze

# The columns of `Gaze.areas` that describe an area, and their names in a report.
AREA_COLUMNS = {
    "area_id": "IA_ID",
    "label": "IA_LABEL",
    **{name: f"IA_{name.upper()}" for name in (*EDGES, "page", "line", "sentence")},
}
_ORDINALS = {"FIRST": 1, "SECOND": 2, "THIRD": 3}

_Measures = dict[str, Values]


def word_report(gaze: Gaze) -> pd.DataFrame:
    """The interest-area report: a row per area of each trial."""
    areas, path = gaze.areas, Scanpath(gaze)
    trial = areas["trial"].to_numpy()
    measures = _totals(path, trial) | _fixations(path) | _runs(path) | _entry(path, areas) | _regressions(path)
    measures |= _first_pass(measures, areas)

    given = areas["given"].to_numpy()
    no_data = ~areas["shown"].to_numpy() | trials_without_data(gaze)[trial]
    for name, values in measures.items():
        values[given] = areas[name].to_numpy(float)[given] if name in areas else np.nan
        values[no_data] = np.nan
    described = areas[list(AREA_COLUMNS)].rename(columns=AREA_COLUMNS)
    described["TRIAL_IA_COUNT"] = np.bincount(trial)[trial]
    return with_trial_columns(gaze, trial, described, pd.DataFrame(measures))


def trials_without_data(gaze: Gaze) -> np.ndarray:
    return gaze.trials[MISSING].notna().to_numpy() if MISSING in gaze.trials else np.zeros(len(gaze.trials), bool)


def with_trial_columns(gaze: Gaze, trial: np.ndarray, *tables: pd.DataFrame) -> pd.DataFrame:
    """Tables side by side, after the columns of each row's trial."""
    return pd.concat([table.reset_index(drop=True) for table in (gaze.trials.take(trial), *tables)], axis=1)


def _totals(path: Scanpath, trial: np.ndarray) -> _Measures:
    """Over the whole trial. The trial's own totals include fixations outside every area."""
    dwell_ms, count = np.nan_to_num(path.total(path.of_hits("duration_ms"))), np.nan_to_num(path.total(1))
    trial_ms, trial_count = path.trial_total(path.fixations["duration_ms"])[trial], path.trial_total(1)[trial]
    return {
        "IA_DWELL_TIME": dwell_ms,
        "IA_DWELL_TIME_%": np.round(dwell_ms / np.where(trial_ms, trial_ms, 1), 4),
        "IA_FIXATION_COUNT": count,
        "IA_FIXATION_%": np.round(count / np.maximum(trial_count, 1), 4),
        "IA_RUN_COUNT": np.nan_to_num(path.total(path.starts_run)),
        "TRIAL_DWELL_TIME": trial_ms,
        "TRIAL_FIXATION_COUNT": trial_count,
        "TRIAL_TOTAL_VISITED_IA_COUNT": np.bincount(trial, count > 0)[trial].astype(float),
    }


def _fixations(path: Scanpath) -> _Measures:
    """The nth fixation on the area, whenever it happened."""
    facts = {"DURATION": "duration_ms", "TIME": "start_ms", "X": "x_px", "Y": "y_px"}
    values = {name: path.of_hits(column) for name, column in facts.items()} | {"RUN": path.run}
    chosen = {ordinal: path.nth == n for ordinal, n in _ORDINALS.items()} | {"LAST": path.is_last}
    return {
        f"IA_{ordinal}_FIXATION_{name}": path.pick(values[name], where)
        for ordinal, where in chosen.items()
        for name in values
        if (ordinal, name) != ("FIRST", "RUN")
    }


def _runs(path: Scanpath) -> _Measures:
    """The nth run of consecutive fixations on the area, whenever it happened."""
    last_run = path.pick(path.run, path.is_last)[path.area]
    duration_ms, start_ms, end_ms = map(path.of_hits, ("duration_ms", "start_ms", "end_ms"))
    measures = {}
    for ordinal, run in (*_ORDINALS.items(), ("LAST", last_run)):
        within = path.run == run
        measures[f"IA_{ordinal}_RUN_DWELL_TIME"] = path.total(duration_ms, within)
        measures[f"IA_{ordinal}_RUN_FIXATION_COUNT"] = path.total(1, within)
        measures[f"IA_{ordinal}_RUN_START_TIME"] = path.pick(start_ms, within & path.starts_run)
        measures[f"IA_{ordinal}_RUN_END_TIME"] = path.pick(end_ms, within & path.ends_run)
    return measures


def _entry(path: Scanpath, areas: pd.DataFrame) -> _Measures:
    """How the area was first reached."""

    def at_first(of_fixations: np.ndarray) -> Values:
        return path.pick(of_fixations[path.fixation], path.is_first)

    left, x = areas["left"].to_numpy(), path.fixations["x_px"].to_numpy()
    area_id = np.append(areas["area_id"], np.nan)[path.place]  # OUTSIDE picks the last
    progressive = path.pick(path.is_progressive(), path.is_first)
    return {
        "IA_SKIP": (progressive != 1).astype(float),
        "IA_FIRST_FIX_PROGRESSIVE": progressive,
        "IA_FIRST_FIXATION_INDEX": at_first(path.fixations["number"].to_numpy()),
        "IA_FIRST_FIXATION_RUN_INDEX": at_first(path.trial_run()),
        "IA_FIRST_FIXATION_PREVIOUS_FIX_IA": at_first(path.neighbour(area_id, -1)),
        "IA_FIRST_FIXATION_VISITED_IA_COUNT": at_first(path.areas_visited_before()),
        "IA_FIRST_RUN_LANDING_POSITION": np.round(at_first(x) - left, 2),
        "IA_FIRST_RUN_LAUNCH_SITE": np.round(left - at_first(path.neighbour(x, -1)), 2),
    }


def _regressions(path: Scanpath) -> _Measures:
    """Moves back in the text. A fixation outside every area, between the two, cancels one."""
    previous, following = (path.neighbour(path.place, step, OUTSIDE)[path.fixation] for step in (-1, 1))
    goes_back = path.ends_run & (following != OUTSIDE) & (following < path.area)
    window_end = path.go_past_end()
    in_window = path.fixation < window_end
    on_areas_ms = np.append(0, np.cumsum(np.where(path.place != OUTSIDE, path.fixations["duration_ms"], 0)))
    window_ms = np.round(on_areas_ms[window_end] - on_areas_ms[path.fixation], 3)
    measures = {
        "IA_REGRESSION_PATH_DURATION": path.pick(window_ms, path.is_first),
        "IA_SELECTIVE_REGRESSION_PATH_DURATION": path.total(path.of_hits("duration_ms"), in_window),
    }
    kinds = {"IN": previous > path.area, "OUT": goes_back & in_window & path.is_progressive(), "OUT_FULL": goes_back}
    for kind, happens in kinds.items():
        count = path.total(happens)
        measures |= {f"IA_REGRESSION_{kind}": np.sign(count), f"IA_REGRESSION_{kind}_COUNT": count}
    return measures


def _first_pass(measures: _Measures, areas: pd.DataFrame) -> _Measures:
    """Measures that exist only for an area that was not skipped, and the two that complement them."""

    def unless_skipped(name: str) -> Values:
        return np.where(measures["IA_SKIP"] == 0, measures[name], np.nan)

    first_ms, gaze_ms = unless_skipped("IA_FIRST_FIXATION_DURATION"), unless_skipped("IA_FIRST_RUN_DWELL_TIME")
    fixated = measures["IA_FIXATION_COUNT"] > 0
    trial, area_id = areas["trial"].to_numpy(), areas["area_id"].to_numpy()
    next_adjoins = (np.roll(trial, -1) == trial) & (np.roll(area_id, -1) == area_id + 1)
    return {
        "IA_SPILLOVER": np.where(next_adjoins & (measures["IA_SKIP"] == 0), np.roll(first_ms, -1), np.nan),
        "IA_GAZE_DURATION": gaze_ms,
        "IA_FIRST_PASS_FIRST_FIXATION_DURATION": first_ms,
        "IA_SINGLE_FIXATION_DURATION": np.where(measures["IA_FIRST_RUN_FIXATION_COUNT"] == 1, first_ms, np.nan),
        "IA_GO_PAST_TIME": unless_skipped("IA_REGRESSION_PATH_DURATION"),
        "IA_REREADING_TIME": np.where(fixated, measures["IA_DWELL_TIME"] - np.nan_to_num(gaze_ms), np.nan),
        "IA_NEVER_FIXATED": (~fixated).astype(float),
    }
