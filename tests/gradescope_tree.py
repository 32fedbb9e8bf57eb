"""Gradescope's folders, made in a temporary place and graded by the zip's own code."""

import json
import shutil
import subprocess
import sys

import jsonschema

from gramian.gradescope import actions
from gramian.running.clean_python import environment_variables

VISIBILITY = {"enum": ["visible", "hidden", "after_published", "after_due_date"]}
FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
COMMON = {
    "score": {"type": "number"},
    "output": {"type": "string"},
    "output_format": FORMAT,
    "visibility": VISIBILITY,
    "extra_data": {"type": "object"},
}
TEST = COMMON | {
    "max_score": {"type": "number"},
    "status": {"enum": ["passed", "failed"]},
    "name": {"type": "string"},
    "name_format": FORMAT,
}
# From Gradescope's published description of results.json.
SCHEMA = {
    "additionalProperties": False,
    "properties": COMMON
    | {
        "stdout_visibility": VISIBILITY,
        "tests": {"type": "array", "items": {"properties": TEST, "additionalProperties": False}},
    },
    "anyOf": [
        {"required": ["score"]},
        {"required": ["tests"], "properties": {"tests": {"contains": {"required": ["score"]}}}},
    ],
}


class Tree:
    def __init__(self, course, root):
        self.root = root
        shutil.unpack_archive(course.folder / "release/staff/gradescope.zip", root / "source")

    def submit(self, files, users=(), **metadata):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        for name, data in files.items():
            (self.root / "submission" / name).write_bytes(data)
        (self.root / "submission_metadata.json").write_text(
            json.dumps({"users": users, **metadata})
        )
        self._grade()
        results = json.loads((self.root / "results/results.json").read_text())
        jsonschema.validate(results, SCHEMA)
        return results

    def _grade(self):
        command = [sys.executable, "-m", "gramian.gradescope", "rehearse", self.root]
        bundle = self.root / "source/bundle"
        subprocess.run(command, cwd=bundle, env=environment_variables(), check=True, timeout=100)


class InProcessTree(Tree):
    """Graded by this process's Gramian, of which the zip's is a copy."""

    def _grade(self):
        actions.main("rehearse", str(self.root))


def total(results):
    return results.get("score", sum(test.get("score", 0) for test in results.get("tests", [])))


def at_once(results):
    """All that a student sees before grades are published."""
    shown = [test for test in results.get("tests", []) if test["visibility"] == "visible"]
    return json.dumps([results["output"], shown], ensure_ascii=False)
