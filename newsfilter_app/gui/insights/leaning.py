"""The fewer-to-more control for what counts as wanted."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from newsfilter_app.errors import describe
from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.widgets import column, label, row

_STEPS_EACH_WAY = 2
_SAMPLE = 1000  # the newest items


class Leaning(QWidget):
    def __init__(self, opened: OpenProfile) -> None:
        super().__init__()
        self._opened = opened
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setTracking(False)
        self.slider.setRange(-_STEPS_EACH_WAY, _STEPS_EACH_WAY)
        self.slider.setValue(opened.settings.leaning)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setAccessibleName("Count fewer or more items as wanted")
        self.slider.valueChanged.connect(self._save)
        self.effect = label(role="muted")
        self.setLayout(column(row(label("Fewer"), self.slider, label("More")), self.effect))
        opened.scores.changed.connect(self._show_effect)
        self._show_effect()

    def _save(self, leaning: int) -> None:
        try:
            self._opened.change_settings(leaning=leaning)
        except OSError as error:
            self._opened.failed.emit(describe(error))

    def _show_effect(self) -> None:
        scores = self._opened.scores.ranking.scores[-_SAMPLE:]
        scores = scores[~np.isnan(scores)]
        self.effect.setText(
            f"{(scores > 0).mean():.0%} of recent items count as wanted. The order stays the same."
            if len(scores)
            else "Until you rate something, every item is wanted."
        )
