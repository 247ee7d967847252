import subprocess
import sys
from multiprocessing import active_children

import psutil
import pyqtgraph as pg
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QSpinBox

from newsfilter_app.gui.simulation import page as page_module
from newsfilter_app.gui.simulation.page import SimulationPage
from newsfilter_app.gui.theme import apply_theme
from newsfilter_app.sim.scenario_files import load_scenario
from tests.support.programs import is_alive
from tests.support.simulation import write_stream, write_tipster

PATIENCE = 120_000


@pytest.fixture
def page(qtbot, profile):
    qtbot.addWidget(page := SimulationPage(profile))
    page.show()
    yield page
    page.stop()


def tick(choices, *names):
    choices.choose(names)


def wait_until_idle(qtbot, page):
    qtbot.waitUntil(lambda: page.run_button.text() == "Run", timeout=PATIENCE)


def drawn(page, kind):
    return [item for item in page.view.plots.scene().items() if type(item) is kind]


def test_curves_draw_as_results_arrive_and_cancel_keeps_them(qtbot, qapp, page):
    tick(page.form.methods, "none", "random")
    page.form.trials.setValue(1000)
    others = {child.pid for child in active_children()}
    qtbot.keyClick(page.run_button, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: len(drawn(page, pg.PlotCurveItem)) == 8, timeout=PATIENCE)
    assert (page.run_button.text(), page.export_button.isEnabled()) == ("Cancel", False)
    assert [line.value() for line in drawn(page, pg.InfiniteLine)] == [15] * 4

    [job] = map(psutil.Process, {child.pid for child in active_children()} - others)
    simulating = [job, *job.children(recursive=True)]
    page.run_button.click()
    shown = page.results
    qtbot.waitUntil(lambda: not any(map(is_alive, simulating)), timeout=PATIENCE)
    QApplication.processEvents()  # whatever they had already sent
    assert (page.status.text(), page.run_button.text()) == ("Cancelled: demo", "Run")
    assert page.results is shown
    assert page.export_button.isEnabled()

    for theme in ("dark", "light"):
        apply_theme(qapp, theme)
    assert len(drawn(page, pg.PlotCurveItem)) == 8


def test_a_1998_run_shows_each_learner_and_exports(qtbot, page, tmp_path):
    disc, qrels = write_tipster(tmp_path)
    form = page.form
    form.scenario_box.setCurrentText("trec-b")
    form.corpus.text.setText(str(disc))
    form.qrels.text.setText(str(qrels))
    form.trials.setValue(1)
    tick(form.learners, "prtfidf", "svm")
    tick(form.memories, "full", "none")
    page.run_button.click()
    wait_until_idle(qtbot, page)
    assert page.status.text() == "Finished: trec-b"
    assert [band.getRegion() for band in drawn(page, pg.LinearRegionItem)] == [(8, 11)] * 4
    assert "Gains in recall" in page.view.figures.toPlainText()
    assert "cannot be compared with the paper" in page.view.figures.toPlainText()

    first = page.view.plots.charts
    qtbot.keyClick(page.view.subject, Qt.Key.Key_Down)
    assert page.view.subject.currentText() == "svm"
    assert page.view.plots.charts[0] != first[0]

    page.export(tmp_path / "out")
    wait_until_idle(qtbot, page)
    assert {"trec-b-report.html", "trec-b-svm.png"} < {f.name for f in (tmp_path / "out").iterdir()}


def test_a_screening_runs_on_a_file_of_ones_own_and_has_two_curves(qtbot, page, tmp_path):
    form = page.form
    form.scenario_box.setCurrentText("screening")
    assert (form.methods.chosen(), form.labels.isVisible()) == (("app", "keep-all"), False)
    form.corpus.text.setText(str(write_stream(tmp_path / "review.jsonl", count=100)))
    page.run_button.click()
    wait_until_idle(qtbot, page)
    assert page.status.text() == "Finished: screening"
    assert [chart.title for chart in page.view.plots.charts] == ["Found", "Window, in documents"]
    assert "Found after 10%" in page.view.figures.toPlainText()


def test_the_form_chooses_cases_a_part_and_a_share_of_wrong_answers(page):
    form = page.form
    form.scenario_box.setCurrentText("everyday")
    assert form.experiment().scenario == load_scenario("everyday")
    form.scenario_box.setCurrentText("one-changes")
    tick(form.cases, "swapped")
    form.part.setCurrentText("the part kept aside")
    form.wrong.setValue(10)
    [(case, scenario)] = form.experiment().variants().items()
    assert (case, scenario.wrong) == ("swapped", 0.1)
    assert "sci.med" in scenario.phases[1].relevant


def test_faults_are_explained_on_the_page(qtbot, page, tmp_path):
    def problem():
        page.run_button.click()
        wait_until_idle(qtbot, page)
        return page.problem.isVisible() and page.problem.text()

    tick(page.form.methods)
    assert problem() == "Tick at least one method."
    tick(page.form.methods, "all")
    page.form.scenario_box.setCurrentText("stream")
    assert problem() == "Choose the corpus to run on."
    page.form.corpus.text.setText(str(tmp_path / "absent.csv"))
    assert "There is no file" in problem()
    page.form.open_scenario(str(tmp_path / "absent.toml"))
    assert "absent.toml" in page.problem.text()


def test_a_download_waits_for_consent_to_the_terms(page, monkeypatch):
    questions = []
    monkeypatch.setattr(page_module, "confirm", lambda _, question, __: questions.append(question))
    page.form.scenario_box.setCurrentText("reuters-shift")
    page.run_button.click()
    assert "research purposes only" in questions[0]
    assert page.run_button.text() == "Run"


def test_a_corpus_path_is_remembered_for_the_scenarios_that_share_it(qtbot, page, profile):
    page.form.scenario_box.setCurrentText("reuters-shift")
    page.form.corpus.text.setText("/data/a, b.tar.gz")
    qtbot.addWidget(later := SimulationPage(profile))
    for scenario, path in (("trec-a", "/data/a, b.tar.gz"), ("spam", "")):
        later.form.scenario_box.setCurrentText(scenario)
        assert later.form.corpus.text.text() == path


def test_a_scenario_file_sets_the_form(page, tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'corpus = "demo"\nlabels = 4\nbatch_size = 25\n[[phase]]\nrelevant = ["space"]\n'
    )
    page.form.open_scenario(str(path))
    experiment = page.form.experiment()
    scenario = experiment.scenario
    assert (scenario.name, scenario.batch_size, scenario.labels) == ("mine", 25, 4)


def test_the_glossary_follows_the_protocol(page):
    def explained():
        return {each.text() for each in page.glossary.findChildren(QLabel) if each.isVisible()}

    assert {"uncertain", "R-precision"} < explained()
    page.form.scenario_box.setCurrentText("trec-a")
    assert {"uncertain", "adaptive", "Recall"} & explained() == {"adaptive", "Recall"}


def test_a_sweep_takes_the_papers_learners_unless_others_were_picked(page):
    form = page.form
    form.scenario_box.setCurrentText("trec-b")
    form.sweep.setChecked(True)
    assert form.experiment().learners == ("prtfidf", "c45")
    form.sweep.setChecked(False)
    assert len(form.experiment().learners) == 8
    tick(form.learners, "svm")
    form.sweep.setChecked(True)
    assert form.experiment().learners == ("svm",)


def test_every_input_has_a_name(page):
    form = page.form
    fields = [*form.findChildren(QComboBox), *form.findChildren(QSpinBox)]
    fields += [each for each in form.findChildren(QLineEdit) if each.parent() not in fields]
    assert all(field.accessibleName() for field in fields)
    assert all(each.text() for each in form.findChildren(QAbstractButton))


def test_the_page_brings_no_learner_into_the_window():
    code = "import sys, newsfilter_app.gui.simulation.page; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
