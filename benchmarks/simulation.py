"""Reproduces a whole paper through the real command, or times that command.

    python -m benchmarks.simulation 1998 [--download] [--out DIR]
    python -m benchmarks.simulation 2010 [--download] [--out DIR] [--method NAME ...] [--labels N]
    python -m benchmarks.simulation speed

Without --download, the corpora are read from $NEWSFILTER_CORPORA, and every run starts with an
empty cache, so its time includes parsing. Memory is the peak sum over the command's processes.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tabulate import tabulate

from benchmarks.corpora import SCENARIOS_2010, path_of
from newsfilter_app.sim.names import MEMORIES
from newsfilter_app.sim.protocols.catalogue import LINDSTROM
from newsfilter_app.sim.scenario_files import load_scenario


class Measured(NamedTuple):
    runs: list[dict[str, Any]]
    seconds: float
    processor_seconds: float
    mebibytes: float


def simulate(scenario: str, *options: str) -> Measured:
    if "--download" in options:
        return run_module("newsfilter_app", "simulate", scenario, *options, "--json")
    with TemporaryDirectory() as data:
        command = ("newsfilter_app", "--data-dir", data, "simulate", scenario)
        return run_module(*command, "--corpus", archive_of(scenario), *options, "--json")


def archive_of(scenario: str) -> str:
    return str(path_of(load_scenario(scenario).corpus))


def run_module(*command: str) -> Measured:
    with TemporaryDirectory() as scratch, Path(scratch, "result.json").open("w+") as result:
        started, peak = os.times(), 0.0
        with subprocess.Popen([sys.executable, "-m", *command], stdout=result) as process:
            while process.poll() is None:
                peak = max(peak, resident_mebibytes(process.pid))
                time.sleep(0.25)
        if process.returncode:
            sys.exit(process.returncode)
        _, _, user, system, seconds = (b - a for a, b in zip(started, os.times(), strict=True))
        result.seek(0)
        return Measured(json.load(result)["runs"], seconds, user + system, peak)


def resident_mebibytes(pid: int) -> float:
    """Of a process and its children."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = (map(int, line.split()) for line in table.splitlines())
    return sum(kibibytes for own, parent, kibibytes in rows if pid in (own, parent)) / 1024


def paper_1998(options: list[str]) -> None:
    rows = []
    for scenario in ("trec-a", "trec-b"):
        runs = simulate(scenario, *options).runs
        means = (fmean(run["accuracy"] for run in runs if run["memory"] == m) for m in MEMORIES)
        rows.append([scenario, *(100 * mean for mean in means)])
    simulate("trec-b", "--sweep", *options)
    print("\nAccuracy on the Reuters stand-in, mean over learners\n")
    print(tabulate(rows, ["Scenario", *MEMORIES], "github", floatfmt=".2f"))


def paper_2010(options: list[str], methods: list[str]) -> None:
    chosen = [word for method in methods for word in ("--method", method)]
    runs = {scenario: simulate(scenario, *chosen, *options).runs for scenario in SCENARIOS_2010}
    for measure in ("class_accuracy", "r_precision"):
        figures = {name: [run[measure] for run in its] for name, its in runs.items()}
        figures["mean"] = list(map(fmean, zip(*figures.values(), strict=True)))
        rows = [[name, *its] for name, its in figures.items()]
        print("\n" + tabulate(rows, [measure, *methods], "github", floatfmt=".3f"))


def speed() -> None:
    commands = ["trec-a", "reuters-shift --method uncertain", "reuters-shift --method random"]
    measured = {f"`simulate {command}`": simulate(*command.split()) for command in commands}
    fortnight = "everyday --method app --trials 1"
    with TemporaryDirectory() as data:
        command = ("newsfilter_app", "--data-dir", data, "simulate", *fortnight.split(), "--json")
        for title in (f"`simulate {fortnight}`", "The same, once its features are cached"):
            measured[title] = run_module(*command, "--corpus", archive_of("everyday"))
    measured["Plain scikit-learn: `reuters-shift`, `uncertain`"] = run_module(
        "benchmarks.simulation_peer", "reuters-shift", archive_of("reuters-shift")
    )
    rows = [[name, *its[1:]] for name, its in measured.items()]
    print(tabulate(rows, ["Run", "Seconds", "Processor seconds", "MiB"], "github", floatfmt=".0f"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=("1998", "2010", "speed"))
    parser.add_argument("--out", metavar="DIR", help="keep the tables, plots and reports here")
    parser.add_argument("--method", action="append", choices=LINDSTROM.all_methods, help="2010")
    parser.add_argument("--labels", default="15", metavar="N", help="2010; default 15")
    parser.add_argument("--download", action="store_true", help="fetch the corpora, once")
    args = parser.parse_args()
    options = (["--out", args.out] if args.out else []) + ["--download"] * args.download
    if args.job == "1998":
        paper_1998(options)
    elif args.job == "2010":
        paper_2010([*options, "--labels", args.labels], args.method or list(LINDSTROM.methods))
    else:
        speed()


if __name__ == "__main__":
    main()
