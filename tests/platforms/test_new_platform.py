"""A platform is one file in `gramian.platforms`, and nothing else."""

import sys

import gramian
from gramian import platforms

SLATE = """
from ..intake.parcel import Batch, Parcel
from ..exports.final import Rescaler, write_csv

SUFFIX = ".csv"

def read(entries, directory):
    sent = [entry for entry in entries if entry.name.startswith("slate~")]
    return Batch([Parcel([directory.find(e.name.split("~")[1])], [e]) for e in sent]) if sent else None

def download(uploads):
    return ((f"slate~{sent.student.email}~{sent.name}", sent.data) for sent in uploads)

def write(export, path):
    write_csv(path, [[result.student.id, Rescaler(export).score(result)] for result in export.final()])
    return ["Upload it to Slate."]
"""


def test_one_new_file_is_simulated_read_and_exported(course, tmp_path, monkeypatch):
    (tmp_path / "slate.py").write_text(SLATE)
    monkeypatch.setattr(platforms, "__path__", [*platforms.__path__, str(tmp_path)])
    inbox = gramian.simulate(course.build().folder, course.inbox, platform="slate")
    assert len(list(inbox.glob("slate~*"))) == 3
    grades = gramian.grade(course.folder, inbox)
    assert grades.status.to_dict() == dict.fromkeys(["s01", "s02", "s03"], "graded")
    said = gramian.export(course.folder, "slate", out=tmp_path / "out.csv", rehearsal=True)
    assert said[-1] == "Upload it to Slate."
    rows = (tmp_path / "out.csv").read_text("utf-8-sig").split()
    assert rows == [f"{student},{score:g}" for student, score in grades.score.items()]
    del sys.modules["gramian.platforms.slate"]
