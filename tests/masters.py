"""Master notebooks, written as text: cells are separated by lines such as `--- code`."""

import json
import re

import gramian
from classroom import Course
from gramian.variants.issued import Issued


def question(name, solution, *tests, settings="", prompt="Work it out."):
    """The cells of one question."""
    tested = "".join(f"--- code\n{test}\n" for test in tests)
    return (
        f"--- raw\n# BEGIN QUESTION\nname: {name}\n{settings}\n--- markdown\n{prompt}\n"
        f"--- raw\n# BEGIN SOLUTION\n--- {'markdown' if solution.startswith('**') else 'code'}\n"
        f"{solution}\n--- raw\n# END SOLUTION\n"
        + (f"--- raw\n# BEGIN TESTS\n{tested}--- raw\n# END TESTS\n" if tests else "")
        + "--- raw\n# END QUESTION\n"
    )


def write_master(path, text):
    pieces = re.split(r"(?m)^--- (\w+)\n", text)[1:]
    cells = [
        {"cell_type": kind, "source": source.strip("\n"), "metadata": {}}
        | ({"outputs": [], "execution_count": None} if kind == "code" else {})
        for kind, source in zip(pieces[::2], pieces[1::2], strict=True)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    )
    return path


def master_course(root, text, files=None, ids=("s01",)):
    """An assignment from a master, not yet built."""
    course = Course.__new__(Course)
    course.folder, course.inbox = root / "hw1", root / "inbox"
    course.inbox.mkdir()
    master = write_master(root / "source/master.ipynb", text)
    for name, contents in (files or {}).items():
        (master.parent / name).parent.mkdir(exist_ok=True)
        (master.parent / name).write_text(contents)
    gramian.new(course.folder, from_notebook=master)
    with Issued(course.folder / "issued.sqlite") as issued:
        issued.run("UPDATE class SET secret = ?", b"the same in every run of the tests")
        issued.commit()
    rows = "".join(f"{name},Student {name},{name}@example.edu\n" for name in ids)
    (course.folder / "roster.csv").write_text(f"id,name,email\n{rows}")
    return course
