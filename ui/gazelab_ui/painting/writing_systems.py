"""What the script of a text asks of whatever paints it: a direction, and a font."""

import unicodedata

from PySide6.QtGui import QFont, QFontMetricsF


def runs_right_to_left(text: str) -> bool:
    directions = [unicodedata.bidirectional(character) for character in text[:2000]]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def characters_without_a_font(text: str, font: QFont) -> str:
    """Those that neither this font nor any other on the computer has, each once."""
    metrics = QFontMetricsF(font)
    visible = (own for own in dict.fromkeys(text) if not own.isascii() and unicodedata.category(own)[0] in "LNPS")
    return "".join(own for own in visible if not metrics.inFontUcs4(ord(own)))
