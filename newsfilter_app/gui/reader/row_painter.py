"""Draws a row: origin, age and match, then the title, then the start of the text."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextLayout
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from newsfilter_app.gui.reader.model import Index, ItemModel, Row
from newsfilter_app.gui.theme import colours
from newsfilter_app.gui.widgets import icon

DIVIDER_HEIGHT = 34

_LEFT, _RIGHT, _PADDING = 24, 12, 8
_TEXT_LINES = 3  # shared by the title and the snippet
_LONGEST_TEXT = 400  # more than a row can show; measuring the rest would only take time
_ICON = 14
_BAR_WIDTH, _BAR_STEP = 3, 5


def row_height(font: QFont) -> int:
    return (1 + _TEXT_LINES) * _line_height(font) + 2 * _PADDING


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: ItemModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area, look = QRect(option.rect), colours()
        if index.row() == self._model.rows.divider:
            _draw_divider(
                painter, QRect(area.topLeft(), QSize(area.width(), DIVIDER_HEIGHT)), option.font
            )
            area.setTop(area.top() + DIVIDER_HEIGHT)
        if option.state & QStyle.StateFlag.State_Selected:
            _fill(painter, QRectF(area.adjusted(4, 2, -4, -2)), look.selected, 7)
        line = QRect(area.left() + _LEFT, area.top() + _PADDING, 0, _line_height(option.font))
        line.setRight(area.right() - _RIGHT)
        if row := self._model.row_at(index.row()):
            small = QFont(option.font)
            small.setPointSizeF(small.pointSizeF() * 0.92)
            _draw_origin(painter, row, small, QRect(line))
            _draw_text(painter, row, option.font, small, line.translated(0, line.height()))
        else:
            _write(painter, line, "This item has been removed.", option.font, look.muted)
        painter.restore()


def _draw_divider(painter: QPainter, area: QRect, font: QFont) -> None:
    band = area.adjusted(0, 4, 0, -2)
    _fill(painter, QRectF(band), colours().panel, 0)
    text = "Maybe: the filter is not sure of these"
    _write(painter, band.adjusted(_LEFT, 0, -_RIGHT, 0), text, font, colours().muted)


def _draw_origin(painter: QPainter, row: Row, font: QFont, line: QRect) -> None:
    look, item = colours(), row.item
    if row.match:
        line.setRight(line.right() - 5 * _BAR_STEP - 4)
        for bar in range(5):
            height = 4 + 2 * bar
            left, top = line.right() + 7 + bar * _BAR_STEP, line.center().y() + 6 - height
            lit = look.good if row.match >= 3 else look.muted
            shape = QRectF(left, top, _BAR_WIDTH, height)
            _fill(painter, shape, lit if bar < row.match else look.line, 1)
    marks = (
        item.rating and f"{item.rating}-on",
        "starred-on" * item.group_starred,
        "warning" * bool(item.warnings),
    )
    for mark in filter(None, marks):
        icon(mark).paint(painter, line.right() - _ICON, line.top(), _ICON, line.height())
        line.setRight(line.right() - _ICON - 5)
    metrics, age = QFontMetrics(font), f" · {row.age}"
    room = line.width() - metrics.horizontalAdvance(age)
    origin = metrics.elidedText(row.origin[:_LONGEST_TEXT], Qt.TextElideMode.ElideRight, room)
    # Isolated, so that a right-to-left name does not pull the age into itself.
    _write(painter, line, f"\u200e\u2068{origin}\u2069{age}", font, look.muted)


def _draw_text(painter: QPainter, row: Row, font: QFont, small: QFont, line: QRect) -> None:
    look, item = colours(), row.item
    title_font = QFont(font)
    if not item.read:
        title_font.setWeight(QFont.Weight.DemiBold)
        _fill(painter, QRectF(line.left() - 13, line.center().y() - 2, 7, 7), look.accent, 3.5)
    title = _wrapped(item.title, title_font, line.width(), _TEXT_LINES - 1)
    note = _wrapped(row.note, small, line.width(), 1) if row.note else []
    snippet = _wrapped(item.snippet, small, line.width(), _TEXT_LINES - len(title) - len(note))
    for lines, pen, colour in (
        (title, title_font, look.muted if item.read else look.text),
        (snippet, small, look.muted),
        (note, small, look.accent),
    ):
        for text in lines:
            _write(painter, line, text, pen, colour)
            line.translate(0, line.height())


def _wrapped(text: str, font: QFont, width: int, most_lines: int) -> list[str]:
    lines: list[str] = []
    units = text[:_LONGEST_TEXT].encode("utf-16-le")  # Qt counts in these
    layout = QTextLayout(text[:_LONGEST_TEXT], font)
    layout.beginLayout()
    while len(lines) < most_lines and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start, is_last = 2 * line.textStart(), len(lines) == most_lines - 1
        part = units[start:] if is_last else units[start : start + 2 * line.textLength()]
        lines.append(part.decode("utf-16-le").strip())
    layout.endLayout()
    metrics = QFontMetrics(font)
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width + 1) for line in lines]


def _write(painter: QPainter, line: QRect, text: str, font: QFont, colour: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


def _fill(painter: QPainter, shape: QRectF, colour: str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(shape, radius, radius)


def _line_height(font: QFont) -> int:
    return QFontMetrics(font).height() + 1
