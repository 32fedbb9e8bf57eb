"""An assignment in a temporary folder, with notebooks to edit and grade."""

import csv
import html
import io
import json
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from gramian import cli
from gramian.assignment.new import new_assignment
from gramian.grading.grade import grade
from gramian.release.build import build
from gramian.variants.issued import Issued
from warm_server import warm_server


def gramian(*arguments, **options):
    """Run the real command."""
    command = [sys.executable, "-m", "gramian", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, **options)


def in_process(*arguments):
    """Run the command as `gramian` does, without the second that a new Python takes."""
    command, out, err, status = ["gramian", *map(str, arguments)], io.StringIO(), io.StringIO(), 0
    with patch("sys.argv", command), redirect_stdout(out), redirect_stderr(err):
        try:
            cli.main()
        except SystemExit as ending:
            status = ending.code or 0
    if isinstance(status, str):
        print(status, file=err)
        status = 1
    return subprocess.CompletedProcess(command, status, out.getvalue(), err.getvalue())


class Sheet:
    """A notebook file. Each edit returns the sheet, so that edits can be chained."""

    def __init__(self, path):
        self.document = json.loads(Path(path).read_bytes())
        self.cells = self.document["cells"]

    def index(self, part):
        tagged = [f"answer:{part}" in cell["metadata"].get("tags", []) for cell in self.cells]
        return tagged.index(True)

    def source(self, part):
        return self.cells[self.index(part)]["source"]

    def answer(self, **code):
        for part, source in code.items():
            self.cells[self.index(part)]["source"] = source
        return self

    def insert(self, position, source):
        cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        self.cells.insert(position, cell | {"source": source, "id": f"extra-{len(self.cells)}"})
        return self

    def before(self, part, source):
        return self.insert(self.index(part), source)

    def append(self, source):
        return self.insert(len(self.cells), source)

    def bytes(self):
        return json.dumps(self.document, indent=1).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.bytes())
        return path


class Course:
    """Students are s01, s02 and so on, unless `ids` names them."""

    def __init__(self, root, students=3, template="starter", ids=()):
        self.folder, self.inbox = root / "hw1", root / "inbox"
        self.inbox.mkdir(parents=True)
        new_assignment(self.folder, template, students)
        with Issued(self.folder / "issued.sqlite") as issued:
            issued.run("UPDATE class SET secret = ?", b"the same in every run of the tests")
            issued.commit()
        if ids:
            rows = "".join(f"{name},Student {name},{name}@example.edu\n" for name in ids)
            (self.folder / "roster.csv").write_text(f"id,name,email\n{rows}")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new, 1))
        return self

    def add(self, name, text):
        with (self.folder / name).open("a") as file:
            file.write(text)
        return self

    def own_exercise(self, source, *names):
        """Make these exercises, from a file of the instructor's own, the only questions."""
        (self.folder / "own.py").write_text(source)
        questions = "".join(f'[[question]]\nexercise = "{name}"\n' for name in names)
        (self.folder / "assignment.toml").write_text(
            f'name = "hw1"\nbanks = ["own.py"]\n{questions}'
        )
        return self

    @warm_server()
    def build(self):
        build(self.folder)
        return self

    def handout(self, student):
        return Sheet(self.folder / "release/students" / student / "hw1.ipynb")

    def solution(self, student):
        """Right answers, as a student would send them: without the staff's banner."""
        sheet = Sheet(self.folder / "release/staff/solutions" / student / "hw1.ipynb")
        sheet.cells[0] |= {"source": "My work", "id": "mine"}
        return sheet

    def submit(self, student, sheet):
        return sheet.save(self.inbox / f"{student}.ipynb")

    @warm_server()
    def grade(self, submissions=None, **options):
        grade(self.folder, submissions or self.inbox, **options)
        return self.grades()

    def grades(self):
        with (self.folder / "results/grades.csv").open(encoding="utf-8", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        """The words on a student's feedback page."""
        page = (self.folder / "results/feedback" / f"{student}.html").read_text("utf-8")
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page.partition("<body>")[2])).split())


def lost(row):
    """The parts of the starter on which a row of grades.csv is short of full marks."""
    full = dict.fromkeys(list(row)[7:], "1") | {"solve_normal_equations": "2", "w_star": "2"}
    return {part for part, points in full.items() if row[part] != points}
