"""Gramian beside otter, on the starter: `make bench`, or `bench.py STUDENTS`."""

import compileall
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from measure import Cost, measure, median

from gramian.assignment.new import new_assignment
from gramian.running.launch import environment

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
    variables, costs = otter_environment(), []
    autograder = folder / "release/staff/otter-autograder.zip"
    for notebook in sorted((folder / "simulated").glob("*.ipynb"))[:OTTER_RUNS]:
        command = OTTER / "bin/otter", "run", notebook, "-a", autograder, "-o", folder
        costs.append(measure(*command, env=variables, stderr=subprocess.DEVNULL))
        tests = json.loads((folder / "results.json").read_text())["tests"]
        assert sum(test.get("score", 0) for test in tests) == float(ours[notebook.stem])
    return median(costs)


def autograders(folder: Path, root: Path) -> tuple[Cost, Cost]:
    """The Python that each zip's run_autograder starts, on one notebook of the whole class."""
    notebook = min((folder / "simulated").glob("*.ipynb"))
    start_otter = f"from otter.run.run_autograder import main; main({str(root)!r})"
    commands = {
        "otter-autograder": ((OTTER / "bin/python", "-c", start_otter), otter_environment()),
        "gradescope": (
            (sys.executable, "-m", "gramian.gradescope", "rehearse", root),
            environment(),
        ),
    }
    medians = []
    for name, (command, variables) in commands.items():
        shutil.rmtree(root, ignore_errors=True)
        shutil.unpack_archive(folder / f"release/staff/{name}.zip", root / "source")
        compileall.compile_dir(root / "source", quiet=2)
        (root / "submission_metadata.json").write_text("{}")
        home = root / "source/bundle" if name == "gradescope" else root
        costs = []
        for _ in range(OTTER_RUNS):
            for fresh in ("submission", "results"):
                shutil.rmtree(root / fresh, ignore_errors=True)
                (root / fresh).mkdir()
            shutil.copy(notebook, root / "submission")
            costs.append(measure(*command, env=variables, cwd=home, stderr=subprocess.DEVNULL))
        medians.append(median(costs))
    return medians[0], medians[1]


def show(work: str, cost: Cost, count: int = 1, peer: Cost | None = None) -> None:
    each = cost.cpu / count
    ratio = f"1/{peer.cpu / each:.{1 if count == 1 else 0}f}" if peer else ""
    figures = f"{each * 1000:,.0f} ms", ratio, f"{cost.wall:.1f} s", f"{cost.megabytes:.0f} MB"
    print(f"| {work} | {' | '.join(figures)} |", flush=True)


def main(students: int = 500) -> None:
    print("| Work | CPU each | Of otter's | Wall time | Peak memory |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        small, usual, double, root = (Path(temporary, name) for name in "abcd")
        prepare(small, 10)
        show("`otter run`, one submission", otter := otter_run(small))
        prepare(usual, students)
        sent = len(list((usual / "simulated").glob("s*")))
        graded = measure(GRAMIAN, "grade", usual, usual / "simulated")
        show(f"`gramian grade`, {sent} submissions from a class of {students}", graded, sent, otter)
        settings = usual / "assignment.toml"
        settings.write_text(settings.read_text().replace("# points =", "points ="))
        show(
            "`gramian regrade`, after a change of points",
            measure(GRAMIAN, "regrade", usual),
            sent,
            otter,
        )
        show(
            f"`gramian build`, {2 * students} students", prepare(double, 2 * students), 2 * students
        )
        theirs, ours = autograders(double, root)
        show("otter's autograder, with that class's zip", theirs)
        show("`gradescope.zip`, on the same notebook", ours, peer=theirs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
