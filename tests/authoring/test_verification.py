"""What verification passes earns full marks at grading."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import gramian
from gramian import Function, GramianError, Numeric, Problem, exercise, tex
from gramian.answers.calls import arguments, observe
from gramian.authoring.bank import load_bank
from gramian.authoring.code import literal
from gramian.variants.draw import draw_question
from gramian.variants.question import Question
from gramian.variants.repeatable import Posed, require_repeatable
from gramian.variants.stress import trial_stream, verify_exercise
from one_part import issued, mark
from posing import Variant


def graded(part, function):
    return part.mark(observe({part.name: function}, part.name, part.calls), {})


@pytest.mark.parametrize(
    "value",
    [
        np.array([1, np.nan]),
        [1.0, None, float("nan")],
        np.empty((0, 3)),
        np.array([200, 100], dtype=np.uint8),
        (1, (2,)),
        pd.DataFrame({"a": [1, np.nan], "b": pd.array([1, None], dtype="Int64")}),
        pd.Series(pd.Categorical(["b"], ["b", "a"], ordered=True), pd.Index([7], name="id")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_an_argument_arrives_as_the_author_made_it_and_is_not_taken_for_changed(value):
    assert repr(*arguments(literal(value))) == repr(value)
    part = issued(Function("f", "", lambda v: len(v), example=[[0] * 9], inputs=[[value]]))
    assert graded(part, lambda v: len(v)).credit == 1


def sorting(x):
    x.sort()
    return x[0]


def test_changing_an_argument_with_a_nan_is_noticed_and_refused_of_a_solution():
    options = {"example": [np.array([5.0, 4])], "inputs": [[np.array([3, np.nan, 1])]]}
    part = issued(Function("f", "", lambda x: np.nanmin(x), **options))
    assert graded(part, sorting).credit == 0.5
    with pytest.raises(ValueError, match="changes its input"):
        issued(Function("f", "", sorting, **options))


def test_a_solution_that_fails_on_its_inputs_as_a_notebook_gets_them_is_refused():
    # A numpy number is written into a notebook as a plain one, which has no `round` method.
    @exercise(draw=lambda rng: {"x": rng.uniform(1, 9)})
    def rounding(x):
        options = {"example": [np.float64(20.25)], "inputs": [[np.float64(x)]]}
        return Problem("", [Function("f", "", lambda v: v.round(), **options)])

    [failure] = verify_exercise(rounding, 1).failures
    assert "run as in a notebook does not earn full marks" in failure


@pytest.mark.parametrize("result", ["junk", np.nan])
def test_a_function_that_returns_no_number_earns_nothing(result):
    part = issued(Function("f", "", lambda n: n / 2, example=[3], inputs=[[1], [5]]))
    assert graded(part, lambda n: result).credit == 0


def test_a_function_may_return_a_verdict():
    part = issued(Function("f", "", lambda n: n > 2, example=[3], inputs=[[1], [5]]))
    assert [graded(part, f).credit for f in (lambda n: n >= 3, lambda n: n > 0)] == [1, 0]


def overwriting(x):
    x = x - x.mean()
    return x @ x


def test_a_solution_cell_that_spoils_the_data_for_the_next_is_refused():
    @exercise(draw=lambda rng: {"x": rng.integers(1, 99, 5)})
    def spoilt(x):
        first = Numeric("spread", "", 5 * x.var(), solutions=[overwriting])
        second = Numeric("top", "", max(x), solutions=[lambda x: x.max()])
        return Problem("", [first, second], {"x": x})

    with pytest.raises(ValueError, match='"top", the cell of the solution notebook'):
        Variant(spoilt, 0)


def showing(write, key):
    @exercise(draw=lambda rng: {"a": 1000 + rng.random(), "v": rng.integers(2, 99, 30)})
    def shown(a, v):
        return Problem(f"Let ${write(a, v)}$.", [Numeric("k", "", key(a, v))])

    return shown


@pytest.mark.parametrize(
    ("write", "key"),
    [
        (lambda a, v: tex(a), lambda a, v: a - round(a, 2) + 0.01),
        (lambda a, v: tex([a, 1], 2), lambda a, v: a - 999),
        (lambda a, v: f"{a:.1f}", lambda a, v: a - round(a, 1) + 0.1),
        (lambda a, v: tex(a / 7, 2), lambda a, v: a / 7),
        (lambda a, v: tex(v), lambda a, v: v.sum()),
    ],
)
def test_exact_work_from_a_rounded_prompt_is_accepted_or_the_variant_is_refused(write, key):
    try:
        variant = Variant(showing(write, key), 0)
    except ValueError as error:
        assert "the question shows" in str(error)
    else:
        read = float(variant.section.story[5:-2].removeprefix(r"\begin{bmatrix}").split()[0])
        assert mark(variant["k"], key(read, None)).credit == 1


def test_rounding_that_does_not_matter_is_let_be():
    variant = Variant(showing(lambda a, v: tex(a), lambda a, v: 2 * a), 0)
    assert mark(variant["k"], 2 * float(variant.section.story[5:-2])).credit == 1


FILE = """
import datetime, itertools, os, random, time
from gramian import *

PETS, COUNT = list({{"cat", "dog"}}), itertools.count()

@exercise(draw=lambda rng: {{"n": int(rng.integers(2, 999)), "names": ["cat", "dog"]}})
def {name}(n, names):
    return Problem(str({story}), [Numeric("k", "", n)])
"""
VARYING = [
    "list(set(names))",
    "PETS[0]",
    "{name for name in names}.pop()",
    "[*(dict.fromkeys(names).keys() | [])]",
    "hash('cat')",
    "datetime.date.today().year",
    "time.time() // 1e7",
    "os.getpid()",
    "next(COUNT)",
]


def posed(folder, stories):
    paths = [folder / f"pets{number}.py" for number in range(len(stories))]
    for path, story in zip(paths, stories, strict=True):
        path.write_text(FILE.format(name=path.stem, story=story))
    return [
        Posed(*draw_question(Question(name), found, partial(trial_stream, number))[:2])
        for name, found in load_bank([], paths).items()
        for number in range(2)
    ]


@pytest.mark.parametrize("story", VARYING)
def test_a_pose_that_differs_in_another_process_is_refused(story, tmp_path):
    with pytest.raises(GramianError, match=r"pets0.py, line 7: .* the story changes; .* sort"):
        require_repeatable(posed(tmp_path, [story]))


def test_build_and_verify_refuse_a_listed_set_and_pass_a_sorted_one(tmp_path):
    gramian.new(folder := tmp_path / "hw")
    settings = 'name = "hw"\nbanks = ["pets.py"]\n[[question]]\nexercise = "pets"\n'
    (folder / "assignment.toml").write_text(settings)
    (folder / "pets.py").write_text(FILE.format(name="pets", story="list(set(names))"))
    with pytest.raises(GramianError, match="the story changes"):
        gramian.build(folder)
    assert not verify_exercise(load_bank([], [folder / "pets.py"])["pets"], 2).passed
    sound = "[sorted(set(names)), len(PETS), list({8, 1, n})]"
    (folder / "pets.py").write_text(FILE.format(name="pets", story=sound))
    assert verify_exercise(load_bank([], [folder / "pets.py"])["pets"], 2).failures == []
