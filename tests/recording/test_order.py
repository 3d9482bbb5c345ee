from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path

import pytest

from gazelab.domain.essay import Essay, Prompt, Scale
from gazelab.domain.study import Study
from gazelab.recording.order import balanced_orders, essay_order

PROMPTS = {id: Prompt(id, Scale(0, 3)) for id in "ABCD"}
STUDY = Study(Path(), PROMPTS, tuple(Essay(f"{id}{n}", id, "Text") for n in range(12) for id in PROMPTS))


def blocks(order):
    return tuple(prompt for prompt, _ in groupby(id[0] for id in order))


@pytest.mark.parametrize("count", range(2, 8))
def test_each_prompt_takes_each_place_and_follows_each_other_equally_often(count):
    rows = balanced_orders(count)
    places = Counter(pair for row in rows for pair in enumerate(row))
    neighbours = Counter(pair for row in rows for pair in pairwise(row))
    assert (len(places), len(set(places.values()))) == (count * count, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (count * (count - 1), 1)


def test_numbered_readers_are_counterbalanced_and_each_has_a_shuffle_of_their_own():
    orders = [essay_order(STUDY, f"R{n:02d}") for n in range(1, 9)]
    assert all(sorted(order) == sorted(essay.id for essay in STUDY.essays) for order in orders)
    assert all(len(blocks(order)) == 4 for order in orders)
    assert set(Counter(map(blocks, orders)).values()) == {2}
    assert len(set(orders)) == 8
    assert essay_order(STUDY, "R03", orders) == orders[2]


def test_readers_without_numbers_take_the_orders_not_yet_used():
    orders = []
    for name in ("owl", "fox", "elk", "bee"):
        orders.append(essay_order(STUDY, name, orders))
    assert {blocks(order)[0] for order in orders} == set("ABCD")
