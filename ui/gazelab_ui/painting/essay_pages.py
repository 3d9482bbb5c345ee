"""Lay an essay out in pages. The word boxes come from the very layout that is painted."""

from itertools import accumulate

from PySide6.QtCore import QBuffer, QPointF
from PySide6.QtGui import QColor, QFont, QFontInfo, QImage, QPainter, QTextLayout

from gazelab.domain.page import Page, Screen, WordBox
from gazelab.domain.settings import DisplaySettings


def typeset(text: str, display: DisplaySettings, screen: Screen) -> list[Page]:
    font = QFont(display.font_family)
    font.setPixelSize(display.font_size_px)
    left, top = round(screen.width_px * display.margin_x), round(screen.height_px * display.margin_y)
    pitch = round(display.font_size_px * display.line_spacing)
    lines = _break_lines(text.split(), font, screen.width_px - 2 * left)
    per_page = max(1, (screen.height_px - 2 * top) // pitch)
    pages: list[Page] = []
    word_id = 0
    for first in range(0, len(lines), per_page):
        image = QImage(screen.width_px, screen.height_px, QImage.Format.Format_RGB32)
        image.fill(QColor(display.background_colour))
        boxes = []
        with QPainter(image) as painter:
            painter.setPen(QColor(display.text_colour))
            for row, words in enumerate(lines[first : first + per_page]):
                layout, edges = _lay_out(words, font)
                y = top + row * pitch
                layout.draw(painter, QPointF(left, y + (pitch - layout.boundingRect().height()) // 2))
                for word, start, end in zip(words, edges, edges[1:], strict=False):
                    word_id += 1
                    boxes.append(WordBox(word_id, word, first + row + 1, left + start, y, left + end, y + pitch))
        pages.append(Page(len(pages) + 1, tuple(boxes), QFontInfo(font).family(), _png(image)))
    return pages


def _lay_out(words: list[str], font: QFont) -> tuple[QTextLayout, list[int]]:
    """One line, and the x of each box's edge: every word is preceded by its space."""
    layout = QTextLayout("".join(f" {word}" for word in words), font)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    ends = accumulate((1 + len(word.encode("utf-16-le")) // 2 for word in words), initial=0)
    return layout, [round(line.cursorToX(end)[0]) for end in ends]  # type: ignore[index]


def _break_lines(words: list[str], font: QFont, width: int) -> list[list[str]]:
    """Break only at spaces, so that no word is split over two boxes."""
    lines: list[list[str]] = []
    for word in words:
        if lines and _lay_out([*lines[-1], word], font)[1][-1] <= width:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.convertToFormat(QImage.Format.Format_Indexed8).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
