"""Replacing a file or a folder loses nothing, even in a power cut."""

import os
from pathlib import Path

import pytest

from gramian.errors import GramianError
from gramian.files import MANIFEST, replacing_file, replacing_folder


def fill(folder, *names):
    with replacing_folder(folder) as draft:
        for name in names:
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(name)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def results(tmp_path):
    fill(tmp_path / "results", "grades.csv", "feedback/left.html")
    (tmp_path / "results/feedback/notes.txt").write_text("mine")
    return tmp_path / "results"


def test_old_output_goes_and_a_persons_files_and_links_stay(results, tmp_path):
    (tmp_path / "scans").mkdir()
    (results / "scans").symlink_to(tmp_path / "scans")
    for _ in range(2):
        fill(results, "grades.csv")
        assert set(contents(results)) == {MANIFEST, "grades.csv", "feedback/notes.txt"}
        assert (results / "scans").readlink() == tmp_path / "scans"


@pytest.mark.parametrize(
    "data",
    [
        *(b"", b"\0" * 50, b"\xff\x81", b'{"format": 1, "files": ["gra', b"[]", b"{}", b"null"),
        *(b'{"files": "grades.csv"}', b'{"files": [[]]}', b'{"format": 2, "files": []}', None),
    ],
)
def test_without_a_whole_list_of_contents_nothing_is_guessed(results, tmp_path, data):
    (results / MANIFEST).unlink()
    if data is not None:
        (results / MANIFEST).write_bytes(data)
    before = contents(tmp_path)
    with pytest.raises(GramianError, match=r"\.contents\.json is .*; move .*results elsewhere"):
        fill(results, "grades.csv")
    assert contents(tmp_path) == before


def test_a_folder_that_a_person_made_first_keeps_its_files(tmp_path):
    (tmp_path / "results").mkdir()
    (tmp_path / "results/notes.txt").write_text("mine")
    fill(tmp_path / "results", "grades.csv")
    assert set(contents(tmp_path / "results")) == {MANIFEST, "grades.csv", "notes.txt"}


@pytest.fixture
def events(monkeypatch):
    """The inode of whatever is synced, and "rename", in their order."""
    seen, fsync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (seen.append(os.fstat(fd).st_ino), fsync(fd)))
    for name in ("rename", "replace"):
        real = getattr(Path, name)
        monkeypatch.setattr(Path, name, lambda a, b, real=real: (seen.append("rename"), real(a, b)))
    return seen


def test_a_file_is_on_disk_before_it_replaces_another(tmp_path, events):
    with replacing_file(tmp_path / "a") as draft:
        draft.write_text("new")
    assert events == [(tmp_path / "a").stat().st_ino, "rename", tmp_path.stat().st_ino]


def test_all_of_a_folder_is_on_disk_before_it_replaces_another(results, tmp_path, events):
    fill(results, "grades.csv", "feedback/new.html")
    assert set(events[:-3]) == {path.stat().st_ino for path in (results, *results.rglob("*"))}
    assert events[-3:] == ["rename", "rename", tmp_path.stat().st_ino]
