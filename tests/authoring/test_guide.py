"""docs/authoring.md, followed as a new instructor would, slips and all."""

import re
import shlex
import sys
from pathlib import Path

import pytest
import tomli
from click.testing import CliRunner

from classroom import Course, gramian, in_process
from gramian import fill, tex
from gramian.cli import exercises, preparing  # noqa: F401 (importing them adds their commands)
from gramian.errors import GramianError

GUIDE = (Path(__file__).parents[2] / "docs/authoring.md").read_text("utf-8")
BLOCKS = re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', GUIDE, re.M | re.S)
FILES = {name: text for _, name, text in reversed(BLOCKS) if name}
GIVENS = '{"force": force, "stretch": stretch}'


def run(*arguments):
    fewer = {"verify": {"variants": 20}}
    return CliRunner().invoke(
        exercises.gramian, arguments, catch_exceptions=False, default_map=fewer
    )


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return Course(tmp_path, 1)


def test_every_file_and_command_works_in_the_order_given(course, monkeypatch):
    monkeypatch.syspath_prepend(course.folder)
    ran = set()
    for language, name, text in BLOCKS:
        if name:
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, "utf-8")
        for program, *arguments in map(shlex.split, text.splitlines() if language == "sh" else ()):
            if program == "pytest":
                exec(Path(*arguments).read_text(), suite := {})
                suite["test_spring_is_sound_and_varied"]()
            else:
                assert (result := run(*arguments)).exit_code == 0, result.output
                ran.add(arguments[0])
    assert ran == {"list", "preview", "verify", "build", "practice"}
    course.submit(
        "s01",
        course.solution("s01").answer(k=f"{course.solution('s01').source('k')} / 100"),
    )
    assert [course.grade()["s01"][column] for column in ("k", "max_score")] == ["1", "13"]


def test_a_bank_with_that_entry_point_is_found(tmp_path, monkeypatch):
    [(group, points)] = tomli.loads(FILES["pyproject.toml"])["project"]["entry-points"].items()
    files = {
        "physics_bank/__init__.py": "",
        "physics_bank/springs.py": FILES["hw1/springs.py"],
        "physics_bank-1.0.dist-info/METADATA": "Name: physics-bank\nVersion: 1.0\n",
        "physics_bank-1.0.dist-info/entry_points.txt": f"[{group}]\nphysics = {points['physics']}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    assert "mechanics\n  spring " in run("list").output
    assert run("practice", "Mechanics", "--out", str(tmp_path / "p.ipynb")).exit_code == 0


def complaint(*arguments):
    try:
        result = run(*arguments)
    except GramianError as error:
        return str(error)
    assert result.exit_code == 1
    return result.output.splitlines()[-1]


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ("stretch):", "stretch)", "def spring", "SyntaxError"),
        ("Numeric, P", "Numerical, P", "from gramian", "ImportError"),
        ("return Problem", "Problem", "@exercise", "must end with `return Problem"),
        (f"return {GIVENS}", GIVENS, "def draw", "returns nothing"),
        (GIVENS, "force, stretch", "def draw", "returns a tuple"),
        (GIVENS, "__import__('pandas').DataFrame()", "def draw", "returns a DataFrame"),
        (": stretch}", ": {stretch}}", "def draw", "holds a set"),
        (": stretch}", ": float('nan')}", "float(", 'the given "stretch" holds NaN'),
        ("(rng, strongest=60)", "()", "@exercise", "takes rng"),
        ("strongest=60", "strongest", "@exercise", "with defaults"),
        ('(draw=draw_spring, topic="mechanics")', "", "@exercise", "TypeError"),
        ("(force, stretch)", "(force, length)", "@exercise", "(force, length), but its draw"),
        ("topic=", "subject=", "@exercise", "'subject'"),
        ("mistakes={C", "mistake={C", "stiffness = ", "'mistake'"),
        ("[stiffness, energy]", "energy", "return Problem", "a list of parts"),
        ("[stiffness, energy]", '["k"]', "return Problem", "not 'k'"),
        ("lambda k: k * metres**2 /", "lambda c: c * metres**2 /", '"energy"', 'asks for "c"'),
        ("k * metres**2 /", "k * metre**2 /", "k * metre*", "NameError"),
        ("mistakes={C", "solutions=[lambda: force / metres], mistakes={C", '"k"', "only its arg"),
        ("mistakes={C", "solutions=[lambda: None], mistakes={C", '"k"', "not earn full marks"),
        ("force != stretch", "force < 0", "require(force", "200 draws in a row"),
    ],
)
def test_a_slip_is_told_in_one_line_with_its_place(course, old, new, at, message):
    source = FILES["hw1/springs.py"].replace(old, new, 1)
    course.own_exercise(source, "spring")
    line = source[: source.index(at)].count("\n") + 1
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course.folder)
        for command in (["build", "."], ["verify", "own.py", "--variants=1"], ["preview", "."]):
            said = complaint(*command)
            # Python 3.10 places a decorator's fault at the def below it.
            late = sys.version_info < (3, 11) and "exercise() takes" in said
            assert f"own.py, line {line + late}: " in said
            assert message in said
            assert "\n" not in said


@pytest.mark.parametrize("command", ["build", "preview"])
def test_a_faulty_picture_gives_a_line_and_no_traceback(course, command):
    course.own_exercise(FILES["hw1/trends.py"].replace(".scatter(", ".scater("), "weekly_trend")
    assert re.fullmatch(
        r"error: .*own.py, line 25: AttributeError.*\n", in_process(command, course.folder).stderr
    )


def test_verify_reports_each_exercise_in_the_order_asked_and_fails_with_any(tmp_path):
    (file := tmp_path / "broken.py").write_text(FILES["hw1/springs.py"].replace("/ 100", "/ 0j"))
    done = gramian("verify", "best_line", file, "vector_length", "--variants", 3)
    rows = [line.split()[:2] for line in done.stdout.splitlines() if not line.startswith(" ")]
    assert rows == [["ok", "best_line"], ["FAIL", "spring"], ["ok", "vector_length"]]
    assert done.returncode == 1


def test_each_call_of_fill_in_the_table_gives_what_it_shows():
    rows = re.findall(r"^\| `(fill\(.*\))` \| `(.*)` \|$", GUIDE, re.M)
    assert len(rows) == 4
    for call, result in rows:
        assert eval(call, {"fill": fill, "tex": tex}) == result
