"""A quick split of text into bare words, for counting. It knows no language."""

import re
import string

_OTHER_PUNCTUATION = re.compile("[\u0080-\u00bf\u2000-\u2018\u201a-\u206f\u3000-\u303f\uff00-\uff0f\uff1a-\uff20]")
_IDEOGRAPH = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_TO_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


def bare_words(text: str) -> list[str]:
    """Lower-case words with no punctuation. In scripts written without spaces, each character counts as one."""
    if not text.isascii():
        text = _IDEOGRAPH.sub(r" \g<0> ", _OTHER_PUNCTUATION.sub(" ", text.replace("’", "")))
    return text.lower().encode(errors="replace").translate(_TO_SPACES, b"'").decode().split()
