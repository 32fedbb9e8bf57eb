"""One exercise set more than once, on values."""

import pytest

from gramian.authoring.bank import installed_banks, load_bank
from gramian.authoring.marks import Outcome
from gramian.authoring.names import renamed_code, renamed_text
from gramian.authoring.repeats import with_repeats
from gramian.errors import GramianError
from gramian.sources import read_source
from posing import Variant

BANK = load_bank(installed_banks())
NAMES = {"x": "x_2", "f": "f_2"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('y = "é x" + g(x=x).x  # x', 'y = "é x" + g(x=x_2).x  # x'),
        ("def f(x, n=x):\n    return x\nf(x)", "def f_2(x, n=x_2):\n    return x\nf_2(x_2)"),
        (
            "%matplotlib inline\nx = [x for x in xs]",
            "%matplotlib inline\nx_2 = [x_2 for x_2 in xs]",
        ),
        ("x +", "x +"),
    ],
)
def test_only_variables_are_renamed(before, after):
    assert renamed_code(before, NAMES) == after


def test_only_code_is_renamed_in_markdown():
    text = "Use `x`, not $x$ or x, in `f(x)`:\n```python\nx + 1\n```"
    assert (
        renamed_text(text, NAMES)
        == "Use `x_2`, not $x$ or x, in `f_2(x_2)`:\n```python\nx_2 + 1\n```"
    )


@pytest.mark.parametrize("name", BANK)
def test_every_exercise_of_the_bank_verifies_under_new_names(name):
    again = Variant(with_repeats(BANK, [f"{name}-2"])[f"{name}-2"], 0)
    names = [*again.data, *(part.name for part in again.section.parts)]
    assert all(name.endswith("_2") for name in names)


def questions(tmp_path, *tables):
    text = "".join(f"[[question]]\n{table}\n" for table in tables)
    (tmp_path / "assignment.toml").write_text(f'name = "hw"\n{text}')
    return read_source(tmp_path).questions


def test_uses_are_numbered_in_order_also_in_pools(tmp_path):
    pool = 'pool = ["vector_length", "best_line"]\npoints = 1'
    found = questions(tmp_path, 'exercise = "best_line"', pool, 'exercise = "best_line"\nuse = 7')
    assert [q.exercise for q in found] == [
        "best_line",
        "vector_length",
        "best_line-2",
        "best_line-7",
    ]
    assert found[1].pool == ["vector_length", "best_line-2"]


def test_an_exercise_twice_in_one_pool_is_refused(tmp_path):
    with pytest.raises(GramianError, match='line 3: "best_line" is twice in one pool'):
        questions(tmp_path, 'pool = ["best_line", "best_line"]\npoints = 1')


def test_a_later_use_follows_through_from_its_own_earlier_part():
    again = Variant(with_repeats(BANK, ["best_line-2"])["best_line-2"], 0)
    later = next(part for part in again.section.parts if part.answer_spec.builds_on)
    [earlier] = later.answer_spec.builds_on
    slip = again[earlier].key * 1.3
    values = [slip if name == earlier else again.data[name] for name in later.takes(later.answer)]
    marks = again.marks(**{earlier: slip, later.name: later.answer(*values)})
    assert marks[later.name].outcome is Outcome.FOLLOWS


@pytest.mark.parametrize(
    ("name", "advice"), [("scikit-learn", 'write "sklearn"'), ("no-such-thing", "install it")]
)
def test_a_name_for_pip_among_the_packages_is_told_the_name_to_use(tmp_path, name, advice):
    (tmp_path / "assignment.toml").write_text(f'name = "hw"\npackages = ["{name}"]')
    with pytest.raises(GramianError, match=f'line 2: .*for "{name}", {advice}'):
        read_source(tmp_path)
