"""The inputs that the simulation's form is made of."""

import os
from collections.abc import Container, Mapping
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit, QSpinBox, QWidget

from newsfilter_app.gui.widgets import button, row, tooltip

_BOXES_IN_A_ROW = 8


class Choices(QWidget):
    """Check boxes, each explained by its tooltip."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(10)
        self._grid.setColumnStretch(_BOXES_IN_A_ROW, 1)
        self.offer(meanings, meanings)

    def offer(self, meanings: Mapping[str, str], ticked: Container[str]) -> None:
        """If it already offers these, the user's ticks stay."""
        if list(meanings) == list(self.boxes):
            return
        for box in self.boxes.values():
            box.hide()
            box.deleteLater()
        self.boxes = {name: QCheckBox(name) for name in meanings}
        for place, (name, box) in enumerate(self.boxes.items()):
            box.setToolTip(tooltip(meanings[name]))
            box.setAccessibleDescription(meanings[name])
            self._grid.addWidget(box, *divmod(place, _BOXES_IN_A_ROW))
        self.choose(ticked)

    def choose(self, names: Container[str]) -> None:
        for name, box in self.boxes.items():
            box.setChecked(name in names)

    def chosen(self) -> tuple[str, ...]:
        return tuple(name for name, box in self.boxes.items() if box.isChecked())


class PathField(QWidget):
    def __init__(self, name: str, *, folders: bool) -> None:
        super().__init__()
        self.text = QLineEdit()
        self.text.setAccessibleName(name)
        self.setFocusProxy(self.text)
        pick_file = button("File…", lambda: self._take(QFileDialog.getOpenFileName(self, name)[0]))
        pick_file.setAccessibleName(f"Choose a file: {name}")
        self.setLayout(layout := row(self.text, pick_file))
        self.pick_folder = button(
            "Folder…", lambda: self._take(QFileDialog.getExistingDirectory(self, name))
        )
        self.pick_folder.setAccessibleName(f"Choose a folder: {name}")
        layout.addWidget(self.pick_folder)
        self.pick_folder.setVisible(folders)

    def path(self) -> Path | None:
        written = self.text.text().strip()
        return Path(os.path.expanduser(written)) if written else None  # noqa: PTH111 (never raises)

    def _take(self, picked: str) -> None:
        if picked:
            self.text.setText(picked)


def number_field(name: str, allowed: range, at_lowest: str = "") -> QSpinBox:
    """`at_lowest` is shown in place of the lowest value."""
    field = QSpinBox()
    field.setRange(allowed[0], allowed[-1])
    field.setSpecialValueText(at_lowest)
    field.setAccessibleName(name)
    field.setToolTip(tooltip(name))
    return field
