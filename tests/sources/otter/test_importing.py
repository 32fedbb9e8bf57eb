"""`gramian new --from-otter`, and the rest of the term for what it makes."""

import json

import pytest

from classroom import gramian
from gramian.errors import GramianError
from gramian.gradebook.pack import pack, unpack
from gramian.grading.grade import regrade
from gramian.grading.override import override
from gramian.sources.otter.importing import from_otter
from gramian.zips import zipped
from imported import Imported, doctests, notebook, write_zip

TESTS = {f"q{n}": doctests(f"q{n}", f">>> x{n}\n{n}") for n in (1, 2, 3, 4)}
ENVIRONMENT = {
    "dependencies": [
        "python=3.9",
        "numpy=1.21",
        {"pip": ["otter-grader==4.0", "sklearn", "nowhere"]},
    ]
}


def test_what_is_not_honoured_is_named_and_no_token_is_kept(tmp_path):
    members = {"environment.yml": json.dumps(ENVIRONMENT), "tests/z.py": TESTS["q1"]}
    source = write_zip(tmp_path / "a.zip", TESTS, members, plugins=["a.B"], pdf=True, token="t0ken")
    done = gramian("new", tmp_path / "hw", "--from-otter", source)
    assert "Imported 4 tests, 4 points" in done.stdout
    assert "4 of 4 cases are protected" in done.stdout
    for named in ("plugins", "PDF is uploaded", "nowhere is not", "numpy==1.21.*", "q1.py is left"):
        assert named in done.stderr
    settings = (tmp_path / "hw/assignment.toml").read_text()
    assert 'packages = ["sklearn"]' in settings
    assert 'requirements = ["numpy", "scikit-learn", "nowhere"]' in settings
    assert "t0ken" not in settings
    assert "/otter/" in (tmp_path / "hw/.gitignore").read_text()


@pytest.mark.parametrize(
    ("tests", "members", "config", "said"),
    [
        (TESTS, {}, {"lang": "r"}, "an R assignment"),
        (TESTS, {}, {"seed": "x"}, 'otter_config.json, "seed"'),
        (TESTS, {"files/../../x": ""}, {}, "leads outside"),
        (TESTS, {"files/gramian-bundle/x": ""}, {}, "Gramian made it"),
        ({"q1": "import nowhere"}, {}, {}, "tests/q1.py cannot be loaded: ModuleNotFoundError"),
        ({"q1": "x = 1\ny = = 2"}, {}, {}, "tests/q1.py cannot be loaded: .* on line 2"),
    ],
)
def test_a_zip_that_cannot_be_graded_is_refused_and_leaves_nothing(
    tmp_path, tests, members, config, said
):
    with pytest.raises(GramianError, match=said):
        from_otter(tmp_path / "hw", write_zip(tmp_path / "a.zip", tests, members, **config))
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_a_threshold_a_roster_a_corrected_test_and_a_pack(tmp_path):
    source = write_zip(tmp_path / "a.zip", TESTS, score_threshold=0.75, points_possible=10)
    course = Imported(tmp_path, source)
    course.submit(ada=notebook("x1, x2, x3 = 1, 2, 3"), bo=notebook("x1, x2, x3 = 1, 2, 30"))
    assert {name: row["score"] for name, row in course.grade().items()} == {"ada": "10", "bo": "0"}

    (course.folder / "roster.csv").write_text("id,name,email\nbo,Bo,b@x.edu\ncy,Cy,c@x.edu\n")
    course.edit("otter/tests/q3.py", r"x3\n3", r"x3 in (3, 30)\nTrue")
    regrade(course.folder)
    rows = {name: (row["status"], row["score"]) for name, row in course.grades().items()}
    assert rows == {"bo": ("graded", "10"), "cy": ("missing", ""), "ada": ("review", "10")}

    (clone := tmp_path / "clone").mkdir()
    (clone / "assignment.toml").write_text((course.folder / "assignment.toml").read_text())
    unpack(clone, pack(course.folder))
    assert not regrade(clone).changes


def test_a_module_is_graded_through_the_courses_notebook_and_its_seed_variable(tmp_path):
    driver = {"files/lab.ipynb": notebook("from lab import f", "x1 = f(chance)")}
    source = write_zip(tmp_path / "a.zip", TESTS, driver, seed=7, seed_variable="chance")
    course = Imported(tmp_path, source)
    (course.inbox / "ada").mkdir()
    (course.inbox / "ada/lab.py").write_text("def f(n):\n    return n - 6\n")
    (course.inbox / "bo.py").write_text("")
    assert course.grade()["ada"]["q1"] == "1"


def test_a_package_is_graded_through_the_courses_notebook(tmp_path):
    files = {"files/lab.ipynb": notebook("from lab.one import x1"), "files/lab/one.py": "x1 = 0"}
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", TESTS, files))
    (course.inbox / "ada.zip").write_bytes(zipped({"lab/one.py": "x1 = 1"}))
    assert course.grade()["ada"]["q1"] == "1"


def test_marks_lost_for_want_of_a_file_that_was_sent_are_not_final(tmp_path):
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", TESTS, {"files/data/a.csv": "1"}))
    reads = (
        'import os; os.mkdir("out"); x1 = int(open("data/a.csv").read())',
        "x2 = len(open('big.csv').read(2))",
    )
    for name, size in (("ada", 2), ("bo", 21 * 2**20)):
        members = {"a.ipynb": notebook(*reads), "big.csv": "0" * size, "data": "", "out/b.csv": ""}
        (course.inbox / f"{name}.zip").write_bytes(zipped(members))
    rows = [(row["status"], row["score"], row["flags"]) for row in course.grade().values()]
    assert rows == [("graded", "2", ""), ("review", "1", "file-left-out")]


def test_a_corrected_support_file_or_an_idle_file_does_not_make_a_new_submission(tmp_path):
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", TESTS, {"files/data/a.csv": "7"}))
    sent = {"a.ipynb": notebook("x1 = int(open('data/a.csv').read())"), "data/a.csv": "7"}
    (course.inbox / "ada.zip").write_bytes(zipped(sent))
    assert course.grade()["ada"]["q1"] == "0"
    override(course.folder, "ada", "total", "3", "Seen", "me")
    (course.folder / "otter/files/data/a.csv").write_text("1")
    idle = {"b.csv": "1", "photo.jpg": "0" * 10**7, "課" * 90 + ".csv": "1"}
    (course.inbox / "ada.zip").write_bytes(zipped(sent | idle))
    row = course.grade()["ada"]
    assert (row["status"], row["score"], row["q1"]) == ("graded", "3", "1")
