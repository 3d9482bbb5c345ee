from hypothesis import given
from hypothesis import strategies as st

from gazelab.scoring.tokens import MAX_SENTENCE_TOKENS, ends_sentence, sentence_lengths, tokenize, word_of_each_token


def lengths_of(tokens):
    return sentence_lengths([place for place, token in enumerate(tokens) if ends_sentence(token)], len(tokens))


def test_tokens_are_split_as_glove_splits_them():
    assert tokenize("“Don’t,” said @CAPS1...") == ['"', "do", "n't", ",", '"', "said", "@caps1", "..."]


@given(st.lists(st.sampled_from([*"an .!’\u0301\xa0\u2000\u200b\x1cİΣ漢😀_@1\n", "n't", "'s"])).map("".join))
def test_every_word_has_one_token_that_carries_its_gaze_and_no_token_is_lost(text):
    tokens, heads = tokenize(text), word_of_each_token(text)
    assert tokens == [token for word in text.split() for token in tokenize(word)]
    assert len(heads) == len(tokens) == sum(lengths_of(tokens))
    assert [head for head in heads if head >= 0] == list(range(len(text.split())))


def test_a_run_on_sentence_is_cut_into_pieces():
    assert lengths_of(["a"] * 119 + [".", "b"]) == [MAX_SENTENCE_TOKENS, MAX_SENTENCE_TOKENS, 20, 1]
