"""What the page's child process does. The imports are inside, to keep them out of the window."""

import os
from collections.abc import Callable
from pathlib import Path

from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.experiment import Experiment, Progress, Results


def run(experiment: Experiment, profile: Profile, report: Callable[[Progress], None]) -> None:
    from newsfilter_app.sim.run import simulate

    # The page ends this process, and joblib's tracker would warn that it had to tidy up.
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"
    simulate(experiment, profile, report)


def export(results: Results, folder: Path) -> Path:
    from newsfilter_app.sim.report.files import write_report

    return write_report(results, folder)
