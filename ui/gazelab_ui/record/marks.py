"""Drawings that both windows make: the calibration target and the camera image."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from gazelab.domain.scenes import CameraImage

# By the tracker's number for each mark: corneal cross, pupil cross, pupil box, search limits, mouse.
_MARK_COLOURS = {1: "white", 2: "white", 3: "lime", 4: "red", 5: "red"}
_TARGET_PX, _TARGET_CENTRE_PX = 11.0, 3.0


def fitted(size: QSizeF, room: QRectF) -> QRectF:
    """The largest rectangle of that shape in the middle of the room."""
    place = QRectF(QPointF(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(room.center())
    return place


def draw_target(painter: QPainter, centre: QPointF, ink: QColor, paper: QColor) -> None:
    """A ring, whose small centre holds the eye better than a dot would."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, radius in ((ink, _TARGET_PX), (paper, _TARGET_CENTRE_PX)):
        painter.setBrush(colour)
        painter.drawEllipse(centre, radius, radius)


def camera_size(camera: CameraImage) -> QSizeF:
    return QSizeF(camera.width_px, len(camera.pixels) // camera.width_px)


def draw_camera(painter: QPainter, camera: CameraImage, room: QRectF) -> None:
    size = camera_size(camera).toSize()
    image = QImage(camera.pixels, size.width(), size.height(), size.width(), QImage.Format.Format_Indexed8)
    palette = [QColor(*colour).rgb() for colour in camera.palette[:256]]
    image.setColorTable(palette + [QColor(grey, grey, grey).rgb() for grey in range(len(palette), 256)])
    place = fitted(camera_size(camera), room)
    painter.drawImage(place, image)
    painter.save()
    painter.setClipRect(place)
    painter.translate(place.topLeft())
    painter.scale(place.width() / size.width(), place.height() / size.height())
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for x1, y1, x2, y2, kind in camera.lines:
        painter.setPen(QPen(QColor(_MARK_COLOURS.get(kind, "white")), 0))
        painter.drawLine(QLineF(x1, y1, x2, y2))
    for x, y, width, height, kind in camera.lozenges:
        painter.setPen(QPen(QColor(_MARK_COLOURS.get(kind, "white")), 0))
        painter.drawRoundedRect(QRectF(x, y, width, height), min(width, height) / 2, min(width, height) / 2)
    painter.restore()
    caption = QRectF(place.left(), place.bottom() - 26, place.width(), 26)
    painter.fillRect(caption, QColor(0, 0, 0, 170))
    painter.setPen(QColor("white"))
    painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, camera.title)
