"""Show a page on each of several screens, and check the window's own pixels. Run by test_scaling.py."""

from itertools import pairwise

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gazelab.domain.scenes import Target
from gazelab.domain.settings import Settings
from gazelab_ui.painting.essay_pages import typeset
from gazelab_ui.record.session_windows import SessionWindows

TEXT = "If of jiffy “Éj” <b>bold</b> staff. " * 40


def ink(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return pixels != pixels[0, 0]


def check(number):
    place = QApplication.screens()[number - 1].geometry()
    windows, settings = SessionWindows(number), Settings()
    screen = windows.pixels()
    windows.open("R1", "simulated", screen, settings)
    assert windows.reader.geometry() == place
    assert not windows.operator.geometry().intersects(place)
    page = typeset(TEXT, settings.display, screen)[0]
    assert page.font_family in ("Liberation Serif", "Times New Roman")
    windows.show(page)
    shown = ink(windows.reader.grab().toImage())
    alone = {word: typeset(word, settings.display, screen)[0] for word in set(TEXT.split())}
    expected = {word: ink(QImage.fromData(own.png)).sum() for word, own in alone.items()}
    for box in page.boxes:
        assert shown[box.top : box.bottom, box.left : box.right].sum() == expected[box.word], box
    assert shown.sum() == sum(expected[box.word] for box in page.boxes)
    assert all(a.right == b.left if a.line == b.line else a.bottom == b.top for a, b in pairwise(page.boxes))
    windows.show(Target((1700, 900)))
    rows, columns = np.nonzero(ink(windows.reader.grab().toImage()))
    assert abs(columns.mean() + 0.5 - 1700) < 0.5 and abs(rows.mean() + 0.5 - 900) < 0.5
    windows.close()
    print(screen.width_px, screen.height_px, screen.pixel_ratio)


if __name__ == "__main__":
    application = QApplication([])
    for index in range(len(application.screens())):
        check(index + 1)
