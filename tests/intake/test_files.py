"""Submissions as they really arrive, graded together as one class."""

import io
import json
import os
import stat
import zipfile

import pytest
from nbconvert import PythonExporter
from nbformat import reads

from classroom import Course, lost
from gramian.zips import zipped


def edited(change):
    def files(sheet, _):
        change(sheet)
        return {".ipynb": sheet.bytes()}

    return files


def strip(sheet):
    sheet.document["metadata"] = {}
    for cell in sheet.cells:
        cell.update(metadata={}, id="same")


def no_checks(sheet):
    sheet.cells[:] = [cell for cell in sheet.cells if not cell["source"].startswith("grader.check")]


def split(sheet):
    *steps, last = sheet.source("w_star").split("\n")
    sheet.answer(w_star="\n".join(steps)).insert(sheet.index("w_star") + 1, last)


def retyped(sheet):
    source = sheet.source("prediction")
    sheet.answer(prediction="prediction = ...").append(source)


def moved(sheet):
    sheet.cells.append(sheet.cells.pop(sheet.index("design_matrix")))


def script(sheet):
    return PythonExporter().from_notebook_node(reads(sheet.bytes().decode(), 4))[0].encode()


def bare_script(sheet):
    return "\n\n".join(c["source"] for c in sheet.cells if c["cell_type"] == "code").encode()


def with_link(sheet):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        link = zipfile.ZipInfo("hw1.ipynb")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, "../../hw1/release/staff/solutions/link/hw1.ipynb")
    return buffer.getvalue()


def bomb():
    with (
        zipfile.ZipFile(
            buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("hw1.ipynb", "w") as member,
    ):
        for _ in range(110):
            member.write(bytes(2**20))
    return buffer.getvalue()


def nested(data, depth):
    return nested(zipped({"a.zip": data}), depth - 1) if depth else data


# For each student, from their solution and their handout: their files, by what follows their id.
FULL_MARKS = {
    "renamed": lambda s, h: {"/hw1 (1).ipynb": s.bytes()},
    "copy": lambda s, h: {" (1).IPYNB": s.bytes()},
    "as-text": lambda s, h: {".ipynb.txt": s.bytes()},
    "export": lambda s, h: {".zip": zipped({"hw1.ipynb": s.bytes(), ".OTTER_LOG": b"\x80junk", "__zip_filename__": "a"})},
    "mac": lambda s, h: {".zip": zipped({"top/hw1.ipynb": s.bytes(), "__MACOSX/top/._hw1.ipynb": b"\0\5", "top/.ipynb_checkpoints/hw1.ipynb": s.answer(w_star="w_star = 1").bytes()})},
    "zip-in-folder": lambda s, h: {"/work.zip": nested(zipped({"a\\hw1.ipynb": s.bytes()}), 1), "/hw1.pdf": b"%PDF"},
    "beside-handout": lambda s, h: {"/hw1.ipynb": h.bytes(), "/solved.ipynb": s.bytes()},
    "twice": lambda s, h: {".ipynb": s.bytes(), ".zip": zipped({"a.ipynb": s.append("1").bytes()})},
    "module": lambda s, h: {"/hw1.ipynb": s.answer(design_matrix="from mine import design_matrix").bytes(), "/mine.py": b"import numpy\ndef design_matrix(x): return numpy.c_[x * 0 + 1, x]"},
    "bom": lambda s, h: {".ipynb": b"\xef\xbb\xbf" + s.bytes()},
    "utf-16": lambda s, h: {".ipynb": s.bytes().decode().encode("utf-16")},
    "latin-1": lambda s, h: {".ipynb": s.append("# XX").bytes().replace(b"XX", b"caf\xe9")},
    "crlf": lambda s, h: {".ipynb": s.bytes().replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")},
    "script": lambda s, h: {".py": script(s)},
    "bare-script": lambda s, h: {".py": bare_script(s.before("w_star", "1 / 0"))},
    "broken-script": lambda s, h: {".py": bare_script(s.before("w_star", "oops(:"))},
    "kernel": edited(lambda s: s.document["metadata"].update(kernelspec={"name": "conda-env-x"})),
    "stripped": edited(strip),
    "no-checks": edited(no_checks),
    "nothing-left": edited(lambda s: (no_checks(s), strip(s))),
    "no-set-up": edited(lambda s: s.cells.pop(2)),
    "copied": edited(lambda s: s.cells.extend(s.cells[-9:])),
    "split": edited(split),
    "retyped": edited(retyped),
    "moved": edited(moved),
}  # fmt: skip
UNREADABLE = {
    "truncated": (lambda s, h: {".ipynb": s.bytes()[:-200]}, "truncated"),
    "conflict": (lambda s, h: {".ipynb": s.bytes().replace(b"\n", b"\n<<<<<<< HEAD\n", 1)}, "merge-conflict"),
    "zero": (lambda s, h: {".ipynb": b""}, "empty"),
    "pdf": (lambda s, h: {".pdf": b"%PDF-1.7"}, "a PDF"),
    "web-page": (lambda s, h: {".ipynb": b"<!DOCTYPE html>"}, "web page"),
    "no-files": (lambda s, h: {"/.DS_Store": b""}, "no files"),
    "list": (lambda s, h: {".ipynb": b"[1, 2]"}, "no code cells"),
    "deep": (lambda s, h: {".ipynb": b'{"cells":' + b"[" * 100_000}, "damaged"),
    "other-class": (lambda s, h: {".ipynb": s.bytes().replace(s.document["metadata"]["gramian"]["handout"][:12].encode(), b"hw2/00000000")}, 'another assignment, "hw2"'),
    "other-course": (lambda s, h: {".ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "a = 1"}]}).encode()}, "another assignment"),
    "escape": (lambda s, h: {".zip": zipped({"../escaped.ipynb": s.bytes()})}, "leads outside"),
    "link": (lambda s, h: {".zip": with_link(s)}, "is a link"),
    "bomb": (lambda s, h: {".zip": bomb()}, "limit of 100 MB"),
    "nested": (lambda s, h: {".zip": nested(zipped({"a.ipynb": s.bytes()}), 5)}, "nested"),
    "cut-zip": (lambda s, h: {".zip": zipped({"a.ipynb": s.bytes()})[:900]}, "zip is damaged"),
    "symlink": (lambda s, h: {}, "is a link"),
}  # fmt: skip
REVIEW = {
    "two-solved": (lambda s, h: {"/a.ipynb": s.bytes(), "/b.ipynb": s.answer(prediction="prediction = 1").bytes()}, "different answers"),
    "damaged-beside": (lambda s, h: {"/hw1.ipynb": h.bytes(), "/solved.ipynb": s.bytes()[:-99]}, "could not be read"),
}  # fmt: skip


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    makers = FULL_MARKS | {name: make for name, (make, _) in (UNREADABLE | REVIEW).items()}
    course = Course(tmp_path_factory.mktemp("files"), ids=makers).build()
    for student, make in makers.items():
        for ending, data in make(course.solution(student), course.handout(student)).items():
            (path := course.inbox / f"{student}{ending}").parent.mkdir(exist_ok=True)
            path.write_bytes(data)
    os.symlink(course.folder / "release/staff/solutions/symlink", course.inbox / "symlink")
    course.grade()
    return course


@pytest.mark.parametrize("student", FULL_MARKS)
def test_it_scores_as_the_clean_notebook_does(graded, student):
    row = graded.grades()[student]
    assert (row["status"], row["score"], lost(row)) == ("graded", "11", set()), graded.feedback(
        student
    )[:400]


@pytest.mark.parametrize("student", UNREADABLE)
def test_it_is_unreadable_with_its_cause(graded, student):
    row = graded.grades()[student]
    assert (row["status"], row["score"]) == ("unreadable", "")
    assert UNREADABLE[student][1] in graded.feedback(student)


@pytest.mark.parametrize("student", REVIEW)
def test_it_goes_to_review(graded, student):
    assert graded.grades()[student]["status"] == "review"
    assert REVIEW[student][1] in graded.feedback(student)


def test_the_file_that_was_graded_is_named(graded):
    assert "beside-handout/solved.ipynb" in graded.feedback("beside-handout")


def test_the_same_batch_zipped_in_a_folder_gives_the_same_grades(graded, tmp_path):
    before = graded.grades()
    paths = [
        path for path in graded.inbox.rglob("*") if path.is_file() and "symlink" not in path.parts
    ]
    files = {f"class/{path.relative_to(graded.inbox)}": path.read_bytes() for path in paths}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    after = graded.grade(tmp_path / "all.zip", start_over=True, jobs=1)
    assert {student for student in before if before[student] != after[student]} == {
        "symlink",
        "no-files",
    }
    graded.grade(start_over=True)
