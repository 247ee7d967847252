"""The text model at work in the background: its download, and its reading of new items."""

from PySide6.QtCore import QObject, Signal

from newsfilter_app.gui.worker import Worker
from newsfilter_app.jobs.catalogue import Job
from newsfilter_app.profile.folders import Profile
from newsfilter_app.ranking.encoding import Backlog


class TextModel(QObject):
    encoded = Signal()  # there is more for the ranker to use
    downloading = Signal(int, int)  # the bytes done and due
    downloaded = Signal(bool)  # whether it succeeded
    failed = Signal(str)

    def __init__(self, parent: QObject, profile: Profile) -> None:
        super().__init__(parent)
        self._profile = profile
        self._worker = Worker(self)
        self._broken: object = None

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def encode(self, due: Backlog | None) -> None:
        """What becomes due meanwhile is named again by the ranking that follows."""
        if not due or self.busy or due.files == self._broken:
            return

        def give_up(message: str) -> None:
            self._broken = due.files
            self._worker.stop()
            self.failed.emit(message)

        self._worker.run(
            Job.ENCODE,
            self._profile.store_path,
            due,
            on_done=self._finish,
            on_error=give_up,
            on_progress=lambda _: self.encoded.emit(),
        )

    def download(self) -> None:
        def end(message: str = "") -> None:
            self._finish()
            self.downloaded.emit(not message)
            if message:
                self.failed.emit(message)

        self.downloading.emit(0, 0)
        self._worker.run(
            Job.DOWNLOAD_TEXT_MODEL,
            self._profile,
            None,
            on_done=lambda _: end(),
            on_error=end,
            on_progress=lambda progress: self.downloading.emit(*progress),
        )

    def close(self) -> None:
        self._worker.stop()

    def _finish(self, _: object = None) -> None:
        self._worker.stop()  # which gives its memory back
        self.encoded.emit()
