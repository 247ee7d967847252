"""Shows a simulation's results, as curves and as tables."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QTabWidget, QTextBrowser, QWidget

from newsfilter_app.gui.simulation.plots import Plots
from newsfilter_app.gui.theme import colours
from newsfilter_app.gui.widgets import column, frame, row
from newsfilter_app.sim.report.charts import Chart, charts
from newsfilter_app.sim.report.notes import notes
from newsfilter_app.sim.report.tables import tables
from newsfilter_app.sim.results import Results

_SETUP, _CURVES, _TABLE = range(3)


class ResultsView(QTabWidget):
    """The tabs of results open once there are some. Until then `setup` is shown."""

    def __init__(self, setup: QWidget) -> None:
        super().__init__()
        self._charts: dict[str, list[Chart]] = {}
        self.plots = Plots()
        self.subject = QComboBox()
        self.subject.setAccessibleName("Learner or case shown")
        self.subject.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.subject.activated.connect(self._draw)
        self._legend = QLabel()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setWordWrap(True)
        self.figures = QTextBrowser()
        self.figures.setAccessibleName("Figures")
        self.figures.setTabChangesFocus(True)
        self.figures.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.figures.document().setDocumentMargin(14)
        above = row(self.subject, self._legend, spacing=14)
        above.setStretchFactor(self._legend, 1)
        self.addTab(setup, "Setup")
        self.addTab(frame(column(above, self.plots, spacing=0, margin=6)), "Curves")
        self.addTab(self.figures, "Table")
        self.setAccessibleName("Setup and results")
        self.setDocumentMode(True)
        self.forget()

    def forget(self) -> None:
        self._charts = {}
        self.setCurrentIndex(_SETUP)
        for tab in (_CURVES, _TABLE):
            self.setTabEnabled(tab, False)

    def show_results(self, results: Results) -> None:
        if not self._charts:
            for tab in (_CURVES, _TABLE):
                self.setTabEnabled(tab, True)
            self.setCurrentIndex(_CURVES)
        self._charts = charts(results)
        shown = self.subject.currentText()
        if list(self._charts) != [self.subject.itemText(n) for n in range(self.subject.count())]:
            self.subject.clear()
            self.subject.addItems(list(self._charts))
            self.subject.setCurrentText(shown)
        self.subject.setVisible(list(self._charts) != ["methods"])
        self._draw()
        scrolled = self.figures.verticalScrollBar().value()
        self.figures.setHtml(
            "<style>td, th { padding: 2px 14px 2px 0; white-space: nowrap }</style>"
            + "".join(table.as_html() for table in tables(results))
            + "".join(f"<p>{escape(note)}</p>" for note in notes(results))
        )
        self.figures.verticalScrollBar().setValue(scrolled)

    def _draw(self) -> None:
        shown = self._charts[self.subject.currentText()]
        self.plots.draw(shown)
        keys = [("●", curve.colour, curve.name) for curve in shown[0].curves]
        keys += dict.fromkeys(
            ("┊", colours().muted, "shift") if first == last else ("▒", colours().muted, "drift")
            for first, last in shown[0].changes
        )
        self._legend.setText(
            " &nbsp; ".join(
                f'<b style="color: {colour}">{mark}</b>&nbsp;{escape(name)}'
                for mark, colour, name in keys
            )
        )
