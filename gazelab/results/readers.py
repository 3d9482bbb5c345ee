"""How a study's readers compare with the gold scores and with each other."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.analysis.readings import mean_of_known
from gazelab.analysis.stats.agreement import krippendorff_alpha, paired_qwk, pooled_qwk, qwk_of_each_pair
from gazelab.domain.exports import ReaderTable
from gazelab.domain.features import FEATURES, Feature, duration_edges
from gazelab.domain.rating import PAPER
from gazelab.domain.rubric import OVERALL
from gazelab.domain.sources import kind_of, pooled_source
from gazelab.domain.study import Study
from gazelab.results.binned import BinnedStudy, bin_study
from gazelab.results.ratings import ratings
from gazelab.results.reader_codes import study_codes
from gazelab.results.sessions import recorded_sessions
from gazelab.store.session import Session

log = logging.getLogger(__name__)

SCORES, BY_PROMPT = "Scores", "Scores by prompt"
_CLOSE_POINTS, _SAME_SCORE = 1.0, 1e-9
_ENOUGH_SHARED = 30  # essays, for the QWK of one pair


class ReaderComparison:
    """The scores of a trial that the researcher excluded do not count, unless only its gaze was excluded.

    Of a reader who scored an essay twice, the score of the first reading counts. With `paper`, so do scores from
    paper; and those who scored only there are among the readers, unless some readers were chosen over others.
    """

    def __init__(self, scored: BinnedStudy | Study, readers: Sequence[str] | None = None, paper: bool = True) -> None:
        """A study with no gaze is compared on its scores from paper."""
        self._binned = scored if isinstance(scored, BinnedStudy) else None
        study = scored.study if isinstance(scored, BinnedStudy) else scored
        self._study = study = study if paper else replace(study, paper_scores=())
        binned, sessions = self._binned, self._binned.sessions if self._binned else ()
        self._sessions = [session for session in sessions if not readers or session.reader_id in readers]
        self._recorded = [session.reader_id for session in self._sessions]
        self.readers = [*self._recorded, *_only_on_paper(study, self._sessions)]
        self.source = pooled_source(session.source for session in self._sessions) if binned else PAPER
        given = ratings(study, self._sessions, self.readers)
        seen = {essay.id for essay in (binned.essays if binned else ())} | set(given["essay_id"])
        self._essays = [essay for essay in study.all_essays if essay.id in seen]
        asked = [study.prompts[essay.prompt_id] for essay in self._essays]
        self.criteria = tuple(dict.fromkeys(own.name for prompt in asked for own in prompt.criteria))
        ids = [essay.id for essay in self._essays]
        self._scores = {name: _matrix(given, name, self.readers, ids) for name in (OVERALL, *self.criteria)}
        prompts = np.array([essay.prompt_id for essay in self._essays])
        self._of_each_prompt = [prompts == id for id in np.unique(prompts)]
        # Each is (readers, items): the score of each essay, or the bin of each word. A measure averages its parts.
        self._parts: dict[str, list[NDArray[np.float64]]] = {}
        overall = self._scores[OVERALL]
        if not self.criteria or np.isfinite(overall).any():
            self._parts[SCORES] = [overall]
            # One rubric and scale often serve many prompts of an essay or two, whose own figures mean nothing.
            if not self.criteria or len({prompt.scale for prompt in asked}) > 1:
                self._parts[BY_PROMPT] = [overall[:, essays] for essays in self._of_each_prompt]
        self._parts |= {f"{SCORES}: {name}": [self._scores[name]] for name in self.criteria}
        if binned:
            bins = np.stack([binned.bins_of(reader) for reader in self._recorded], axis=1)
            on_paper = ((0, 0), (0, len(self.readers) - len(self._recorded)), (0, 0))
            padded = np.pad(bins, on_paper, constant_values=np.nan)
            self._parts |= {feature.title: [own] for feature, own in zip(FEATURES, padded, strict=True)}
        self.measures = tuple(self._parts)

    def against_gold(self) -> pd.DataFrame:
        """Table 9 of Mathias et al. Close is within one point of the gold score, and includes Correct.

        Each criterion then has the same figures, under names such as qwk_Cohesion.
        """
        scores, gold = self._scores[OVERALL], np.array([essay.score for essay in self._essays], float)
        languages = {session.reader_id: session.profile.first_language for session in self._sessions}
        table = {
            "reader": self.readers,
            "first_language": [languages.get(reader, "") for reader in self.readers],
            **_against(scores, gold),
            "qwk_within_prompts": np.nan,
        }
        if BY_PROMPT in self.measures:
            by_prompt = [[_within(own[essays], gold[essays]) for own in scores] for essays in self._of_each_prompt]
            table["qwk_within_prompts"] = mean_of_known(by_prompt)
        by_criterion = [self._study.gold_scores(essay) for essay in self._essays]
        for name in self.criteria:
            figures = _against(self._scores[name], np.array([own.get(name) for own in by_criterion], float))
            table |= {f"{figure}_{name}": values for figure, values in figures.items()}
        return pd.DataFrame(table)

    def profiles(self) -> pd.DataFrame:
        """The study's own profile fields, a row for each reader. They may identify people, so are never saved."""
        return pd.DataFrame([dict(session.profile.fields) for session in self._sessions])

    @cached_property
    def _each_pair(self) -> dict[str, tuple[NDArray[np.float64], NDArray[np.int64]]]:
        found = {measure: np.array(list(map(qwk_of_each_pair, self._parts[measure]))) for measure in self.measures}
        return {
            measure: (mean_of_known(own[:, 0]), own[:, 1].sum(axis=0).astype(np.int64))
            for measure, own in found.items()
        }

    def pairs(self) -> pd.DataFrame:
        """QWK between each two readers, over the essays or words for which both have a value."""
        rows = [
            (measure, self.readers[first], self.readers[second], qwk[first, second], items[first, second])
            for measure, (qwk, items) in self._each_pair.items()
            for first, second in combinations(range(len(self.readers)), 2)
        ]
        return pd.DataFrame(rows, columns=["measure", "reader", "other_reader", "qwk", "items"]).astype({"qwk": float})

    def pair_matrix(self, measure: str) -> pd.DataFrame:
        """The same, with a row and a column for each reader. It is empty for one reader."""
        if len(self.readers) < 2:
            return pd.DataFrame()
        return pd.DataFrame(self._each_pair[measure][0], self.readers, self.readers).reset_index(names="")

    def agreement(self) -> pd.DataFrame:
        """Between all the readers, on the scores and each feature's bins. An item needs two values or more."""
        pairs = np.triu_indices(len(self.readers), 1)
        return pd.DataFrame(
            {
                "measure": self.measures,
                "alpha": self._of_each_measure(krippendorff_alpha),
                "mean_qwk": mean_of_known(np.transpose([qwk[pairs] for qwk, _ in self._each_pair.values()])),
                "items": [
                    (np.isfinite(np.hstack(self._parts[measure])).sum(axis=0) > 1).sum() for measure in self.measures
                ],
                "pooled_qwk": self._of_each_measure(pooled_qwk),
                "paired_values": [shared[pairs].sum() for _, shared in self._each_pair.values()],
            }
        )

    def _of_each_measure(self, figure: Callable[[NDArray[np.float64]], float]) -> list[float]:
        return [float(mean_of_known([figure(part) for part in self._parts[measure]])) for measure in self.measures]

    def little_overlap(self) -> str:
        """Why the mean QWK of pairs does not suit this design, or nothing if it does."""
        _, shared = self._each_pair[self.measures[0]]
        shared = shared[np.triu_indices(len(self.readers), 1)]
        shared = shared[shared > 0]
        essays = (np.isfinite(self._parts[self.measures[0]][0]).sum(axis=0) > 1).sum()
        if not len(shared) or shared.min() >= min(_ENOUGH_SHARED, essays / 2):
            return ""
        span = f"{shared.min()} to {shared.max()}" if shared.min() < shared.max() else str(shared.min())
        return f"Pairs of readers share only {span} of the {essays} essays, so the mean of their QWKs misleads."

    def raw_values(self, reader: str, feature: Feature) -> NDArray[np.float64]:
        """The values that a reader's bins were made from, with 0 for each word that was not fixated."""
        if self._binned is None or reader not in self._recorded:
            return np.empty(0)
        rows = np.concatenate([trial.rows for trial in self._binned.trials(readers=[reader])])
        values = self._binned.words.raw[rows, feature.index]
        return values[np.isfinite(values)]

    def bin_edges(self) -> pd.DataFrame:
        """The upper edges of bins 1 to 4, for each reader and duration."""
        rows = []
        for reader in self._recorded:
            for feature in (feature for feature in FEATURES if feature.is_duration):
                values = self.raw_values(reader, feature)
                rows.append((reader, feature.title, (values > 0).sum(), *duration_edges(values)))
        edges = [f"top_of_bin_{number}_ms" for number in range(1, 5)]
        return pd.DataFrame(rows, columns=["reader", "feature", "fixated_words", *edges])

    def table(self, name: ReaderTable, keep_ids: bool = False) -> pd.DataFrame:
        """One of the tables, as it is saved: with the readers' codes, and the source of the gaze last."""
        tables = {
            ReaderTable.GOLD: self.against_gold,
            ReaderTable.AGREEMENT: self.agreement,
            ReaderTable.PAIRS: self.pairs,
            ReaderTable.EDGES: self.bin_edges,
        }
        table = tables[name]()
        if name is ReaderTable.AGREEMENT and (reason := self.little_overlap()):
            log.warning("%s Report pooled_qwk, whose n is paired_values, and not mean_qwk.", reason)
        if columns := table.columns.intersection(["reader", "other_reader"]).tolist():
            codes = study_codes(self._study, keep_ids, self.readers)
            table = table.assign(**{column: [codes[reader] for reader in table[column]] for column in columns})
        return table.assign(gaze_source=self.source)


def compare_readers(
    study: Study, readers: Sequence[str] | None = None, include_reread: bool = False
) -> ReaderComparison:
    if study.paper_scores and not readers and not recorded_sessions(study):
        return ReaderComparison(study)
    return ReaderComparison(bin_study(study, readers, include_reread))


def _only_on_paper(study: Study, chosen: Sequence[Session]) -> list[str]:
    """None if any recorded reader of the same kind of gaze was left out of the choice."""
    recorded = recorded_sessions(study) if study.paper_scores else []
    if sum(kind_of(session.source) == kind_of(chosen[0].source) for session in recorded) > len(chosen):
        return []
    return [reader for reader in study.paper_readers if all(session.reader_id != reader for session in recorded)]


def _matrix(given: pd.DataFrame, criterion: str, readers: list[str], essays: list[str]) -> NDArray[np.float64]:
    own = given[given["criterion"] == criterion].pivot(index="reader", columns="essay_id", values="score")
    return own.reindex(index=readers, columns=essays).to_numpy(float)


def _within(scores: NDArray[np.float64], gold: NDArray[np.float64]) -> float:
    """One essay alone would give a QWK of 0, however near its score."""
    return paired_qwk(scores, gold) if np.isfinite(scores - gold).sum() > 1 else np.nan


def _against(scores: NDArray[np.float64], gold: NDArray[np.float64]) -> dict[str, object]:
    error = np.abs(scores - gold)
    return {
        "essays": np.isfinite(error).sum(axis=1),
        "qwk": [paired_qwk(own, gold) for own in scores],
        "correct": (error < _SAME_SCORE).sum(axis=1),
        "close": (error < _CLOSE_POINTS + _SAME_SCORE).sum(axis=1),
    }
