"""The button that downloads the text model, and then turns into its progress bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.widgets import button, label, row
from newsfilter_app.profile.text_models import HUB_MODELS

OFFER = "It ranks by meaning, on this computer, and comes from huggingface.co."


class DownloadButton(QWidget):
    def __init__(self, opened: OpenProfile) -> None:
        super().__init__()
        self._opened = opened
        self.button = button("", opened.text_model.download)
        # Or a click would take the keys from the list, and hand them to the search box.
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._bar, self._ready = QProgressBar(), label("It is ready.", "muted")
        self._bar.setAccessibleName("Downloading the text model")
        self._bar.setMinimumWidth(160)
        self.setLayout(row(self.button, self._bar, self._ready))
        self.show_state(is_ready=False)
        opened.text_model.downloading.connect(self._show_progress)
        opened.text_model.downloaded.connect(self.show_state)
        opened.settings_changed.connect(self._name_the_size)

    def show_state(self, is_ready: bool) -> None:
        self._name_the_size()
        self.button.setVisible(not is_ready)
        self._ready.setVisible(is_ready)
        self._bar.hide()

    def _name_the_size(self) -> None:
        model = HUB_MODELS.get(self._opened.settings.text_model, HUB_MODELS["english"])
        self.button.setText(f"Download ({model.megabytes} MB)")

    def _show_progress(self, done: int, due: int) -> None:
        self.button.hide()
        self._bar.setRange(0, due)
        self._bar.setValue(done)
        self._bar.show()
