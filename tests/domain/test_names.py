import pytest

from gazelab.domain.essay import Essay
from gazelab.domain.names import ids_like_names, names_warning, prompts_like_names


@pytest.mark.parametrize("ids", [["Anna"], ["meier_anna_7b"], ["Zoë 2"], ["okafor"], ["dupont2", "martin_p_4B"]])
def test_ids_that_could_be_names(ids):
    assert ids_like_names(ids) == ids


@pytest.mark.parametrize(
    "ids",
    [
        ["5981", "a", "essay_12", "Essay 12", "ID007", "GER-0042", "0000D23A521A", "efa1bcd2"],
        [f"{part}{number}" for part in ("train", "test") for number in range(3)],
    ],
)
def test_ids_that_are_only_labels(ids):
    assert ids_like_names(ids) == []


def test_a_prompt_could_be_a_name_if_it_has_two_capitalised_words():
    names = ["Zoé Dupont", "O'Neill, Mary-Jo"]
    assert prompts_like_names([*names, "Hiver", "3", "School uniforms", "Task Two", "Spring Term 2024"]) == names


def test_the_warning_says_which_labels_to_look_at():
    assert names_warning([Essay("1", "kelp", "x")]) == ""
    assert names_warning([Essay("1", "Zoé Dupont", "x")]).startswith("The prompts' names go into every export")
