import pytest

from gazelab.analysis.sentences import sentence_numbers


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("It rained. we left! Why?", [1, 1, 2, 2, 3]),
        ('"Stop!" she said. "Go." He went', [1, 1, 1, 2, 3, 3]),
        ("Dr. Lee paid $3.50 in the U.S. today. Then", [1] * 8 + [2]),
        ("Dear editor,\n\nI write\ntoday", [1, 1, 2, 2, 2]),
        ("", []),
    ],
)
def test_each_word_has_its_sentence(text, numbers):
    assert sentence_numbers(text) == numbers
