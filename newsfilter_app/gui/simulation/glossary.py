"""Says in plain words what the names on the form and on the curves mean."""

from collections.abc import Mapping

from PySide6.QtWidgets import QFormLayout, QFrame, QWidget

from newsfilter_app.gui.widgets import column, frame, label, row
from newsfilter_app.sim.names import MEASURES, MEMORIES, METHODS
from newsfilter_app.sim.protocols.catalogue import ProtocolSpec
from newsfilter_app.sim.scenarios import Scenario


class Glossary(QWidget):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self._pages: dict[ProtocolSpec, QFrame] = {}
        self._column = column()
        self.setLayout(self._column)
        self.setContentsMargins(16, 0, 16, 0)
        self.explain(scenario)

    def explain(self, scenario: Scenario) -> None:
        if scenario.protocol not in self._pages:
            self._pages[scenario.protocol] = _side_by_side(scenario)
            self._column.addWidget(self._pages[scenario.protocol])
        for protocol, page in self._pages.items():
            page.setVisible(protocol == scenario.protocol)


def _side_by_side(scenario: Scenario) -> QFrame:
    protocol = scenario.protocol
    methods = {name: METHODS[name] for name in protocol.methods}
    choices = _terms("Memories", MEMORIES) if scenario.is_1998 else _terms("Methods", methods)
    curves = {MEASURES[name].title: MEASURES[name].meaning for name in protocol.curves}
    both = row(choices, _terms("Curves", curves), spacing=24)
    for place in range(2):
        both.setStretch(place, 1)
    return frame(both)


def _terms(title: str, meanings: Mapping[str, str]) -> QFormLayout:
    terms = QFormLayout()
    terms.setHorizontalSpacing(14)
    terms.setVerticalSpacing(6)
    terms.addRow(label(title, "heading"))
    for name, meaning in meanings.items():
        terms.addRow(name, label(meaning, "muted"))
    return terms
