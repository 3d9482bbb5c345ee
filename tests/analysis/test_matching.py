import pytest

from gazelab.analysis.matching import EssayWords

TEXT = "Dear @CAPS1, I don’t think well-known books - any of them - should go."
ESSAY = EssayWords(TEXT.split())


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ("dear_ @caps1 i don't", [0, 1, 2, 3]),
        ("think well - known books - any", [4, 5, 5, 5, 6, 7, 8]),
        ("D e a r _ @ C A P S 1 , _ I", [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2]),
        ("Dear Maria, I dont think well-known books", [0, 1, 2, 3, 4, 5, 6]),
        ("Page 1 Dear @CAPS1, I don't think", [-1, -1, 0, 1, 2, 3, 4]),
        ("Dear_@CAPS1, I don't think", [-1, 2, 3, 4]),
    ],
)
def test_areas_find_their_words_however_they_were_split(labels, words):
    assert ESSAY.match(labels.split(), range(101, 101 + len(words))).words.tolist() == words


def test_areas_that_are_numbered_as_the_words_need_not_be_adjacent():
    assert ESSAY.match(["Dear", "think", "go."], [1, 5, 14]).words.tolist() == [0, 4, 13]


def test_the_same_words_in_another_order_do_not_agree():
    assert ESSAY.match(["go", "should", "them", "of", "any", "books", "think"], range(7)).agreement < 0.3
