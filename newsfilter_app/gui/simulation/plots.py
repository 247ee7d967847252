"""Draws a simulation's charts in the colours of the theme."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor

from newsfilter_app.gui.theme import colours
from newsfilter_app.sim.report.charts import Chart

_NO_LIMIT = 2**24 - 1  # Qt's largest size


class Plots(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    charts: Sequence[Chart] = ()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Curves")
        self.setAccessibleDescription("The Table tab has the figures.")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setBackground(None)
        # Plots are slow to make, and Qt crashes if their widgets go during a change of theme.
        self._plots = [self.addPlot(*divmod(place, 2), enableMenu=False) for place in range(4)]
        for plot in self._plots:
            plot.setMouseEnabled(x=False, y=False)
            plot.hideButtons()
            plot.getAxis("left").setWidth(44)

    def draw(self, charts: Sequence[Chart]) -> None:
        self.charts = charts
        has_two_rows = len(charts) > 2
        self.ci.layout.setRowMaximumHeight(1, _NO_LIMIT if has_two_rows else 0)
        for plot in self._plots[2:]:
            plot.setVisible(has_two_rows)
        for plot, chart in zip(self._plots, charts, strict=False):
            _draw_chart(plot, chart)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.PaletteChange and self.charts:
            self.draw(self.charts)


def _draw_chart(plot: pg.PlotItem, chart: Chart) -> None:
    theme = colours()
    plot.setTitle(chart.title, color=theme.text, size="10pt")
    plot.setLabel("bottom", chart.x_label, color=theme.muted)
    plot.clear()
    plot.disableAutoRange()
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        axis.setPen(theme.line)
        axis.setTextPen(theme.muted)
        axis.setStyle(maxTickLevel=1)
    shade = QColor(theme.muted)
    shade.setAlpha(45)
    for first, last in chart.changes:
        if first == last:
            dashes = pg.mkPen(theme.muted, style=Qt.PenStyle.DashLine)
            plot.addItem(pg.InfiniteLine(first, pen=dashes))
        else:
            plot.addItem(
                pg.LinearRegionItem((first, last), brush=shade, pen=pg.mkPen(None), movable=False)
            )
    for curve in chart.curves:
        pen = pg.mkPen(curve.colour, width=2)
        line = pg.PlotCurveItem(list(curve.x), list(curve.y), pen=pen, connect="finite")
        line.opts["antialias"] = True
        plot.addItem(line)
    plot.autoRange()
    if chart.from_zero:
        plot.setYRange(0, max(max(curve.y) for curve in chart.curves))
