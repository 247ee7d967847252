"""The Simulation page. The work is done in child processes, so the reader stays usable."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QProgressBar, QScrollArea, QWidget

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.gui.simulation.form import ExperimentForm
from newsfilter_app.gui.simulation.glossary import Glossary
from newsfilter_app.gui.simulation.results import ResultsView
from newsfilter_app.gui.widgets import button, card, column, confirm, frame, label, row
from newsfilter_app.gui.worker import Worker
from newsfilter_app.jobs.catalogue import Job
from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.report.notes import heading
from newsfilter_app.sim.results import Progress, Results

_INTRODUCTION = (
    "See how a filter serves a reader. A simulation replays labelled documents through this app "
    "and through rival methods, and leaves your ratings and your filter as they are. The demo "
    "needs no download and takes a few seconds."
)


class SimulationPage(QWidget):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile = profile
        self._worker = Worker(self)
        self.results: Results | None = None
        self.form = ExperimentForm(profile)
        self.form.failed.connect(self._show_error)
        self.glossary = Glossary(self.form.scenario)
        self.form.scenario_changed.connect(self.glossary.explain)
        setup = column(
            label(_INTRODUCTION), card(column(self.form)), self.glossary, None, spacing=14
        )
        setup.setContentsMargins(0, 14, 0, 0)
        self.view = ResultsView(_scrolling(frame(setup)))
        self.run_button = button("Run", self._run_or_cancel, primary=True)
        self.export_button = button("Export…", self._pick_export_folder)
        self.status = label(role="muted")
        self.problem = label(role="error")
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = QProgressBar()
        self._bar.setAccessibleName("Progress")
        keeps_its_room = self._bar.sizePolicy()
        keeps_its_room.setRetainSizeWhenHidden(True)
        self._bar.setSizePolicy(keeps_its_room)
        top = row(
            label("Simulation", "title"),
            self.status,
            self.export_button,
            self.run_button,
            spacing=12,
        )
        top.setStretchFactor(self.status, 1)
        self.setLayout(column(top, self._bar, self.problem, self.view, margin=16))
        self.setFocusProxy(self.run_button)
        self._show_state("")

    def stop(self) -> None:
        """End the child processes, which also gives their memory back."""
        self._worker.stop()

    def export(self, folder: Path) -> None:
        self._start("Exporting…", Job.WRITE_REPORT, self.results, folder, on_done=self._exported)

    def _run_or_cancel(self) -> None:
        if self._worker.busy:
            self._finish("Cancelled", self._subject())
            return
        try:
            experiment = self.form.experiment()
        except NewsfilterError as error:
            self._show_error(str(error))
            return
        known = experiment.scenario.public_corpus
        if known and not (
            experiment.corpus or known.download_folder(self._profile.cache_root).exists()
        ):
            question = f"Download {known.title} ({known.megabytes} MB) from its publisher?"
            if not confirm(self, f"{question}\n\n{known.terms}", "Download"):
                return
            experiment = replace(experiment, download=True)
        self.results = None
        self.view.forget()
        self._start(
            "Starting…",
            Job.SIMULATE,
            experiment,
            self._profile,
            on_done=lambda _: self._finish("Finished", self._subject()),
            on_progress=self._advance,
        )

    def _start(self, doing: str, job: Job, *arguments: object, **callbacks: Any) -> None:
        self._worker.run(job, *arguments, on_error=self._failed, **callbacks)
        self._bar.setRange(0, 0)
        self._show_state(doing)

    def _advance(self, progress: Progress) -> None:
        self._bar.setRange(0, progress.total if progress.done else 0)  # an empty bar looks stuck
        self._bar.setValue(progress.done)
        if progress.results:
            self.results = progress.results
            self.view.show_results(progress.results)
        self._show_state(progress.activity, self._subject())

    def _subject(self) -> str:
        return heading(self.results.experiment) if self.results else ""

    def _pick_export_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export plots, CSV and a report to"):
            self.export(Path(folder))

    def _exported(self, report: Path) -> None:
        self._finish(f"Exported {report.name}, with its plots and CSV", self._subject())

    def _failed(self, message: str) -> None:
        self._finish(self._subject())
        self._show_error(message)

    def _finish(self, *status: str) -> None:
        self.stop()
        self._show_state(*status)

    def _show_state(self, *status: str) -> None:
        busy = self._worker.busy
        self.status.setText(": ".join(filter(None, status)))
        self.run_button.setText("Cancel" if busy else "Run")
        self.export_button.setEnabled(self.results is not None and not busy)
        self._bar.setVisible(busy)
        self.problem.hide()

    def _show_error(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.show()


def _scrolling(content: QWidget) -> QScrollArea:
    """Keeps the form from setting the least size of the whole window."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
