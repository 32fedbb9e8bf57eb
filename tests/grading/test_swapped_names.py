"""Parts that exchange their names after the handout."""

import pytest

from gramian.errors import GramianError

OWN = """
from gramian import Numeric, Problem, exercise

@exercise(draw=lambda rng: {"a": rng.integers(3, 99)})
def multiples(a):
    double, triple = Numeric("x", f"Double {a}.", 2 * a), Numeric("y", f"Triple {a}.", 3 * a)
    return Problem("Arithmetic.", [double, triple])
"""


def test_swapped_names_are_a_fault_until_restored_but_other_corrections_are_not(course):
    course.own_exercise(OWN, "multiples").build().submit("s01", course.solution("s01"))
    course.edit("own.py", '"y"', '"x"').edit("own.py", '"x"', '"y"')
    row = course.grade()["s01"]
    assert (row["status"], row["score"]) == ("error", "")
    with pytest.raises(GramianError, match=r'"y" now has the prompt .* "x".*restore'):
        course.build()

    reordered = OWN.replace("[double, triple]", "[triple, double]")
    (course.folder / "own.py").write_text(reordered.replace("Double", "Find twice"))
    row = course.build().grade()["s01"]
    assert (row["status"], row["score"]) == ("graded", "2")
