"""Play a short term with a released Gramian, and keep all that it stored and wrote.

    RELEASED/bin/python tests/released/make.py tests/released/format-N

It uses only the documented commands. Run it once for each format that is released.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

HERE = Path(__file__).resolve().parent / "sources"
ROSTER = """id,name,email
ana,Ana Ortiz,ana@example.edu
ben,Ben Adler,ben@example.edu
cai,Cai Lin,cai@example.edu
dev,Dev Rao,dev@example.edu
eva,Eva Núñez,eva@example.edu
fay,Fay Moss,fay@example.edu
gus,Gus Berg,gus@example.edu
hal,Hal Reed,hal@example.edu
ida,Ida Falk,ida@example.edu
"""
ON_TIME, LATE = "2026-10-01 20:00", "2026-10-03 09:00"


def gramian(*arguments):
    command = [sys.executable, "-m", "gramian", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def decide(*arguments):
    gramian(*arguments, "--by", "Kim")


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(contents, "utf-8")


def answered(student, **answers):
    """The student's handout, with the model solutions in all but the parts that are named."""

    def by_part(document):
        tagged = (cell for cell in document["cells"] if cell["metadata"].get("tags"))
        return {cell["metadata"]["tags"][0].removeprefix("answer:"): cell for cell in tagged}

    handout, solution = (
        json.loads(Path(f"hw1/release/{home}/{student}/hw1.ipynb").read_bytes())
        for home in ("students", "staff/solutions")
    )
    for part, cell in by_part(handout).items():
        cell["source"] = answers.get(part, by_part(solution)[part]["source"])
    return json.dumps(handout)


def play_homework():
    gramian("new", "hw1")
    head = "".join(Path("hw1/assignment.toml").read_text().splitlines(keepends=True)[1:3])
    write(Path("hw1/assignment.toml"), head + (HERE / "hw1.toml").read_text())
    write(Path("hw1/roster.csv"), ROSTER)
    shutil.copy(HERE / "words.py", "hw1")
    copied = (files("gramian_exercises") / "best_line.py").read_text("utf-8")
    write(Path("hw1/best_line.py"), copied.replace("points=2,", "points=3,"))
    gramian("build", "hw1")

    first = {
        "ana.ipynb": answered("ana"),
        "ben.ipynb": answered("ben", w_star="w_star = np.polyfit(x, y, 1)"),
        "cai.ipynb": answered("cai", prediction="prediction = 1 / 0"),
        "dev.ipynb": answered("ana", reason="reason = 'They cancel.'"),
        "eva/hw1.ipynb": answered("eva", design_matrix="from mine import design_matrix"),
        "eva/mine.py": "import numpy\ndef design_matrix(x): return numpy.c_[x * 0 + 1, x]\n",
        "eva/notes.txt": "Not read by the notebook.\n",
        "fay.ipynb": answered("fay")[:5000],
        "gus.ipynb": answered("gus", best_mse="best_mse = 1"),
        "idda.ipynb": answered("ida"),
    }
    second = {"cai.ipynb": answered("cai"), "ida.ipynb": first["idda.ipynb"]}
    write(Path("unsent/hal.ipynb"), answered("hal"))
    for batch, sent in (("first", first), ("second", second)):
        for name, contents in sent.items():
            write(Path(batch, name), contents)
    times = dict.fromkeys(["ana", "cai", "dev", "eva"], ON_TIME) | {"ben": LATE, "gus": LATE}
    write(Path("first.csv"), "id,time\n" + "".join(f"{s},{t}\n" for s, t in times.items()))
    write(Path("second.csv"), f"id,time\ncai,{LATE}\n")

    decide("extend", "hw1", "gus", "2026-10-04 23:59", "--reason", "Illness")
    gramian("grade", "hw1", "first", "--times", "first.csv")
    decide("override", "hw1", "cai", "reason", "1", "--reason", "Say which column.")
    gramian("grade", "hw1", "second", "--times", "second.csv")
    decide("override", "hw1", "dev", "--accept-variant", "--reason", "They were paired.")
    for student, score in (("ana", 2), ("ben", 1.5), ("dev", 0.5)):
        decide("override", "hw1", student, "reason", score, "--reason", f"For {student}.")
    decide("override", "hw1", "ben", "design_matrix", "0.5", "--reason", "No docstring.")
    decide("override", "hw1", "eva", "total", "9", "--reason", "Shown in office hours.")
    decide("override", "hw1", "fay", "total", "4", "--reason", "Marked from the PDF.")
    decide("override", "hw1", "gus", "reason", "2", "--reason", "Clear.")


def notebook(*sources):
    cells = [{"cell_type": "code", "metadata": {}, "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def play_lab():
    def test(name, *cases):
        listed = [{"code": code, "hidden": bool(n)} for n, code in enumerate(cases)]
        return f"OK_FORMAT = True\ntest = { {'name': name, 'suites': [{'cases': listed}]} }\n"

    with zipfile.ZipFile("autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", json.dumps({"points_possible": 10, "seed": 1}))
        archive.writestr("tests/q1.py", test("q1", ">>> total > 0\nTrue", ">>> total\n6"))
        archive.writestr("tests/q2.py", test("q2", ">>> half(4)\n2.0", ">>> half(-1)\n-0.5"))
        archive.writestr("files/numbers.txt", "1 2 3")
    gramian("new", "lab", "--from-otter", "autograder.zip")
    total = "total = sum(map(int, open('numbers.txt').read().split()))"
    for student, half in (("ana", "x / 2"), ("ben", "abs(x) / 2"), ("cai", "x")):
        write(Path(f"labs/{student}.ipynb"), notebook(total, f"def half(x): return {half}"))
    gramian("grade", "lab", "labs")
    decide("override", "lab", "ben", "q2", "0.75", "--reason", "Only the sign.")
    decide("override", "lab", "cai", "total", "6", "--reason", "Agreed.")


def main(target):
    target = Path(target).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        play_homework()
        play_lab()
        for name in ("hw1", "lab"):
            (target / name).mkdir(parents=True)
            for path in [Path(name, "assignment.toml"), *Path(name).glob("*.py")]:
                shutil.copy(path, target / name)
            gramian("export", name, "--to", "parts")
            gramian("pack", name, target / f"{name}.gramian")
        gramian("export", "hw1", "--to", "canvas", "--out", target / "canvas.csv")
        students = [line.split(",")[0] for line in ROSTER.splitlines()[1:]]
        histories = {name: gramian("history", "hw1", name).splitlines() for name in students}
        write(target / "histories.json", json.dumps(histories, indent=1) + "\n")
        for name in ("first", "second", "unsent", "labs", "first.csv", "second.csv"):
            Path("sent").mkdir(exist_ok=True)
            shutil.move(name, "sent")
        shutil.make_archive(target / "sent", "zip", "sent")


if __name__ == "__main__":
    main(sys.argv[1])
