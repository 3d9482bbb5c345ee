"""A recording as Gaze, as samples, or as counts."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from gazelab.analysis.detection import TYPICAL_PX_PER_DEG, detect_events
from gazelab.domain import gaze as columns
from gazelab.domain.events import Blink, Fixation, Saccade, Samples
from gazelab.domain.gaze import Eye, Gaze, InputOptions
from gazelab.formats.asc.messages import AreaReader, Conditions, trial_variables
from gazelab.formats.asc.samples import stream_samples
from gazelab.formats.asc.scan import EVENT_WIDTHS, Recording, Scan, scan_asc
from gazelab.formats.asc.trials import Trial, find_trials
from gazelab.formats.ias import Area
from gazelab.formats.tables import header_key
from gazelab.formats.variables import variable_columns

log = logging.getLogger(__name__)

_KINDS = {"FIX": Fixation, "SACC": Saccade, "BLINK": Blink}
_KIND_OF = {kind: key for key, kind in _KINDS.items()}


@dataclass(frozen=True)
class RecordingCounts:
    """Lines as they are in the file, for both eyes; then facts from the samples of the eye in use."""

    recordings: int
    samples: int
    fixations: int
    saccades: int
    blinks: int
    messages: int
    missing_samples: int
    mean_x_px: float | None
    eye: str
    trials: int
    sample_rates_hz: list[float]
    trial_variables: list[str]
    usual_messages: list[str]  # those in most trials: candidates for the start and end of reading


def read_asc(path: Path, options: InputOptions, name: Path | None = None) -> Gaze:
    """`name` is the user's file, where `path` is a converted copy of it."""
    file = _AscFile(path, options, name or path)
    file.read_samples(detect=True)
    gaze = Gaze(
        file.trial_table(),
        fixations=file.events("FIX"),
        saccades=file.events("SACC"),
        blinks=file.events("BLINK"),
        areas=pd.DataFrame() if options.areas else file.areas(),
        onsets=file.onsets(),
    )
    file.scan.notes.warn()
    if any(len(recording.eyes) == 2 for recording in file.eyes):
        log.info("%s has both eyes; the %s is used.", file.scan.notes.path, file.eye_names(file.scan.recordings))
    return gaze


def count_asc(path: Path, options: InputOptions, name: Path | None = None) -> RecordingCounts:
    file = _AscFile(path, options, name or path)
    file.read_samples(detect=False)
    Conditions(file.scan)  # for their warnings
    file.areas()
    file.scan.notes.warn()
    seen = Counter(
        text for trial in file.trials for text in dict.fromkeys(m.text for m in trial.messages if _is_marker(m.text))
    )
    return RecordingCounts(
        len(file.scan.recordings),
        *(file.scan.counts[keyword] for keyword in ("", "EFIX", "ESACC", "EBLINK", "MSG")),  # type: ignore[arg-type]
        missing_samples=file.lost_count,
        mean_x_px=file.x_sum_px / file.tracked_count if file.tracked_count else None,
        eye=file.eye_names(file.scan.recordings),
        trials=len(file.trials),
        sample_rates_hz=sorted({r.rate_hz for r in file.scan.recordings if r.rate_hz > 0}),
        trial_variables=list({name: None for variables in trial_variables(file.trials) for name in variables}),
        usual_messages=[text for text, count in seen.items() if count * 2 > len(file.trials)][:40],
    )


def read_trial_samples(path: Path, options: InputOptions, name: Path | None = None) -> Iterator[tuple[int, Samples]]:
    """Each trial's row number and the samples of its reading period. Warnings are left to `read_asc`."""
    file = _AscFile(path, options, name or path)
    pieces = (piece for block in stream_samples(file.scan, file.eyes) for piece in file.by_trial(*block))
    for row, own in groupby(pieces, key=lambda piece: piece[0]):
        samples = np.concatenate([piece for _, piece in own])
        samples[:, 0] -= file.trials[row].start_ms
        yield row, samples


def _is_marker(text: str) -> bool:
    housekeeping = (
        "!",
        "RECCFG",
        "ELCL",
        "GAZE_COORDS",
        "THRESHOLDS",
        "PUPIL_",
        "CAMERA_",
        "VALIDATE",
        "REGION",
        "DELAY",
    )
    return bool(text) and not text.startswith(housekeeping)


def _choose_eyes(scan: Scan, wanted: Eye | None) -> Mapping[Recording, Eye]:
    """One eye for each recording. Unless told, the right; but the left if it alone was ever seen to fixate."""
    fixating = {eye for recording in scan.recordings for kind, eye in recording.events if kind == "FIX"}
    preferred = wanted or (Eye.LEFT if fixating == {Eye.LEFT} else Eye.RIGHT)
    eyes: dict[Recording, Eye] = {}
    previous = None
    for recording in scan.recordings:
        tracked = recording.eyes or [eye for _, eye in recording.events] or [preferred]
        eyes[recording] = eye = preferred if preferred in tracked else tracked[0]
        if wanted and eye != wanted:
            scan.notes.add(f"the {wanted} eye was not tracked, so the {eye} is used.", recording.start_line)
        elif previous and eye != previous:
            scan.notes.add("the tracked eye changes here; each recording uses its own.", recording.start_line)
        previous = eye
    return eyes


class _AscFile:
    def __init__(self, path: Path, options: InputOptions, name: Path) -> None:
        self.scan = scan_asc(path, name)
        self.eyes = _choose_eyes(self.scan, options.eye)
        self.trials = find_trials(self.scan, options)
        self._rows: dict[Recording, list[int]] = defaultdict(list)
        for row, trial in enumerate(self.trials):
            for recording in trial.recordings:
                self._rows[recording].append(row)
        self._detected: set[Recording] = set()
        self._sample_counts = np.zeros((len(self.trials), 2))  # lost, and all
        self.lost_count, self.tracked_count, self.x_sum_px = 0, 0, 0.0

    def by_trial(self, recording: Recording, samples: Samples) -> Iterator[tuple[int, Samples]]:
        for row in self._rows[recording]:
            trial = self.trials[row]
            own = samples[slice(*np.searchsorted(samples[:, 0], [trial.from_ms, trial.to_ms]))]
            own = own[trial.page_at(own[:, 0]) > 0] if trial.pages else own
            if len(own):
                yield row, own

    def read_samples(self, detect: bool) -> None:
        """Tally the samples as they stream by, and find the events of recordings that have none."""
        for recording, own in groupby(stream_samples(self.scan, self.eyes), key=lambda block: block[0]):
            blocks = (self._tallied(*block) for block in own)
            if not recording.events:
                self._note_detection(recording)
                if detect:
                    self._detected.add(recording)
                    for event in detect_events(blocks, recording.px_per_deg):
                        key = _KIND_OF[type(event)], self.eyes[recording]
                        recording.events[key].append(list(vars(event).values()))
            for _ in blocks:
                pass

    def _tallied(self, recording: Recording, samples: Samples) -> Samples:
        lost = np.count_nonzero(np.isnan(samples[:, 1]))
        self.lost_count += int(lost)
        self.tracked_count += int(len(samples) - lost)
        self.x_sum_px += float(np.nansum(samples[:, 1]))
        for row, own in self.by_trial(recording, samples):
            self._sample_counts[row] += np.count_nonzero(np.isnan(own[:, 1])), len(own)
        return samples

    def _note_detection(self, recording: Recording) -> None:
        cause = "this recording has samples but no events, so reports detect fixations by velocity"
        if not min(recording.px_per_deg) > 0:
            cause += f", assuming {TYPICAL_PX_PER_DEG:g} pixels per degree"
        self.scan.notes.add(f"{cause}.", recording.start_line)

    def eye_names(self, recordings: list[Recording]) -> str:
        return " and ".join(dict.fromkeys(self.eyes[recording] for recording in recordings))

    def events(self, kind: str) -> pd.DataFrame:
        """Those that overlap a reading period, cut to it and timed from its start."""
        names = [field.name for field in fields(_KINDS[kind])]
        pieces = [np.empty((0, len(names) + 2))]
        for recording, rows in self._rows.items():
            events = np.array(recording.events.get((kind, self.eyes[recording]), [])).reshape(-1, EVENT_WIDTHS[kind])
            events = events[np.argsort(events[:, 0], kind="stable")]
            latest_end_ms = np.maximum.accumulate(events[:, 1])
            for row in rows:
                trial = self.trials[row]
                own = events[np.searchsorted(latest_end_ms, trial.from_ms) : np.searchsorted(events[:, 0], trial.to_ms)]
                own = _cut_to(trial, own[own[:, 1] >= trial.from_ms])
                page = trial.page_at(own[:, 0])
                own[:, :2] -= trial.start_ms
                pieces.append(np.column_stack([own, page, np.full(len(own), row)])[page > 0])
        return pd.DataFrame(np.concatenate(pieces), columns=[*names, "page", "trial"])

    def areas(self) -> pd.DataFrame:
        reader = AreaReader(self.scan)
        rows = [(*area, page, row) for row, trial in enumerate(self.trials) for area, page in reader.of(trial)]
        return pd.DataFrame(rows, columns=[*Area._fields, "page", "trial"])

    def onsets(self) -> pd.DataFrame:
        rows = [
            (row, max(shown_ms - trial.start_ms, 0), page)
            for row, trial in enumerate(self.trials)
            for shown_ms, page in trial.pages or [(trial.start_ms, 1)]
        ]
        return pd.DataFrame(rows, columns=["trial", "start_ms", "page"])

    def trial_table(self) -> pd.DataFrame:
        conditions = Conditions(self.scan)
        table = pd.DataFrame(self._trial_row(row, conditions) for row in range(len(self.trials)))
        variables = pd.DataFrame(trial_variables(self.trials), table.index, dtype=object)
        known = {"essayid": columns.ESSAY, "reader": columns.READER} | (
            {"score": columns.SCORE} if self.trials[0].own else {}
        )
        for name in list(variables):
            if column := known.pop(header_key(name), None):
                values = variables.pop(name)
                table[column] = values.fillna(table[column]) if column in table else values
        if self.trials[0].own:
            if columns.SCORE in table:
                table[columns.SCORE] = pd.to_numeric(table[columns.SCORE], errors="coerce")
            if "practice" in variables:
                table.loc[variables["practice"].str.lower().isin(["1", "true"]), columns.MISSING] = "practice"
        return table.join(variables.rename(columns=variable_columns(variables, table)))

    def _trial_row(self, row: int, conditions: Conditions) -> dict[str, object]:
        trial, label = self.trials[row], self.scan.notes.path.stem
        # The recording in which reading began.
        first = next((r for r in trial.recordings if r.end_ms >= trial.start_ms), trial.recordings[-1])
        mean_deg, worst_deg = conditions.error_deg(self.eyes[first], first.start_line)
        width_px, height_px = conditions.screen_px(first.start_line)
        lost, count = self._sample_counts[row]
        return {
            columns.SESSION: label,
            columns.TRIAL: row + 1,
            columns.READER: label,
            "TRIALID": trial.label or None,
            columns.EYE: self.eye_names(trial.recordings).upper(),
            columns.SAMPLE_RATE: first.rate_hz,
            "EVENT_SOURCE": "detected" if self._detected.intersection(trial.recordings) else "tracker",
            columns.PERIOD_START: trial.start_ms,
            columns.PERIOD_END: trial.end_ms,
            columns.SCREEN_WIDTH: width_px,
            columns.SCREEN_HEIGHT: height_px,
            columns.VALIDATION_ERROR: mean_deg,
            columns.VALIDATION_WORST: worst_deg,
            columns.DATA_LOSS: round(lost / count, 4) if count else math.nan,
            columns.MISSING: trial.missing,
        }


def _cut_to(trial: Trial, events: np.ndarray) -> np.ndarray:
    """An event cut by the period's end lasts until that moment, as in Data Viewer, with no sample added."""
    start_ms, end_ms, duration_ms = events[:, :3].T
    from_ms, to_ms = np.maximum(start_ms, trial.from_ms), np.minimum(end_ms, trial.to_ms)
    kept_ms = np.where(to_ms < end_ms, to_ms - from_ms, np.maximum(duration_ms - (from_ms - start_ms), 0))
    return np.column_stack([from_ms, to_ms, kept_ms, events[:, 3:]])[from_ms <= to_ms]
