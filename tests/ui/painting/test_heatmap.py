from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from gazelab.domain.essay import Essay
from gazelab.domain.heatmap import Heatmap
from gazelab_ui.painting.colours import shades
from gazelab_ui.painting.heatmap import HeatmapFigure, write_heatmap
from gazelab_ui.painting.heatmap_view import HeatmapView

pytestmark = pytest.mark.usefixtures("qapp")


def heatmap_of(words, values):
    return Heatmap("Title <i>", "Whose", tuple(words), np.array(values, float), "Bin", 5)


@pytest.mark.parametrize("sign", [1, -1])
def test_every_channel_darkens_with_the_value_so_that_any_eye_sees_the_order(sign):
    assert (np.diff(shades(sign * np.linspace(0, 1, 11)).astype(int), axis=0) <= 0).all()


def test_a_higher_bin_is_painted_a_darker_blue(qtbot):
    qtbot.addWidget(view := HeatmapView())
    view.show()
    view.show_heatmaps(heatmap_of("abcdef", range(6)))
    picture = view.viewport().grab().toImage()
    colours = [picture.pixelColor(view.word_box(word).adjusted(1, 1, 0, 0).topLeft().toPoint()) for word in range(6)]
    assert (np.diff([colour.lightness() for colour in colours]) < -20).all()
    assert all(colour.blue() > colour.green() > colour.red() for colour in colours[1:])


def test_every_word_lies_inside_the_figure():
    figure = HeatmapFigure([heatmap_of(["word"] * 80 + ["x" * 500], [1] * 81)] * 2, 600)
    boxes = [figure.word_box(word, side) for side in (0, 1) for word in range(81)]
    assert all(box.right() <= 600 and box.bottom() <= figure.size.height() for box in boxes)


def test_an_svg_is_valid_whatever_the_words(tmp_path):
    write_heatmap(heatmap_of(["=1+1", "</text>&", "bell\x07"], [0, np.nan, 5]), tmp_path / "map.svg")
    drawn = "".join(text.strip() for text in ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    assert "Title <i>" in drawn
    assert drawn.endswith("no data=1+1</text>&bell\ufffd")


def test_a_png_is_seven_inches_wide_at_300_dpi(tmp_path):
    write_heatmap(heatmap_of(["word"], [1]), tmp_path / "map.png")
    picture = QImage(str(tmp_path / "map.png"))
    assert (picture.width(), round(picture.dotsPerMeterX() * 0.0254)) == (2100, 300)


def test_a_paragraph_starts_a_new_line_as_it_did_for_the_reader():
    essay = Essay("1", "1", "Dear Sir,\n\nKelp matters.")
    figure = HeatmapFigure([replace(heatmap_of(essay.words, [1] * 4), paragraphs=essay.paragraph_starts)], 600)
    tops = [figure.word_box(word).top() for word in range(4)]
    assert tops[0] == tops[1] < tops[2] == tops[3]


def test_a_right_to_left_text_starts_at_the_right_of_each_line():
    figure = HeatmapFigure([heatmap_of(["שלום", "עולם,"] * 20, [1] * 40)], 600)
    first, second = figure.word_box(0), figure.word_box(1)
    assert second.right() < first.left() < first.right() == 580
    assert all(figure.word_box(word).left() >= 20 for word in range(40))


def test_characters_that_no_font_has_are_warned_of(tmp_path, caplog):
    write_heatmap(heatmap_of(["café", "мир"], [1, 2]), tmp_path / "map.png")
    assert not caplog.text
    write_heatmap(heatmap_of(["\U00012000"], [1]), tmp_path / "map.png")  # cuneiform
    assert "map.png: No font on this computer has characters such as \U00012000" in caplog.text
