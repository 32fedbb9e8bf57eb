import json

import numpy as np
import pandas as pd
import plotly.express as px
import pytest
from matplotlib.figure import Figure

from gramian import Mistake, Numeric, Plot, Problem
from gramian.answers.calls import Answer
from gramian.answers.values import FIGURE, TOO_LARGE, Bounds, plain
from gramian.authoring.exercise import RedrawError
from gramian.authoring.kinds.plot import SWAPPED_AXES, UNSORTED
from gramian.authoring.marks import Outcome
from gramian.media.notebook import wording
from one_part import feedback, issued, mark, marked_attempts, public_check

X, Y = np.array([3.0, 1, 6, 2, 5]), np.array([8.0, 2, 12, 6, 10])
SLOPE, INTERCEPT = np.polyfit(X, Y, 1)
FIT = INTERCEPT + SLOPE * X
NO_INTERCEPT = Mistake("no intercept", "Add it.", credit=0.25)
FITTED = Mistake("predictions as points", "Plot the data.")
LINE = issued(
    Plot(
        "fit",
        "Draw it.",
        (X, Y),
        lambda t: INTERCEPT + SLOPE * t,
        mistakes={NO_INTERCEPT: lambda t: SLOPE * t, FITTED: (X, FIT)},
    )
)
CURVE = issued(Plot("bend", "Draw it.", (X, Y), lambda t: (t - 3) ** 2))


@pytest.fixture
def plt():
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    yield plt
    plt.close("all")


def drawn(*lines, x=X, y=Y):
    axes = Figure().subplots()
    axes.scatter(x, y)
    for line in lines:
        axes.plot(*line)
    return axes


def test_any_handle_to_a_closed_matplotlib_figure_will_do(plt):
    figure, axes = plt.subplots()
    dots, lines = plt.scatter(pd.Series(X[::-1]), Y[::-1]), plt.plot(X, FIT)
    plt.close("all")
    for handle in (figure, axes, dots, lines, (figure, axes)):
        assert mark(LINE, handle).outcome is Outcome.CORRECT
    assert "before `plt.show()`" in public_check(LINE, plt.gcf())


def test_other_ways_of_drawing_in_matplotlib_are_right():
    axes = Figure().subplots()
    axes.plot(X, Y, "o")
    axes.axline((0, round(INTERCEPT, 2)), slope=round(SLOPE, 2))
    axes.set_ylim(0, 8)
    axes.axhline(Y.mean())
    axes.plot([X, X], [Y, FIT])
    assert mark(LINE, axes).outcome is Outcome.CORRECT
    far = np.array([-50, 50])
    assert mark(LINE, drawn((far, INTERCEPT + SLOPE * far, "o-"))).outcome is Outcome.CORRECT


def test_seaborn_axes_and_grids_are_right(plt):
    import seaborn

    table = pd.DataFrame({"x": X, "y": Y})
    assert mark(LINE, seaborn.regplot(table, x="x", y="y", n_boot=5)).credit == 1
    assert mark(LINE, seaborn.lmplot(table, x="x", y="y", ci=None)).credit == 1


def test_plotly_traces_and_shapes_are_right_unless_hidden():
    figure = px.scatter(x=X, y=Y, color=X > 2)
    assert public_check(LINE, figure) == "fit shows no line."
    figure.add_scatter(x=[1, 1, None, 2, 2], y=[2, 3, None, 6, 5], mode="lines")
    assert mark(LINE, figure.add_scatter(x=X, y=FIT)).credit == 1
    figure.data[-1].visible = False
    assert mark(LINE, figure).credit == 0
    ends = {"y0": INTERCEPT, "y1": INTERCEPT + 7 * SLOPE}
    assert mark(LINE, figure.add_shape(type="line", x0=0, x1=7, **ends)).credit == 1


@pytest.mark.parametrize(
    ("lines", "points", "mistake"),
    [
        ([(FIT, X)], {"x": Y, "y": X}, SWAPPED_AXES),
        ([(X, SLOPE * X)], {}, NO_INTERCEPT),
        ([(X, FIT)], {"y": FIT}, FITTED),
        ([(X, FIT), (X, FIT + 1)], {}, None),
        ([(X, FIT)], {"x": [*X, 4], "y": [*Y, 4]}, None),
        ([(X, FIT)], {"x": X[1:], "y": Y[1:]}, None),
        ([(X[:2], FIT[:2])], {}, None),
        ([(X, Y)], {}, None),
        ([([-50, 50], [0, 9])], {}, None),
    ],
)
def test_wrong_partial_and_hedged_figures_are_not_right(lines, points, mistake):
    verdict = mark(LINE, drawn(*lines, **points))
    assert (verdict.mistake, verdict.credit) == (mistake, mistake.credit if mistake else 0)


def test_the_line_is_held_to_the_stated_share_of_the_height():
    assert "within 1% of the plot's height" in wording.instructions(LINE)
    height = max(FIT.max(), Y.max()) - min(FIT.min(), Y.min())
    credits = [mark(LINE, drawn((X, FIT + share * height))).credit for share in (0.009, 0.011)]
    assert credits == [1, 0]


def test_a_curve_must_bend_and_be_joined_in_order():
    def through(at):
        return mark(CURVE, drawn((at, (at - 3) ** 2)))

    assert through(np.linspace(0, 7)).credit == through(np.sort(X)).credit == 1
    assert through(X).mistake == UNSORTED
    assert UNSORTED.credit in CURVE.credits
    assert through(np.array([1, 6])).credit == 0


def test_the_line_follows_from_the_students_own_weights():
    weights = Numeric("w", "Fit.", [INTERCEPT, SLOPE])
    plot = Plot("fit", "Draw it.", (X, Y), lambda t, w: w[0] + w[1] * t)
    weights, plot = Problem("", [weights, plot]).parts

    def outcome(w):
        earlier = {"w": (Answer(plain(w)), mark(weights, w))}
        return plot.mark(Answer(plain(drawn((X, w[0] + w[1] * X)))), earlier).outcome

    assert [outcome([2.5, 1.1]), outcome([0, 1])] == [Outcome.FOLLOWS, Outcome.WRONG]


@pytest.mark.parametrize("part", [LINE, CURVE, issued(Plot("dots", "Draw them.", (X, Y)))])
def test_every_attempt_draws_what_it_claims_to(part, plt):
    results = list(marked_attempts(part))
    assert results[0][1].outcome is Outcome.CORRECT
    assert len(results) > 1
    assert all(verdict.mistake == mistake for mistake, verdict in results)


def test_a_mistake_that_draws_the_right_line_is_redrawn():
    with pytest.raises(RedrawError):
        issued(Plot("fit", "", (X, Y), lambda t: 2 * t, mistakes={NO_INTERCEPT: lambda t: t + t}))


def test_a_figure_survives_the_wire_unchanged_and_is_bounded():
    value = plain(drawn((X, FIT)))
    assert plain(json.loads(json.dumps(value))) == value
    assert plain(drawn((X, FIT)), Bounds(entries=20)) == TOO_LARGE


@pytest.mark.parametrize(
    "value",
    [None, [], "a", [1, 2], [FIGURE], [FIGURE, 1, 2], [FIGURE, [[1]], []], [FIGURE, [[{}]], "x"]],
)
def test_what_is_no_figure_is_the_wrong_form(value):
    assert mark(LINE, value).outcome is Outcome.WRONG_FORM
    assert "Markers at 5 places" in feedback(LINE, value)["Expected"]


def test_only_lines_in_the_panel_of_the_markers_count(plt):
    import seaborn

    assert mark(LINE, seaborn.jointplot(x=X, y=Y, kind="reg")).credit == 1
    figure, (left, right) = plt.subplots(1, 2)
    left.scatter(X, Y)
    right.plot(X, FIT)
    assert mark(LINE, figure).credit == 0
    left.twinx().plot(X, FIT)
    assert mark(LINE, figure).credit == 1
    dots = px.scatter(x=X, y=Y)
    assert mark(LINE, dots.add_scatter(x=X, y=FIT, mode="lines", xaxis="x2")).credit == 0
    assert mark(LINE, dots.add_scatter(x=X, y=FIT, mode="lines")).credit == 1
