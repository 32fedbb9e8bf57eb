"""The pages and the tools for an assignment whose source is a master notebook."""

import base64
import io
import json
import re
from urllib.request import HTTPCookieProcessor, build_opener

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

import gramian
from classroom import in_process
from gramian.reports.markup import markdown
from masters import master_course, question
from sitting import serving

ROWS = np.random.default_rng(0).uniform(100, 900, 24).round(6)
MASTER = (
    '--- code\n# DRAW\ndf = pd.read_csv("rows.csv").sample(6)\n'
    + "--- markdown\nYours add up to {{ df.x.sum():.2f }}.\n"
    + question("mean", "m = df.x.mean()  # SOLUTION", prompt='# Big\n<img src="wide.png">')
    + question("first", "f = df.x.iloc[0]  # SOLUTION", prompt="![](attachment:image.png)")
    + question("count", "n = len(df)  # SOLUTION")
    + question("plot", "df.head()  # SOLUTION", settings="manual: true")
)


def picture(width):
    Image.new("RGB", (width, 40), "teal").save(data := io.BytesIO(), "PNG")
    return base64.b64encode(data.getvalue()).decode()


def widths(page):
    addresses = (tag["src"] for tag in BeautifulSoup(page, "html.parser").select("img"))
    return [Image.open(io.BytesIO(base64.b64decode(a.split(",")[1]))).width for a in addresses]


def rows_of(course, student):
    [code] = (cell["source"] for cell in course.handout(student).cells if "df =" in cell["source"])
    exec(f"import numpy as np, pandas as pd\n{code}", names := {})
    return names["df"].x.tolist()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """s01 types in a key of s03's, and s02 takes a wrong row of their own, which is one too."""
    files = {"rows.csv": "x\n" + "\n".join(map(str, ROWS))}
    course = master_course(tmp_path_factory.mktemp("m"), MASTER, files, ("s01", "s02", "s03"))
    (course.folder / "wide.png").write_bytes(base64.b64decode(picture(2000)))
    master = json.loads((course.folder / "master.ipynb").read_text())
    for cell in (cell for cell in master["cells"] if "attachment:" in cell["source"]):
        cell["attachments"] = {"image.png": {"image/png": picture(70)}}
    (course.folder / "master.ipynb").write_text(json.dumps(master))
    course.add("assignment.toml", '[[question]]\nexercise = "vector_length"\n').build()
    rows = {student: rows_of(course, student) for student in ("s01", "s02", "s03")}
    sheet = course.solution("s01").answer(mean=f"m = {np.mean(rows['s03']):.7f}")
    sheet.answer(plot="# My plot\ndf.head()")
    sheet.cells[sheet.index("plot")]["outputs"] = [{"data": {"image/png": picture(55)}}]
    course.submit("s01", sheet)
    slips = [(s, o) for s in ("s02", "s03") for o in rows if rows[o][0] in rows[s][1:]]
    student, other = slips[0]
    place = rows[student].index(rows[other][0])
    course.submit(student, course.solution(student).answer(first=f"f = df.x.iloc[{place}]"))
    course.grade()
    return course


def test_a_typed_key_is_found_and_a_row_that_two_samples_share_is_not(course):
    report = BeautifulSoup((course.folder / "results/report.html").read_text(), "html.parser")
    [case] = report.select("#copying h3")
    assert re.findall(r"s\d\d", case.text) == ["s01", "s01", "s03", "s03"]
    assert [code.text for code in report.select("#copying td code")] == ["mean: m"]


def test_feedback_has_the_prompts_pictures_and_the_handouts_numbers(course):
    page = (course.folder / "results/feedback/s01.html").read_text()
    assert widths(page) == [900, 70]
    assert "You wrote# My plot df.head() [picture" in course.feedback("s01")
    assert re.findall(r"<h[24]>(.*?)<", page) == ["Big", "1. The length of a vector"]


def test_the_marker_sees_code_as_code_with_its_saved_figure(course):
    with serving(course) as (_, address):
        browser = build_opener(HTTPCookieProcessor())
        home = browser.open(address).url.partition("?")[0].rstrip("/")
        plot, mean = (browser.open(f"{home}/1/{part}").read() for part in ("plot", "mean"))
    assert (widths(plot), widths(mean)) == ([55], [900])
    answer = BeautifulSoup(plot, "html.parser").select_one(".sides section")
    assert [pre.text for pre in answer.select("pre")] == ["# My plot\ndf.head()\n"]


def test_the_preview_shows_each_students_data_prose_and_key(course, tmp_path):
    page = gramian.preview(str(course.folder), variants=2, out=tmp_path / "p.html").read_text()
    *own, _, _ = BeautifulSoup(page, "html.parser").select("article")
    totals = [float(re.search(r"add up to ([\d.]+)\.", column.text)[1]) for column in own]
    assert len(set(totals)) == 2
    for column, total in zip(own, totals, strict=True):
        drawn = re.findall(r"\d+\.\d+", column.select_one("details").text)
        assert sum(map(float, drawn)) == pytest.approx(total, abs=0.01)
        assert float(column.select_one(".key dd").text) == pytest.approx(total / 6, abs=0.01)
        assert widths(str(column)) == [900, 70]


def test_verify_passes_a_key_that_never_varies_and_fails_a_solution_that_crashes(
    course, tmp_path, monkeypatch
):
    monkeypatch.setattr("gramian.release.build.try_build", lambda folder: None)
    done = in_process("verify", course.folder, "--variants", 3)
    assert done.returncode == 0
    assert re.search(
        r"ok +notebook +3 distinct.*never vary: count\nok +vector_l", done.stdout, re.S
    )
    broken = master_course(tmp_path, question("q", "a = 1 / 0  # SOLUTION"))
    done = in_process("verify", broken.folder)
    assert done.returncode == 1
    assert "cell 4: the solution of q fails with ZeroDivisionError" in done.stdout


def test_list_names_the_masters_questions_and_the_banks(course):
    said = in_process("list", course.folder).stdout
    assert re.findall(r"(\w+) +1 point", said) == ["mean", "first", "count", "plot"]
    assert "vector_length" in said


@pytest.mark.parametrize(
    ("text", "shown", "absent"),
    [
        ('<div class="alert" style="color:red">\nFind $x$, <b>now</b>', "<b>now</b></div>", "$"),
        (
            "<script>alert(1)</script>\n\n<a onclick=f() href=javascript:f()>Go</a>",
            "<a>Go</a>",
            "(1)",
        ),
        ("![A line](https://example.org/a.png)", "[A line: see the notebook]</a>", "<img"),
        ("\\begin{align} a &= 1 \\end{align}", "<mtable", "begin"),
        ("`<b>` if $a<b$", "<code>&lt;b&gt;</code>", "$"),
    ],
)
def test_what_was_written_for_jupyter_reads_as_it_does_there(text, shown, absent):
    assert shown in markdown(text, True)
    assert absent not in markdown(text, True)
