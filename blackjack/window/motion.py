"""Moves pieces from where they are to where they belong, and paints them on the way."""

import math
import time
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from blackjack.window.art.looks import Face, Look
from blackjack.window.art.paint import around, painting, saved

_FRAME_MS = 15
_SPARE_PICTURES = 80
_SHARPENING_SECONDS = 0.006
"""Of each frame, for redrawing pieces that changed size; the rest are stretched meanwhile."""


class Pose(NamedTuple):
    """`x` and `y` are the centre."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0
    opacity: float = 1

    @staticmethod
    def of(box: QRectF) -> "Pose":
        return Pose(box.center().x(), box.center().y(), box.width(), box.height())

    @property
    def box(self) -> QRectF:
        return around(self.x, self.y, self.width, self.height)

    @property
    def hidden(self) -> "Pose":
        return self._replace(opacity=0)


class Piece(NamedTuple):
    look: Look
    pose: Pose
    comes_from: Pose | None = None
    goes_to: Pose | None = None
    """Without these, it fades in and out where it is."""


Pieces = Mapping[Hashable, Piece]
"""In painting order. A piece that keeps its key glides to its new place."""


@dataclass
class _Sprite:
    piece: Piece
    start: Pose
    end: Pose
    began: float
    seconds: float
    turns_over: bool = False
    is_leaving: bool = False

    def progress(self, now: float) -> float:
        return min(1, (now - self.began) / self.seconds) if self.seconds else 1

    def pose(self, now: float) -> Pose:
        done = self.progress(now)
        if done == 1:
            return self.end
        eased = 1 - (1 - done) ** 3
        pose = Pose(*(a + (b - a) * eased for a, b in zip(self.start, self.end, strict=True)))
        if self.is_leaving:  # it stays in sight for most of the way
            return pose._replace(opacity=self.start.opacity * (1 - done**2))
        return pose


class Stage(QWidget):
    """A subclass says what the backdrop and the pieces are, and calls `arrange` on a change."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._sprites: dict[Hashable, _Sprite] = {}
        self._pictures: OrderedDict[tuple[Look, float, float, float], QPixmap] = OrderedDict()
        self._backdrop: QPixmap | None = None
        self._stirred = QRect()
        self._frames = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._advance)

    def pieces(self) -> Pieces:
        raise NotImplementedError

    def draw_backdrop(self, painter: QPainter) -> None:
        raise NotImplementedError

    def renew_backdrop(self) -> None:
        self._backdrop = None
        self.update()

    def arrange(self, seconds: float = 0) -> None:
        now, old = time.monotonic(), self._sprites
        placed = {
            key: _moved(old.pop(key, None), piece, now, seconds)
            for key, piece in self.pieces().items()
        }
        leaving: dict[Hashable, _Sprite] = {}
        for key, sprite in old.items() if seconds else ():
            if not sprite.is_leaving:
                here = sprite.pose(now)
                away = (sprite.piece.goes_to or here).hidden
                sprite = _Sprite(sprite.piece, here, away, now, seconds, is_leaving=True)
            leaving[key] = sprite
        self._sprites = placed | leaving
        self.update()
        if seconds:
            self._frames.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.renew_backdrop()
        self.arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.devicePixelRatio() != ratio:
            self._backdrop = self._blank(self.width(), self.height())
            with painting(self._backdrop) as painter:
                self.draw_backdrop(painter)
        now, dirty = time.monotonic(), event.rect()
        with painting(self) as painter:
            with saved(painter):
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                painter.drawPixmap(0, 0, self._backdrop)
            for sprite in self._sprites.values():
                pose = sprite.pose(now)
                if _reach(pose).intersects(dirty):
                    self._paint(painter, sprite, pose, now)

    def _advance(self) -> None:
        now, stirred = time.monotonic(), QRect()
        for key, sprite in list(self._sprites.items()):
            if sprite.seconds:
                stirred |= _reach(sprite.pose(now)) | _reach(sprite.end)
            if sprite.progress(now) == 1:
                sprite.seconds = 0
                if sprite.is_leaving:
                    del self._sprites[key]
        self.update(stirred | self._stirred)
        self._stirred = stirred
        if stirred.isNull():
            self._frames.stop()

    def _paint(self, painter: QPainter, sprite: _Sprite, pose: Pose, now: float) -> None:
        look, size, done = sprite.piece.look, sprite.piece.pose, sprite.progress(now)
        across = lift = 1.0
        if sprite.turns_over and done < 1:
            turn = math.pi * max(0, (done - 0.25) / 0.75)
            across, lift = abs(math.cos(turn)), 1 + 0.08 * math.sin(turn)
            look = look if turn > math.pi / 2 else Face(None)
        (width, height, ratio), picture = self._picture(look, size, now)
        if (width, height) != size[2:4]:
            self.update(_reach(pose))
        corner = QPointF(picture.width(), picture.height()) / (-2 * ratio)
        with saved(painter):
            painter.setOpacity(pose.opacity)
            if (pose.width, pose.height, pose.angle, across) == (width, height, 0, 1):
                # On whole pixels, a picture is copied as it is and stays sharp.
                corner += QPointF(pose.x, pose.y)
                corner = QPointF(round(corner.x() * ratio), round(corner.y() * ratio)) / ratio
            else:
                painter.translate(pose.x, pose.y)
                painter.rotate(pose.angle)
                painter.scale(across * lift * pose.width / width, lift * pose.height / height)
            painter.drawPixmap(corner, picture)

    def _picture(self, look: Look, size: Pose, now: float) -> tuple[tuple[float, ...], QPixmap]:
        wanted = (size.width, size.height, self.devicePixelRatioF())
        key = (look, *wanted)
        if key not in self._pictures:
            if time.monotonic() - now > _SHARPENING_SECONDS:
                for other, picture in reversed(self._pictures.items()):
                    if other[0] == look:
                        return other[1:], picture
            margin = max(size.width, size.height) / 4
            picture = self._pictures[key] = self._blank(size.width + margin, size.height + margin)
            middle = picture.deviceIndependentSize() / 2
            with painting(picture) as painter:
                look.draw(painter, around(middle.width(), middle.height(), *wanted[:2]))
            while len(self._pictures) > len(self._sprites) + _SPARE_PICTURES:
                self._pictures.popitem(last=False)
        self._pictures.move_to_end(key)
        return wanted, self._pictures[key]

    def _blank(self, width: float, height: float) -> QPixmap:
        ratio = self.devicePixelRatioF()
        blank = QPixmap(math.ceil(width * ratio), math.ceil(height * ratio))
        blank.setDevicePixelRatio(ratio)
        blank.fill(Qt.GlobalColor.transparent)
        return blank


def _moved(old: _Sprite | None, piece: Piece, now: float, seconds: float) -> _Sprite:
    shows_face = isinstance(piece.look, Face) and piece.look.card is not None
    if old is None or old.is_leaving:
        start = piece.comes_from or piece.pose.hidden
        return _Sprite(piece, start, piece.pose, now, seconds, shows_face)
    turns_over = shows_face and old.piece.look != piece.look
    if seconds and not turns_over and (old.end == piece.pose or old.progress(now) < 0.5):
        old.piece, old.end = piece, piece.pose
        return old
    return _Sprite(piece, old.pose(now), piece.pose, now, seconds, turns_over)


def _reach(pose: Pose) -> QRect:
    """All that the piece could cover, however it is turned."""
    span = 1.3 * math.hypot(pose.width, pose.height)
    return around(pose.x, pose.y, span, span).toAlignedRect()
