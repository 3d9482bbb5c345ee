"""Split text into tokens and sentences, keeping the way back to the words that a reader saw."""

import re
import unicodedata

MAX_SENTENCE_TOKENS = 50

# No token spans whitespace, so the tokens of a text are the tokens of its words, in order.
_TOKEN = re.compile(r"@[^\W\d]+\d*|n't\b|'(?:s|re|ve|ll|d|m)\b|[^\W_]+?(?=n't\b)|[^\W_]+|[.!?]+|\S")
_PLAIN_QUOTES = (("’", "'"), ("‘", "'"), ("“", '"'), ("”", '"'))


def tokenize(text: str) -> list[str]:
    """Lower-case words, clitics and punctuation, as GloVe splits them."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        for curly, plain in _PLAIN_QUOTES:
            text = text.replace(curly, plain)
    return _TOKEN.findall(text.lower())


def word_of_each_token(text: str) -> list[int]:
    """For each token, the index of the whitespace word that it heads, or -1 if it heads none.

    A word's head is its longest token: "dog" in `"dog,"`.
    """
    heads = []
    for index, word in enumerate(text.split()):
        tokens = tokenize(word)
        head = max(range(len(tokens)), key=lambda i: (tokens[i][0].isalnum(), len(tokens[i])))
        heads += [index if i == head else -1 for i in range(len(tokens))]
    return heads


def ends_sentence(token: str) -> bool:
    return token[0] in ".!?。"


def sentence_lengths(last_tokens: list[int], count: int) -> list[int]:
    """Tokens per sentence, given which of `count` tokens end one. A run-on sentence is cut, and nothing is dropped."""
    lengths, previous = [], -1
    for last in [*last_tokens, count - 1]:
        while last - previous > MAX_SENTENCE_TOKENS:
            lengths.append(MAX_SENTENCE_TOKENS)
            previous += MAX_SENTENCE_TOKENS
        if last > previous:
            lengths.append(last - previous)
        previous = last
    return lengths
