"""A picture in a written answer is part of the answer."""

import base64
import io
import zipfile

import pytest
from PIL import Image

import gramian
from essay import answered, copy_of, essay_course, state
from gramian.intake import prose
from gramian.intake.notebook import read_notebook
from sitting import serving

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def photograph(width, kind="PNG"):
    Image.new("RGB", (width, 40), "teal").save(data := io.BytesIO(), kind)
    return data.getvalue()


def with_attachment(course, student, data):
    sheet = answered(course, student, "![p](attachment:image.png)")
    bundle = {"image/png": base64.encodebytes(data).decode().splitlines(keepends=True)}
    sheet.cells[sheet.index("reason")]["attachments"] = {"image.png": bundle}
    return sheet


def as_jupyter(course, student, data):
    course.submit(student, with_attachment(course, student, data))


def as_colab(course, student, data):
    text = f"![p](data:image/png;base64,{base64.b64encode(data).decode()})"
    course.submit(student, answered(course, student, text))


def as_a_file(course, student, data):
    (course.inbox / f"{student}.ipynb").unlink(missing_ok=True)
    with zipfile.ZipFile(course.inbox / f"{student}.zip", "w") as sent:
        sent.writestr("hw1.ipynb", answered(course, student, "![p](my%20proof.png)").bytes())
        sent.writestr("my proof.png", data)


WAYS = {"s01": as_jupyter, "s02": as_colab, "s03": as_a_file}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = essay_course(tmp_path_factory.mktemp("pictures"))
    for student, send in WAYS.items():
        send(course, student, photograph(2000, "JPEG" if send is as_a_file else "PNG"))
    course.grade()
    return course


def test_a_mark_lasts_as_long_as_the_picture_is_the_same(graded, tmp_path):
    course = copy_of(graded, tmp_path)
    for student in WAYS:
        gramian.override(course.folder, student, "reason", 0, reason="No proof")
    course.submit("s01", with_attachment(course, "s01", photograph(2000)).append("other = 1"))
    course.grade()
    assert {state(course, student) for student in WAYS} == {("graded", "1")}
    for student, send in WAYS.items():
        send(course, student, photograph(60))
    assert all("answer-changed:reason" in row["flags"] for row in course.grade().values())


def test_the_marker_sees_raster_pictures_and_is_told_of_others(graded, tmp_path, page):
    course = copy_of(graded, tmp_path)
    with serving(course) as (_, address):
        for number in (1, 2, 3):
            page.goto(f"{address}{number}/reason")
            picture = page.locator("img")
            assert picture.evaluate("picture => picture.naturalWidth") == 2000
            assert picture.bounding_box()["width"] < page.viewport_size["width"]
    as_jupyter(course, "s01", SVG)
    course.grade()
    with serving(course) as (_, address):
        page.goto(f"{address}1/reason")
        assert page.get_by_text("cannot be shown").is_visible()
        assert not page.locator("img, svg").count()


def test_a_picture_over_the_limit_is_not_kept_but_still_tells_answers_apart(graded, monkeypatch):
    monkeypatch.setattr(prose, "MAX_PICTURE_BYTES", 10)
    sheets = (with_attachment(graded, "s01", photograph(width)) for width in (50, 60))
    first, second = (read_notebook("hw1.ipynb", sheet.bytes()) for sheet in sheets)
    assert list(first.pictures.values()) == [""]
    assert first.written != second.written
