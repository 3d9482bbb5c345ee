"""The regression of one prompt and one kind of score: how it is fitted, applied and saved."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from gazelab.domain.features import WordVectors
from gazelab.scoring.kernel.aids import AidValues, encoder_kernel
from gazelab.scoring.kernel.profiles import Lexicon, profile_kernel, standardised
from gazelab.scoring.kernel.regression import solve
from gazelab.scoring.kernel.strings import BUCKETS, feature_matrix, gram_matrix, ngram_features, weighted_sum

LARGEST_PART = 2500  # essays whose kernel matrix is held at once
ESSAYS_PER_BLOCK = 200
_ARRAYS = ("mean", "spread", "profiles", "profile_weights", "aid_mean", "aid_spread", "aid_weights", "encodings")


@dataclass(frozen=True, eq=False)
class PromptKernel:
    lexicon: Lexicon
    mean: NDArray[np.float64]  # of the training essays' profiles
    spread: NDArray[np.float64]
    profiles: NDArray[np.float64]  # (training essays, columns), standardised
    profile_weights: NDArray[np.float64]  # (training essays,)
    aid_mean: NDArray[np.float64]  # of each column of the aids
    aid_spread: NDArray[np.float64]
    aid_weights: NDArray[np.float64]
    encodings: NDArray[np.float32]  # (training essays, the aids' last columns), standardised; it may have none
    ngram_weights: NDArray[np.float32]  # (BUCKETS,)
    mean_score: float

    def predict(
        self, texts: Sequence[str], aids: NDArray[np.float64] | None = None, counted: bool = False
    ) -> NDArray[np.float64]:
        aids = np.empty((len(texts), 0)) if aids is None else standardised(aids, self.aid_mean, self.aid_spread)
        raw = self.mean_score + aids @ self.aid_weights
        encodings = aids[:, aids.shape[1] - self.encodings.shape[1] :]
        for start in range(0, len(texts), ESSAYS_PER_BLOCK):
            block = slice(start, start + ESSAYS_PER_BLOCK)
            ngrams, profiles = _described(self.lexicon, tuple(texts[block]), counted)
            raw[block] += [weighted_sum(self.ngram_weights, buckets) for buckets in ngrams]
            likeness = profile_kernel(standardised(profiles, self.mean, self.spread), self.profiles)
            raw[block] += (likeness + encoder_kernel(encodings[block], self.encodings)) @ self.profile_weights
        return raw

    def save(self, path: Path) -> None:
        lexicon = self.lexicon
        description = {"mean_score": self.mean_score, "counts": lexicon.counts, "vectors": list(lexicon.vector_rows)}
        path.with_suffix(".json").write_text(json.dumps(description), encoding="utf-8")
        used = np.flatnonzero(self.ngram_weights).astype(np.int32)
        arrays = {"buckets": used, "ngram_weights": self.ngram_weights[used], "vectors": lexicon.vectors}
        arrays |= {name: np.ascontiguousarray(getattr(self, name)) for name in _ARRAYS}
        save_file(arrays, path.with_suffix(".safetensors"))

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        no_aids = dict.fromkeys(("aid_mean", "aid_spread", "aid_weights"), np.empty(0))  # as in version 1
        arrays: dict[str, np.ndarray] = no_aids | load_file(path.with_suffix(".safetensors"))
        arrays.setdefault("encodings", np.empty((0, 0), np.float32))  # an encoder then has only linear weights
        rows = {word: row for row, word in enumerate(saved["vectors"])}
        lexicon = Lexicon(len(arrays["profiles"]), saved["counts"], rows, arrays["vectors"])
        ngram_weights = np.zeros(BUCKETS, np.float32)
        ngram_weights[arrays["buckets"]] = arrays["ngram_weights"]
        named = {name: arrays[name] for name in _ARRAYS}
        return cls(lexicon, **named, ngram_weights=ngram_weights, mean_score=float(saved["mean_score"]))


@lru_cache(maxsize=1)
def _described(
    lexicon: Lexicon, texts: tuple[str, ...], counted: bool
) -> tuple[list[NDArray[np.uint32]], NDArray[np.float64]]:
    """The n-grams and profiles of a block of texts. They are kept, since the next target's kernel needs the same."""
    return [ngram_features(text) for text in texts], np.array([lexicon.profile(text, counted) for text in texts])


@dataclass(frozen=True, eq=False)
class Examples:
    """Training essays, a row each."""

    texts: Sequence[str]
    scores: NDArray[np.float64]  # (essays, targets); NaN where an essay lacks one
    aids: AidValues
    groups: NDArray[np.intp] | None = None  # each essay's own prompt, if prompts are pooled

    def only(self, rows: NDArray[np.intp], targets: NDArray[np.intp]) -> "Examples":
        texts, groups = [self.texts[row] for row in rows.tolist()], None if self.groups is None else self.groups[rows]
        aids = replace(self.aids, values=self.aids.values[rows])
        return Examples(texts, self.scores[np.ix_(rows, targets)], aids, groups)


@dataclass(frozen=True, eq=False)
class Fitted:
    """The predictions are for the essays that have this target's score, in their order."""

    kernel: PromptKernel
    left_out: NDArray[np.float64]  # each made without the essay's own score
    group_left_out: NDArray[np.float64]  # and without any score of its group; NaN if there are no groups


def fit_kernels(examples: Examples, vectors: WordVectors | None, largest_part: int = LARGEST_PART) -> list[Fitted]:
    """One for each target. Essays are compared once, for all the targets.

    A large prompt is dealt into parts whose models are averaged, so that memory and time grow linearly with the
    essays (divide-and-conquer kernel ridge regression). Each part must then have every target that shares it.
    """
    parts = math.ceil(len(examples.texts) / largest_part)
    if parts == 1 or not np.isnan(examples.scores).any():
        return _fit(examples, vectors, parts)
    fitted: dict[int, Fitted] = {}
    for rows, targets in _with_the_same_essays(examples.scores):
        fitted |= zip(targets.tolist(), fit_kernels(examples.only(rows, targets), vectors, largest_part), strict=True)
    return [fitted[target] for target in sorted(fitted)]


def _with_the_same_essays(scores: NDArray[np.float64]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """The rows that have a score, and the targets for which they are the same rows."""
    patterns, pattern_of = np.unique(~np.isnan(scores.T), axis=0, return_inverse=True)
    for number, pattern in enumerate(patterns):
        yield np.flatnonzero(pattern), np.flatnonzero(pattern_of == number)


def _fit(examples: Examples, vectors: WordVectors | None, parts: int) -> list[Fitted]:
    texts, mean_scores = examples.texts, np.nanmean(examples.scores, axis=0)
    lexicon = Lexicon.of(texts, vectors)
    profiles = np.array([lexicon.profile(text, counted=True) for text in texts])
    measured, aid_weights = examples.aids.values, examples.aids.weights
    mean, spread, aid_mean, aid_spread = profiles.mean(0), profiles.std(0), measured.mean(0), measured.std(0)
    profiles, aids = standardised(profiles, mean, spread), standardised(measured, aid_mean, aid_spread)
    encodings = aids[:, examples.aids.usage_columns :].astype(np.float32)
    weights, fitted, left_out, group_left_out = np.zeros((4, *examples.scores.shape))
    ngram_weights = np.zeros((len(mean_scores), BUCKETS), np.float32)
    for part in range(parts):
        dealt = np.arange(part, len(texts), parts)
        features, own = feature_matrix(texts[part::parts]), profiles[dealt].astype(np.float32)
        of_text = gram_matrix(features)
        of_aids = aids[dealt] * aid_weights @ aids[dealt].T + encoder_kernel(encodings[dealt], encodings[dealt])
        of_profile = (profile_kernel(own, own) + of_aids).astype(np.float32)
        for rows, targets in _with_the_same_essays(examples.scores[dealt]):
            square, cells = np.ix_(rows, rows), np.ix_(dealt[rows], targets)
            groups = None if examples.groups is None else examples.groups[dealt[rows]]
            solved = solve(of_text[square], of_profile[square], examples.scores[cells] - mean_scores[targets], groups)
            weights[cells], fitted[cells] = solved.weights / parts, solved.fitted
            left_out[cells], group_left_out[cells] = solved.left_out, solved.group_left_out
            of_essays = weights[np.ix_(dealt, targets)] * solved.text_weights
            ngram_weights[targets] += (features.T @ of_essays.astype(np.float32)).T

    results = []
    for target, mean_score in enumerate(mean_scores.tolist()):
        kernel = PromptKernel(
            lexicon,
            mean,
            spread,
            profiles,
            weights[:, target],
            aid_mean,
            aid_spread,
            aid_weights * (weights[:, target] @ aids),
            encodings,
            ngram_weights[target],
            mean_score,
        )
        averaged = kernel.predict(texts, measured, counted=True) if parts > 1 else mean_score + fitted[:, target]
        # An essay's own part has a share of 1 / parts in the average, and only that share is held out.
        other_parts, scored = averaged - fitted[:, target] / parts, ~np.isnan(examples.scores[:, target])
        alone, with_group = ((other_parts + own[:, target] / parts)[scored] for own in (left_out, group_left_out))
        results.append(Fitted(kernel, alone, with_group))
    return results
