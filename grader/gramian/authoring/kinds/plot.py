"""A part whose answer is a matplotlib or plotly figure, judged by the data in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...answers.calls import Answer
from ...answers.forms import Array, Form, WrongFormError, read_figure, without_round_off
from ...answers.values import FIGURE, describe
from .. import drawing
from ..code import literal, standalone
from ..drawing import Curve
from ..marks import CORRECT, Mark, Mistake, Outcome
from ..part import AnswerSpec, Attempt, Earlier, Part, Sample
from ..typeset import show, tex
from .numeric import Basis, argument, bases, numeric_parts

SWAPPED_AXES = Mistake(
    "swapped axes",
    "The axes are the wrong way round. Plotting functions take the horizontal coordinates first.",
)
UNSORTED = Mistake(
    "curve joined out of order",
    "The heights are right, but a plot joins points in the order given, so the curve zigzags. "
    "Sort the horizontal coordinates first, or make them with `np.linspace`.",
    credit=0.5,
)


@dataclass(frozen=True, eq=False)
class Plot(Part):
    """A figure with markers at `scatter`, a pair of sequences, horizontal then vertical.

    `line`, if any, maps an array of horizontal positions to heights. Its further arguments name the
    problem's data and earlier numeric parts, which are followed through as in Numeric:
    `lambda t, w_star: w_star[0] + w_star[1] * t`. Each mistake is another such function (a wrong
    line) or another pair (wrong points). Swapped axes are recognised without being declared.

    `solutions` take data and earlier parts by name, import their library inside, and return the
    figure. The first goes into solution notebooks, and only there is it run.
    """

    scatter: Sequence[Any]
    line: Callable[..., Any] | None = None
    _: KW_ONLY
    mistakes: Mapping[Mistake, Any] = field(default_factory=dict)
    solutions: Sequence[Callable[..., Any]] = ()

    def _points(self, pair: Sequence[Any]) -> Array:
        points = np.array([np.ravel(values) for values in pair], dtype=float).T
        if points.shape[1:] != (2,) or len(points) < 2 or not np.isfinite(points).all():
            raise ValueError(f'"{self.name}" needs two equally long sequences of numbers to plot')
        return points

    @cached_property
    def key(self) -> Array:
        return self._points(self.scatter)

    def _curve(self, rule: Callable[..., Any], basis: Basis) -> Curve:
        values = [argument(self, name, basis) for name in self.takes(rule)[1:]]
        return lambda at: np.asarray(rule(at.copy(), *values), dtype=float) + np.zeros(len(at))

    @cached_property
    def _builds_on(self) -> list[str]:
        names = self.takes(self.line)[1:] if self.line else ()
        return [part.name for part in numeric_parts(self, names)]

    @property
    def form(self) -> Form:
        return {"reader": read_figure, "needs_line": self.line is not None}

    @property
    def answer_spec(self) -> AnswerSpec:
        return AnswerSpec(tolerance=drawing.LINE_TOLERANCE, builds_on=self._builds_on)

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in (*self.mistakes, UNSORTED)}

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        markers, lines = read_figure(answer.value, self.line is not None)
        with np.errstate(all="ignore"):
            if drawing.shows_points(markers, self.key):
                return self._judge_line(self.line, lines, earlier) if self.line else CORRECT
            for mistake, points in self._wrong_points.items():
                if drawing.shows_points(markers, points):
                    return Mark.of(mistake)
        return Mark(Outcome.WRONG, detail="The markers are not exactly the points asked for.")

    @cached_property
    def _wrong_points(self) -> dict[Mistake, Array]:
        named = {m: self._points(pair) for m, pair in self.mistakes.items() if not callable(pair)}
        swapped = self.key[:, ::-1]
        if any(drawing.shows_points(swapped, points) for points in (self.key, *named.values())):
            return named
        return named | {SWAPPED_AXES: swapped}

    def _judge_line(self, key: Callable[..., Any], lines: list[Array], earlier: Earlier) -> Mark:
        lines = drawing.without_guides(lines)
        typed, _, _ = bases(numeric_parts(self, self._builds_on), earlier)

        def shows(rule: Callable[..., Any], basis: Basis, lines: list[Array] = lines) -> bool:
            return drawing.shows_curve(lines, self._curve(rule, basis), self.key)

        if shows(key, {}):
            return CORRECT
        if typed and shows(key, typed):
            return Mark(Outcome.FOLLOWS, 1.0, f"This is right for your {' and '.join(typed)}.")
        for basis in ({}, typed) if typed else ({},):
            for mistake, rule in self.mistakes.items():
                if callable(rule) and shows(rule, basis):
                    return Mark.of(mistake)
            if shows(key, basis, list(map(drawing.in_order, lines))):
                return Mark.of(UNSORTED)
        detail = "The points are right, but the line is not, or does not reach across them."
        return Mark(Outcome.WRONG, detail=detail)

    def _drawn(self, rule: Callable[..., Any] | None) -> Array | None:
        if rule is None:
            return None
        curve = self._curve(rule, {})
        ends = drawing.across(self.key, 2)
        # Through every point's position, a curve is right however sharply it bends.
        steps = np.union1d(drawing.across(self.key, 30), self.key[:, 0])
        at = ends if drawing.is_straight(curve, self.key) else steps
        return np.column_stack([at, curve(at)])

    @cached_property
    def _figures(self) -> dict[Mistake | None, tuple[Array, Array | None]]:
        """The points and the line of the right figure, under None, and of each mistaken one."""
        line = self._drawn(self.line)
        figures: dict[Mistake | None, tuple[Array, Array | None]] = {None: (self.key, line)}
        figures |= {mistake: (points, line) for mistake, points in self._wrong_points.items()}
        for mistake, rule in self.mistakes.items():
            if callable(rule):
                figures[mistake] = self.key, self._drawn(rule)
        return figures

    def samples(self) -> Iterator[Sample]:
        for mistake, (points, line) in self._figures.items():
            value = [FIGURE, [points.tolist()], [] if line is None else [line.tolist()]]
            yield Sample(
                mistake.name if mistake else "the key", Answer(value), not mistake, mistake
            )

    def attempts(self) -> Iterator[Attempt]:
        def listed(points: Array) -> str:
            return ", ".join(literal([float(f"{v:.9g}") for v in axis]) for axis in points.T)

        for route in self.solutions:
            yield Attempt(standalone(self.cell_of(route), self.name))
        for mistake, (points, line) in self._figures.items():
            steps = ["import matplotlib.pyplot as plt", "", f"{self.name}, axes = plt.subplots()"]
            steps += [f"axes.scatter({listed(points)})"]
            steps += [] if line is None else [f"axes.plot({listed(line)})"]
            yield Attempt("\n".join(steps), mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        points, line = self._figures[None]
        try:
            markers, lines = read_figure(answer.value, needs_line=False)
            given = _in_words(markers, drawing.without_guides(lines))
        except WrongFormError:
            is_figure = describe(answer.value) == FIGURE
            given = "A figure without markers." if is_figure else show(answer.value)
        return {"You drew": given, "Expected": _in_words(points, [] if line is None else [line])}


def _in_words(markers: Array, lines: Sequence[Array]) -> str:
    def span(points: Array) -> str:
        ends = np.transpose([without_round_off(axis) for axis in drawing.in_order(points).T])[
            [0, -1]
        ]
        return " to ".join(f"$({tex(x, 4)}, {tex(y, 4)})$" for x, y in ends)

    count = len(np.unique(markers, axis=0))
    said = [f"Markers at {count} {'places' if count > 1 else 'place'}, from {span(markers)}."]
    said += [f"A line from {span(line)}." for line in lines[:3]]
    return " ".join([*said, *([f"In all, {len(lines)} lines."] if len(lines) > 3 else [])])
