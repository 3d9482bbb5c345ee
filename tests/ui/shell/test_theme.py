import pytest
from PySide6.QtGui import QColor

from gazelab_ui.shell.theme import DARK, LIGHT


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        parts = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]

    low, high = sorted(map(luminance, colours))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("c", [LIGHT, DARK], ids=["light", "dark"])
def test_all_text_is_legible(c):
    pairs = [
        (ink, paper) for ink in (c.text, c.muted, c.accent, c.good, c.warning, c.bad) for paper in (c.window, c.surface)
    ]
    pairs += [(c.text, tint) for tint in (c.accent_tint, c.good_tint, c.warning_tint, c.bad_tint)]
    assert min(contrast(*pair) for pair in [*pairs, ("white", c.accent_fill)]) >= 4.5
