import os
from pathlib import Path

import pytest
from PySide6.QtCore import QObject

from newsfilter_app.gui.worker import Worker, in_thread
from newsfilter_app.profile.logs import log_to_file

JOBS = "tests.support.jobs"


@pytest.fixture
def worker(qapp):
    parent = QObject()
    worker = Worker(parent)
    yield worker
    worker.stop()


def test_a_job_reports_from_another_process(qtbot, worker):
    heard = []
    worker.run(f"{JOBS}:count_to", 3, on_progress=heard.append, on_done=heard.append)
    qtbot.waitUntil(lambda: not worker.busy, timeout=20_000)

    assert heard[:3] == [0, 1, 2]
    assert heard[3] != os.getpid()


def test_a_dead_worker_is_reported_and_replaced(qtbot, worker):
    errors = []
    worker.run(f"{JOBS}:die", on_error=errors.append)
    worker.run(f"{JOBS}:refuse", on_error=errors.append)
    qtbot.waitUntil(lambda: not worker.busy, timeout=20_000)

    assert "ended unexpectedly" in errors[0]
    assert errors[1] == "The feed is gone."


def test_a_bug_is_logged_without_the_text_it_met(qtbot, worker, tmp_path):
    log_to_file(tmp_path / "log")
    errors = []
    worker.run(f"{JOBS}:stumble", "a private line", on_error=errors.append)
    qtbot.waitUntil(lambda: not worker.busy, timeout=20_000)

    log = (tmp_path / "log").read_text()
    assert "in stumble" in log
    assert "KeyError" in errors[0]
    assert "a private line" not in log + errors[0]


def test_stopping_ends_the_child(qtbot, worker):
    pids = []
    worker.run(f"{JOBS}:linger", on_progress=pids.append, on_error=pytest.fail)
    qtbot.waitUntil(lambda: bool(pids), timeout=20_000)
    command_line = Path(f"/proc/{pids[0]}/cmdline")
    assert command_line.read_bytes()

    worker.stop()
    qtbot.waitUntil(lambda: not command_line.exists() or not command_line.read_bytes())


def test_a_thread_answers_on_the_gui_thread(qtbot, worker):
    answers = []
    in_thread(worker, sum, [1, 2], on_done=answers.append)
    assert answers == []
    qtbot.waitUntil(lambda: answers == [3])
