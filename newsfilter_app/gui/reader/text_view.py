"""Shows cleaned HTML in a column of comfortable width. It loads nothing by itself."""

from collections.abc import Sequence
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QUrl
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QImage, QResizeEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.gui.theme import colours
from newsfilter_app.profile.settings import Settings
from newsfilter_app.timeline.article import PICTURE_SCHEME

_MARGIN = 24
_ORDINARY_TEXT = "a line of ordinary words is about as wide as this one"


class TextView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._pictures: Sequence[QImage] = ()
        self._widest = 0
        self.setAccessibleName("Item text")
        self.setObjectName("text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(_MARGIN)

    @property
    def column_width(self) -> int:
        return max(self.viewport().width() - 2 * _MARGIN, 100)

    def restyle(self, settings: Settings) -> None:
        font = QFont(self.font())
        font.setPointSize(settings.font_size)
        self.setFont(font)
        sheet = Template((RESOURCES / "article.css").read_text(encoding="utf-8"))
        self.document().setDefaultStyleSheet(
            sheet.substitute(
                asdict(colours()),
                small=round(settings.font_size * 0.85),
                leading=round(settings.font_size * 0.4),
                monospace=QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family(),
            )
        )
        character = QFontMetricsF(font).horizontalAdvance(_ORDINARY_TEXT) / len(_ORDINARY_TEXT)
        self._widest = round(character * settings.line_width) + 2 * _MARGIN
        self._centre_column()

    def present(self, html: str, pictures: Sequence[QImage] = (), *, keep_place: bool) -> None:
        place = self.verticalScrollBar().value() if keep_place else 0
        self._pictures = pictures
        self.document().clear()  # or it would reuse the last item's pictures
        self.setHtml(html)
        self.verticalScrollBar().setValue(place)

    def page(self, direction: int) -> bool:
        """Scroll by most of a screen. False if already at that end."""
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + direction * bar.pageStep() * 9 // 10)
        return bar.value() != before

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        address = QUrl(name)
        if address.scheme() == PICTURE_SCHEME:
            return self._pictures[int(address.path())]
        # Given anything but an image, Qt would go on to read the file itself.
        nothing = QImage(1, 1, QImage.Format.Format_ARGB32)
        nothing.fill(0)
        return nothing

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre_column()
        super().resizeEvent(event)

    def _centre_column(self) -> None:
        side = max(self.width() - self._widest, 0) // 2
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 0, side, 0)
