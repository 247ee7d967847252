"""Asks what to simulate."""

from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QLabel, QWidget

from newsfilter_app.errors import NewsfilterError, describe
from newsfilter_app.gui.simulation.fields import Choices, PathField, number_field
from newsfilter_app.gui.widgets import button, label, row
from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.experiment import SWEEP_LEARNERS, Experiment
from newsfilter_app.sim.names import LEARNERS, MAX_TRIALS, MEMORIES, METHODS, OWN_FILES, PARTS
from newsfilter_app.sim.scenario_files import bundled_names, load_scenario
from newsfilter_app.sim.scenarios import Scenario

_PARTS = dict(
    zip(("the usual data", "the part for tuning", "the part kept aside"), ("", *PARTS), strict=True)
)


class ExperimentForm(QWidget):
    failed = Signal(str)
    scenario_changed = Signal(Scenario)

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile = profile
        self._paths = QSettings(
            str(profile.folder / "corpus-paths.ini"), QSettings.Format.IniFormat
        )
        self._scenarios = [load_scenario(name) for name in bundled_names()]
        self.scenario_box = QComboBox()
        self.scenario_box.setAccessibleName("Scenario")
        self.scenario_box.addItems([scenario.name for scenario in self._scenarios])
        self.scenario_box.setMaxVisibleItems(20)
        self._summary = label(role="muted")
        self.corpus = PathField("Corpus", folders=True)
        self.qrels = PathField("Qrels", folders=False)
        self.qrels.text.setPlaceholderText("Only for TIPSTER. Without qrels, Reuters stands in")
        self.methods = Choices({})
        self.cases = Choices({})
        self.learners, self.memories = Choices(LEARNERS), Choices(MEMORIES)
        self.sweep = QCheckBox("Sweep α, β and γ instead")
        self.labels = number_field("Labels asked for in a batch", range(10_000))
        self.wrong = number_field("Percent of the answers that are wrong", range(101))
        self.wrong.setSuffix("%")
        self.part = QComboBox()
        self.part.setAccessibleName("Part of the data")
        self.part.addItems(list(_PARTS))
        self.batch_size = number_field("Documents in a batch", range(1, 10_000))
        self.first = number_field("First documents of each class", range(1, 10_000))
        self.trials = number_field("Trials", range(MAX_TRIALS + 1), "default")
        self.seed = number_field("Seed", range(10_000))
        self._lay_out()
        self.sweep.toggled.connect(self._switch_sweep)
        self.scenario_box.currentIndexChanged.connect(self._show_scenario)
        self.corpus.text.textChanged.connect(self._remember_corpus)
        self._show_scenario()

    @property
    def scenario(self) -> Scenario:
        return self._scenarios[self.scenario_box.currentIndex()]

    def experiment(self) -> Experiment:
        """Raises NewsfilterError if a choice is missing."""
        scenario, corpus = self.scenario, self.corpus.path()
        qrels = self.qrels.path() if scenario.is_1998 else None
        if corpus is None and (qrels or scenario.corpus in OWN_FILES):
            raise NewsfilterError("Choose the corpus to run on.")
        common = Experiment(
            scenario,
            corpus,
            qrels,
            seed=self.seed.value(),
            trials=self.trials.value() or None,
            part=_PARTS[self.part.currentText()] if "part" in scenario.protocol.options else "",
        )
        if scenario.is_1998:
            return self._for_1998(common)
        as_set = replace(
            scenario,
            batch_size=self.batch_size.value(),
            first_per_class=self.first.value(),
            labels=self.labels.value(),
            wrong=self.wrong.value() / 100,
        )
        cases = _at_least_one(self.cases, "case") if scenario.cases else ()
        methods = _at_least_one(self.methods, "method")
        return replace(common, scenario=as_set, cases=cases, methods=methods)

    def _for_1998(self, common: Experiment) -> Experiment:
        sweep = self.sweep.isChecked()
        methods = () if sweep else self.methods.chosen()
        if methods and not self.learners.chosen():
            return replace(common, methods=methods)
        memories = () if sweep else _at_least_one(self.memories, "memory")
        learners = _at_least_one(self.learners, "learner")
        return replace(common, methods=methods, learners=learners, memories=memories, sweep=sweep)

    def open_scenario(self, path: str) -> None:
        try:
            self._scenarios.append(load_scenario(path))
        except (NewsfilterError, OSError) as error:
            self.failed.emit(describe(error))
            return
        self.scenario_box.addItem(f"{self._scenarios[-1].name} (yours)")
        self.scenario_box.setCurrentIndex(len(self._scenarios) - 1)

    def _lay_out(self) -> None:
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(12)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        own = button("Open…", self._pick_scenario)
        own.setAccessibleName("Open a scenario file")
        self._memory_row = row(self.memories, self.sweep, None, spacing=24)
        self._per_batch = QLabel()
        self._size_row = row(
            *(self.labels, self._per_batch, self.batch_size),
            *(QLabel("with"), self.wrong, QLabel("of the answers wrong"), None),
        )
        self._first_row = row(self.first, QLabel("documents of each class"), None)
        form.addRow("Scenario", row(self.scenario_box, own, None))
        form.addRow(self._summary)
        form.addRow("Corpus", self.corpus)
        form.addRow("Qrels", self.qrels)
        form.addRow("Learners", self.learners)
        form.addRow("Memories", self._memory_row)
        form.addRow("Cases", self.cases)
        form.addRow("Methods", self.methods)
        form.addRow("Labels", self._size_row)
        form.addRow("Start with", self._first_row)
        self._on = QLabel("on")
        trials = row(self.trials, QLabel("with seed"), self.seed, self._on, self.part, None)
        form.addRow("Trials", trials)

    def _pick_scenario(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open a scenario", "", "Scenarios (*.toml)")
        if path:
            self.open_scenario(path)

    def _show_scenario(self) -> None:
        scenario, form = self.scenario, self._form
        self._summary.setText(scenario.summary)
        form.setRowVisible(self.corpus, scenario.corpus not in ("demo", "history"))
        for part in (self.qrels, self.learners):
            form.setRowVisible(part, scenario.is_1998)
        form.setRowVisible(self._memory_row, scenario.is_1998)
        protocol, cases = scenario.protocol, [case.name for case in scenario.cases]
        self.methods.offer({name: METHODS[name] for name in protocol.all_methods}, protocol.methods)
        self.cases.offer(dict.fromkeys(cases, "A story of how the interests change"), cases)
        form.setRowVisible(self.cases, bool(cases))
        form.setRowVisible(self._size_row, "labels" in protocol.options)
        form.setRowVisible(self._first_row, "first" in protocol.options)
        for widget in (self._on, self.part):
            widget.setVisible("part" in protocol.options)
        self._per_batch.setText(f"asked for in each {protocol.step.lower()} of")
        self.labels.setValue(scenario.labels)
        self.batch_size.setValue(scenario.batch_size)
        self.first.setValue(scenario.first_per_class)
        self.wrong.setValue(round(100 * scenario.wrong))
        self.methods.setDisabled(self.sweep.isChecked() and scenario.is_1998)
        self._order_for_tabbing()
        self.corpus.pick_folder.setVisible(scenario.corpus != "stream")
        self.corpus.text.setPlaceholderText(self._corpus_hint())
        self.corpus.text.setText(str(self._paths.value(self._corpus_key(), "")))
        self.scenario_changed.emit(scenario)

    def _order_for_tabbing(self) -> None:
        """New check boxes would otherwise come last."""
        boxes = [*self.cases.boxes.values(), *self.methods.boxes.values()]
        for before, after in pairwise([self.sweep, *boxes]):
            QWidget.setTabOrder(before, after)

    def _switch_sweep(self, is_on: bool) -> None:
        """Unless learners were picked, a sweep takes the paper's two. All eight take far longer."""
        self.memories.setDisabled(is_on)
        self.methods.setDisabled(is_on and self.scenario.is_1998)
        before, after = (LEARNERS, SWEEP_LEARNERS) if is_on else (SWEEP_LEARNERS, LEARNERS)
        if self.learners.chosen() == tuple(before):
            self.learners.choose(after)

    def _corpus_hint(self) -> str:
        if (known := self.scenario.public_corpus) is None:
            return f"Choose {OWN_FILES.get(self.scenario.corpus, 'nothing')}"
        if known.download_folder(self._profile.cache_root).exists():
            return f"{known.title}, as downloaded"
        return f"An archive or folder of {known.title}. Leave this empty to download it"

    def _corpus_key(self) -> str:
        known = self.scenario.public_corpus
        return known.name if known else self.scenario.corpus

    def _remember_corpus(self, path: str) -> None:
        if path != self._paths.value(self._corpus_key(), ""):
            self._paths.setValue(self._corpus_key(), path)


def _at_least_one(choices: Choices, what: str) -> tuple[str, ...]:
    if not choices.chosen():
        raise NewsfilterError(f"Tick at least one {what}.")
    return choices.chosen()
