"""Made-up essays of three prompts on three scales, whose quality shows in their length and in their words."""

import sys

import numpy as np

from gazelab.domain.essay import Essay, Prompt, Scale
from gazelab.scoring.scorer import TrainingData

PROMPTS = {
    "rivers": Prompt("rivers", Scale(0, 4)),
    "music": Prompt("music", Scale(10, 50, 10)),
    "sport": Prompt("sport", Scale(1, 3, 0.5)),
}
TOPIC_WORDS = {"rivers": "estuary", "music": "harmony", "sport": "stamina"}
_PLAIN = ["the", "people", "like", "good", "thing", "very", "go", "we", "see", "it", "and", "day", "some", "nice"]
_FINE = ["however", "therefore", "evidence", "suggests", "although", "consequence"]


def essays_of(prompt_id, count, seed=0):
    random = np.random.default_rng([seed, list(PROMPTS).index(prompt_id)])
    essays = []
    for number in range(count):
        level = number % 5
        words = [*random.choice(_PLAIN, 15 + 5 * level + random.integers(8)), *random.choice(_FINE, level)]
        words += [TOPIC_WORDS[prompt_id]] * (3 * (level > 2))
        sentences = np.array_split(random.permutation(words), 3)
        text = " ".join(" ".join(sentence).capitalize() + "." for sentence in sentences)
        score = float(PROMPTS[prompt_id].scale.points[level])
        essays.append(Essay(f"{prompt_id}-{seed}-{number}", prompt_id, text, score))
    return essays


def training_data(targets=tuple(PROMPTS), **counts):
    essays = [essay for id, count in (dict.fromkeys(PROMPTS, 30) | counts).items() for essay in essays_of(id, count)]
    return TrainingData(PROMPTS, targets, tuple(essays), dev=())


def write_essays(path, essays):
    rows = [f"{e.id}\t{e.prompt_id}\t{e.text}\t{'' if e.score is None else e.score}\n" for e in essays]
    path.write_text("essay_id\tessay_set\tessay\tdomain1_score\n" + "".join(rows), encoding="utf-8")
    return path


def hide_package(monkeypatch, *names):
    """As if they were not installed."""
    for name in names:
        monkeypatch.setitem(sys.modules, name, None)
