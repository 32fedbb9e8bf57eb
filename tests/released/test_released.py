"""What a released Gramian stored opens whole, and its handouts still grade. See make.py."""

import csv
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import gramian

FORMATS = sorted(Path(__file__).parent.glob("format-*"))


def table(text):
    return list(csv.DictReader(text.splitlines()))


def figures(text):
    """grades.csv by id, less its flags."""
    return {row["id"]: row | {"flags": ""} for row in table(text)}


def less_held_back(rows):
    """Format 1 left out of its exports a total that was set over an unmarked written answer."""
    return [row for row in rows if "eva" not in row.values()]


class Restored:
    def __init__(self, kept, root, name):
        self.kept, self.folder, self.sent = kept, root / name, root / "sent"
        shutil.copytree(kept / name, self.folder)
        shutil.unpack_archive(kept / "sent.zip", self.sent)
        gramian.unpack(self.folder, kept / f"{name}.gramian")
        self.pack = zipfile.Path(kept / f"{name}.gramian")
        self.before = figures((self.pack / "results/grades.csv").read_text(encoding="utf-8"))
        self.final = {
            n: row["score"] for n, row in self.before.items() if row["status"] == "graded"
        }

    def grades(self):
        return figures((self.folder / "results/grades.csv").read_text("utf-8"))


@pytest.fixture(params=FORMATS, ids=lambda path: path.name)
def restore(request, tmp_path):
    yield lambda name: Restored(request.param, tmp_path, name)


@pytest.mark.parametrize("name", ["hw1", "lab"])
def test_it_exports_and_regrades_to_the_same_figures(restore, name, tmp_path):
    old = restore(name)
    gramian.export(old.folder, "parts", out=tmp_path / "parts.csv")
    then = table((old.pack / f"exports/{name}-parts.csv").read_text(encoding="utf-8"))
    now = table((tmp_path / "parts.csv").read_text("utf-8"))
    kept = [{heading: row[heading] for heading in then[0]} for row in now]
    assert less_held_back(kept) == less_held_back(then)
    assert {row["id"]: row["score"] for row in now if row["status"] == "graded"} == old.final
    assert gramian.regrade(old.folder).attrs["changes"] == []
    assert old.grades() == old.before


def test_its_histories_comments_and_lms_file_are_whole(restore, tmp_path):
    old = restore("hw1")
    gramian.export(old.folder, "canvas", out=tmp_path / "canvas.csv")
    now, then = (table((home / "canvas.csv").read_text("utf-8")) for home in (tmp_path, old.kept))
    assert less_held_back(now) == then
    for student, lines in json.loads((old.kept / "histories.json").read_bytes()).items():
        assert gramian.history(old.folder, student)[: len(lines)] == lines
    assert "No docstring." in (old.folder / "results/feedback/ben.html").read_text("utf-8")


def test_its_batches_graded_again_lapse_no_mark_total_or_time(restore):
    old = restore("hw1")
    gramian.grade(old.folder, old.sent / "second")
    gramian.grade(old.folder, old.sent / "first", times=old.sent / "first.csv")
    assert old.grades() == old.before


def test_its_imported_batch_graded_again_lapses_no_mark_or_total(restore):
    old = restore("lab")
    gramian.grade(old.folder, old.sent / "labs")
    assert old.grades() == old.before


def test_a_copy_of_it_is_noticed(restore):
    old = restore("hw1")
    settings = old.folder / "assignment.toml"
    settings.write_text(settings.read_text().replace('name = "hw1"', 'name = "hw2"'))
    with pytest.raises(gramian.GramianError, match='a copy of "hw1"'):
        gramian.build(old.folder)


def test_its_handouts_grade_before_and_after_another_build(restore):
    old = restore("hw1")
    assert gramian.grade(old.folder, old.sent / "unsent").score["hal"] == 11
    gramian.build(old.folder)
    gramian.override(old.folder, "hal", "reason", 2, reason="Right.")
    after = old.grades()
    assert (after["hal"]["status"], after["hal"]["score"]) == ("graded", "13")
    assert after | {"hal": old.before["hal"]} == old.before


@pytest.mark.parametrize("file", ["issued.sqlite", "gradebook.sqlite"])
def test_a_later_format_is_refused_and_left_alone(restore, file):
    old = restore("hw1")
    with closing(sqlite3.connect(old.folder / file)) as database:
        database.execute("PRAGMA user_version = 99")
    stored = (old.folder / file).read_bytes()
    with pytest.raises(gramian.GramianError, match="a later Gramian wrote this"):
        gramian.regrade(old.folder)
    assert (old.folder / file).read_bytes() == stored
