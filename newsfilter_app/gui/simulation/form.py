"""Asks what to simulate."""

from dataclasses import replace

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QLabel, QWidget

from newsfilter_app.errors import NewsfilterError, describe
from newsfilter_app.gui.simulation.fields import Choices, PathField, number_field
from newsfilter_app.gui.widgets import button, label, row
from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.experiment import SWEEP_LEARNERS, Experiment
from newsfilter_app.sim.names import LEARNERS, MAX_TRIALS, MEMORIES, METHODS, READERS
from newsfilter_app.sim.scenarios import Scenario, bundled_names, load_scenario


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
        self.methods = Choices(METHODS | READERS, unticked=READERS)
        self.learners, self.memories = Choices(LEARNERS), Choices(MEMORIES)
        self.sweep = QCheckBox("Sweep α, β and γ instead")
        self.labels = number_field("Labels asked for in a batch", range(-1, 10_000), "default")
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
        if corpus is None and (qrels or scenario.corpus == "stream"):
            raise NewsfilterError("Choose the corpus to run on.")
        trials = self.trials.value() or None
        common = Experiment(scenario, corpus, qrels, seed=self.seed.value(), trials=trials)
        if scenario.is_1998:
            sweep = self.sweep.isChecked()
            memories = () if sweep else _at_least_one(self.memories, "memory")
            learners = _at_least_one(self.learners, "learner")
            return replace(common, learners=learners, memories=memories, sweep=sweep)
        sizes = replace(
            scenario, batch_size=self.batch_size.value(), first_per_class=self.first.value()
        )
        return replace(
            common,
            scenario=sizes,
            methods=_at_least_one(self.methods, "method"),
            labels=None if self.labels.value() < 0 else self.labels.value(),
        )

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
        self._size_row = row(
            *(self.labels, QLabel("in each batch of"), self.batch_size),
            *(QLabel("after the first"), self.first, QLabel("of each class"), None),
        )
        form.addRow("Scenario", row(self.scenario_box, own, None))
        form.addRow(self._summary)
        form.addRow("Corpus", self.corpus)
        form.addRow("Qrels", self.qrels)
        form.addRow("Learners", self.learners)
        form.addRow("Memories", self._memory_row)
        form.addRow("Methods", self.methods)
        form.addRow("Labels", self._size_row)
        form.addRow("Trials", row(self.trials, QLabel("with seed"), self.seed, None))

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
        form.setRowVisible(self.methods, not scenario.is_1998)
        form.setRowVisible(self._size_row, not scenario.is_1998)
        is_scaled = scenario.corpus == "history"
        self.labels.setValue(-1 if is_scaled else scenario.labels)
        for field, size in (
            (self.batch_size, scenario.batch_size),
            (self.first, scenario.first_per_class),
        ):
            field.setPrefix("up to " if is_scaled else "")
            field.setValue(size)
            field.setDisabled(is_scaled)
        self.corpus.pick_folder.setVisible(scenario.corpus != "stream")
        self.corpus.text.setPlaceholderText(self._corpus_hint())
        self.corpus.text.setText(str(self._paths.value(self._corpus_key(), "")))
        self.scenario_changed.emit(scenario)

    def _switch_sweep(self, is_on: bool) -> None:
        """Unless learners were picked, a sweep takes the paper's two. All eight take far longer."""
        self.memories.setDisabled(is_on)
        before, after = (LEARNERS, SWEEP_LEARNERS) if is_on else (SWEEP_LEARNERS, LEARNERS)
        if self.learners.chosen() == tuple(before):
            self.learners.choose(after)

    def _corpus_hint(self) -> str:
        if (known := self.scenario.public_corpus) is None:
            return "JSON Lines or CSV with title, text and relevant"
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
