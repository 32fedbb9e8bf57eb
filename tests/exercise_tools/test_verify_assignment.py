"""`gramian verify` on an assignment's folder."""

import pytest

import gramian
from classroom import Course

# Only a solution notebook runs a plot's solution.
OWN = """
from gramian import Plot, Problem, exercise

def drawn(x, y):
    import matplotlib.pyplot as plt
    return plt.scatter(x, y).figure

@exercise(draw=lambda rng: {"y": rng.permutation(50)[:4] + 10})
def points(y):
    x = [1, 2, 3, 4]
    plot = Plot("picture", "Draw them.", (x, y), solutions=[drawn])
    return Problem("Some points.", [plot], given={"x": x, "y": y})
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_it_fails_on_a_solution_notebook_that_build_refuses(tmp_path):
    course = Course(tmp_path).own_exercise(OWN.replace("scatter(x, y)", "scatter(y, x)"), "points")
    table = gramian.verify(str(course.folder), variants=3)
    assert table.passed.to_dict() == {"points": True, str(course.folder): False}
    cause = 'fails: "picture" is marked as named mistake'
    assert cause in table.details.iloc[-1]
    with pytest.raises(gramian.GramianError, match=cause):
        course.build()


def test_a_sound_assignment_passes_and_nothing_is_issued_or_written(tmp_path):
    course = Course(tmp_path)
    before, names = contents(course.folder), set(course.folder.iterdir())
    assert gramian.verify(str(course.folder), variants=1).passed.all()
    assert (contents(course.folder), set(course.folder.iterdir())) == (before, names)
