"""An otter assignment's zip, and notebooks for it."""

import json

from classroom import Course
from gramian.sources.otter.importing import from_otter
from gramian.zips import zipped


def doctests(name, *cases, head="OK_FORMAT = True\n", **options):
    """Each case is its code, or a dictionary. Unlike otter's, they are public unless they say."""
    listed = [{"hidden": False} | (c if isinstance(c, dict) else {"code": c}) for c in cases]
    return f"{head}test = { ({'name': name, 'suites': [{'cases': listed}]} | options)!r}\n"


def functions(name, *cases, hidden=True):
    """A test in the exception format. Each case is a function's code, from after its name."""
    head = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
    listed = (f"@test_case(hidden={hidden})\ndef case_{n}{code}\n" for n, code in enumerate(cases))
    return head + "".join(listed)


def notebook(*cells, **metadata):
    """Each cell is its code, or its code and its metadata."""
    listed = [
        {"cell_type": "code", "source": source, "metadata": about, "id": f"c{number}"}
        | {"outputs": [], "execution_count": None}
        for number, cell in enumerate(cells)
        for source, about in [(cell, {}) if isinstance(cell, str) else cell]
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    whole = {"cells": listed, "metadata": kernel | metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole).encode()


def write_zip(path, tests, members=(), **config):
    files = {f"tests/{name}.py": source for name, source in tests.items()}
    path.write_bytes(zipped({"otter_config.json": json.dumps(config)} | files | dict(members)))
    return path


class Imported(Course):
    def __init__(self, root, source):
        self.folder, self.inbox = root / "hw1", root / "inbox"
        self.inbox.mkdir(parents=True)
        self.found = from_otter(self.folder, source)

    def submit(self, **notebooks):
        for student, data in notebooks.items():
            (self.inbox / f"{student}.ipynb").write_bytes(data)
        return self
