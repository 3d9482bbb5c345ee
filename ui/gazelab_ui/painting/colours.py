"""The colours of figures. Each ramp darkens steadily, so that it reads in grey and to colour-blind eyes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtGui import QColor

_BLUES = np.array([[255, 255, 255], [214, 230, 246], [160, 198, 232], [98, 160, 212], [38, 106, 178], [10, 54, 122]])
_ORANGES = np.array([[255, 255, 255], [254, 228, 196], [252, 188, 120], [232, 136, 44], [176, 84, 6], [112, 48, 4]])


def shades(shares: ArrayLike) -> NDArray[np.uint8]:
    """RGB for shares of the top value: white at 0, darkest blue at 1, and darkest orange at -1."""
    ramp = np.concatenate([_ORANGES[:0:-1], _BLUES])
    steps = np.linspace(-1, 1, len(ramp))
    channels = [np.interp(np.nan_to_num(np.asarray(shares, float)), steps, channel) for channel in ramp.T]
    return np.stack(channels, axis=-1).round().astype(np.uint8)


def ink_on(background: QColor) -> QColor:
    """Black or white, whichever has the higher WCAG contrast: at least 4.5 to 1."""
    red, green, blue = (
        ((level + 0.055) / 1.055) ** 2.4 for level in (background.redF(), background.greenF(), background.blueF())
    )
    return QColor("black" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "white")
