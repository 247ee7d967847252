"""A list on the Insights page that is built again only when what it shows has changed."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLayout, QWidget

from newsfilter_app.gui.widgets import column, frame, label


class Listing(QWidget):
    def __init__(self, when_empty: str) -> None:
        super().__init__()
        self._when_empty = when_empty
        self._subjects: Sequence[object] | None = None
        self._content = frame(column())
        self._layout = column(self._content)
        self.setLayout(self._layout)

    def show_subjects(self, subjects: Sequence[object], lay_out: Callable[[], QLayout]) -> None:
        if subjects == self._subjects:
            return  # a button keeps its focus through a sync
        self._subjects = subjects
        self._content.hide()
        self._content.deleteLater()
        self._content = frame(lay_out() if subjects else column(label(self._when_empty, "muted")))
        self._layout.addWidget(self._content)
