"""Gramian beside otter, on the starter: `make bench`, or `bench.py STUDENTS`."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from measure import Cost, measure, median

from gramian.assignment.new import new_assignment

GRAMIAN = Path(sys.executable).with_name("gramian")
OTTER = Path(__file__).parent.parent / ".venv-otter"
OTTER_RUNS = 5


def otter_environment() -> dict[str, str]:
    """Otter alone, with compiled bytecode: beside other packages it is much slower."""
    if not (OTTER / "bin/otter").exists():
        subprocess.run([sys.executable, "-m", "venv", OTTER], check=True)
        wanted = f"otter-grader[grading]=={version('otter-grader')}"
        subprocess.run([OTTER / "bin/pip", "install", "-q", wanted], check=True)
    return os.environ | {"PATH": f"{OTTER / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def prepare(folder: Path, students: int) -> Cost:
    new_assignment(folder, students=students)
    built = measure(GRAMIAN, "build", folder)
    measure(GRAMIAN, "simulate", folder, "--out", folder / "simulated")
    return built


def otter_run(folder: Path) -> Cost:
    """On a small class's zip, which otter unpacks anew each time. Its scores must be ours."""
    measure(GRAMIAN, "grade", folder, folder / "simulated")
    with (folder / "results/grades.csv").open() as file:
        ours = {row["id"]: row["score"] for row in csv.DictReader(file)}
    environment, costs = otter_environment(), []
    autograder = folder / "release/staff/otter-autograder.zip"
    for notebook in sorted((folder / "simulated").glob("*.ipynb"))[:OTTER_RUNS]:
        command = OTTER / "bin/otter", "run", notebook, "-a", autograder, "-o", folder
        costs.append(measure(*command, env=environment, stderr=subprocess.DEVNULL))
        tests = json.loads((folder / "results.json").read_text())["tests"]
        assert sum(test.get("score", 0) for test in tests) == float(ours[notebook.stem])
    return median(costs)


def main(students: int = 500) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        small, large = Path(temporary, "small"), Path(temporary, "large")
        prepare(small, 10)
        otter = otter_run(small)
        built = prepare(large, students)
        graded = measure(GRAMIAN, "grade", large, large / "simulated")
        again = measure(GRAMIAN, "grade", large, large / "simulated")
        sent = len(list((large / "simulated").glob("s*")))
    print("| Work | CPU each | Of `otter run` | Wall time | Peak memory |\n|---|--:|--:|--:|--:|")
    for work, cost, count in (
        ("`otter run`, one submission", otter, 1),
        (f"`gramian grade`, {sent} submissions", graded, sent),
        ("The same again, from stored answers", again, sent),
        (f"`gramian build`, {students} variants", built, students),
    ):
        each = cost.cpu / count
        ratio = f"1/{otter.cpu / each:.0f}" if "build" not in work else ""
        figures = f"{each * 1000:,.0f} ms", ratio, f"{cost.wall:.1f} s", f"{cost.megabytes:.0f} MB"
        print(f"| {work} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
