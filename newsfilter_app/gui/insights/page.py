"""Puts the overview and the rating history together, and keeps them up to date."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFileDialog, QTabWidget, QWidget

from newsfilter_app.gui.insights.history import History
from newsfilter_app.gui.insights.overview import Overview
from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.widgets import button, column, label, row
from newsfilter_app.gui.worker import Worker, in_process
from newsfilter_app.jobs.catalogue import Job
from newsfilter_app.ranking.insights import Insights

_FORMATS = {"CSV (*.csv)": "csv", "JSON Lines (*.jsonl)": "jsonl"}


class InsightsPage(QWidget):
    item_chosen = Signal(int)

    def __init__(self, opened: OpenProfile) -> None:
        super().__init__()
        self._opened = opened
        self._worker = Worker(self)
        self._is_stale = False
        self.overview, self.history = Overview(opened), History(opened)
        self.history.item_chosen.connect(self.item_chosen)
        self.status = label(role="muted")
        self.export_button = button("Export ratings…", self._pick_export_file)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Overview and rating history")
        self.tabs.addTab(self.overview, "Overview")
        self.tabs.addTab(self.history, "History")
        top = row(label("Insights", "title"), self.status, self.export_button, spacing=12)
        top.setStretchFactor(self.status, 1)
        self.setLayout(column(top, self.tabs, spacing=12, margin=16))
        self.setFocusProxy(self.tabs)
        opened.scores.changed.connect(self.refresh)
        opened.edits.stepped.connect(self.refresh)  # a new name changes no score
        opened.edits.undone.connect(self.refresh)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def refresh(self) -> None:
        self._is_stale = self._worker.busy
        if self.isVisible() and not self._worker.busy:
            store, failed = self._opened.profile.store_path, self._opened.failed.emit
            self._worker.run(
                Job.GATHER_INSIGHTS,
                store,
                self._opened.settings,
                on_done=self._show,
                on_error=failed,
            )

    def stop(self) -> None:
        """End the child process, which also gives its memory back."""
        self._worker.stop()

    def export(self, path: Path, file_format: str | None = None) -> None:
        def done(count: int) -> None:
            self.status.setText(f"Exported {count:,} to {path.name}")

        arguments = self._opened.profile, path, file_format
        in_process(
            self, Job.EXPORT_RATINGS, *arguments, on_done=done, on_error=self._opened.failed.emit
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()
        self.status.clear()

    def _show(self, insights: Insights) -> None:
        self.overview.show_insights(insights)
        self.history.show_ratings(insights.evidence)
        self.export_button.setEnabled(bool(insights.ratings))
        if self._is_stale:
            self.refresh()

    def _pick_export_file(self) -> None:
        filters = ";;".join(_FORMATS)
        name, chosen = QFileDialog.getSaveFileName(self, "Export ratings", "ratings.csv", filters)
        if name:
            is_named = Path(name).suffix.lower().removeprefix(".") in _FORMATS.values()
            self.export(Path(name), None if is_named else _FORMATS[chosen])
