"""The colours of figures. Each ramp darkens steadily, so that it reads in grey and to colour-blind eyes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtGui import QColor

_BLUES = np.array([[255, 255, 255], [214, 230, 246], [160, 198, 232], [98, 160, 212], [38, 106, 178], [10, 54, 122]])
_ORANGES = np.array([[255, 255, 255], [254, 228, 196], [252, 188, 120], [232, 136, 44], [176, 84, 6], [112, 48, 4]])

CellColours = tuple[QColor, QColor] | None  # background and ink, or None for no data


def shades(shares: ArrayLike) -> NDArray[np.uint8]:
    """RGB for shares of the top value: white at 0, darkest blue at 1, and darkest orange at -1."""
    ramp = np.concatenate([_ORANGES[:0:-1], _BLUES])
    steps = np.linspace(-1, 1, len(ramp))
    channels = [np.interp(np.nan_to_num(np.asarray(shares, float)), steps, channel) for channel in ramp.T]
    return np.stack(channels, axis=-1).round().astype(np.uint8)


def cell_colours(shares: NDArray[np.float64]) -> list[CellColours]:
    """Each share's shade, with black or white ink, whichever has the higher WCAG contrast: at least 4.5 to 1."""
    rgb = shades(shares)
    luminance = ((rgb / 255 + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    black, white = QColor("black"), QColor("white")
    cells = zip(rgb.tolist(), (luminance > 0.179).tolist(), np.isnan(shares).tolist(), strict=True)
    return [None if missing else (QColor(*shade), black if light else white) for shade, light, missing in cells]
