"""Whether the markers and lines of a figure show given points and a given function."""

from collections.abc import Callable, Sequence

import numpy as np

from ..answers.forms import Array

Curve = Callable[[Array], Array]

# Each is a share of the width or the height of what is plotted.
POINT_TOLERANCE = 0.001
LINE_TOLERANCE = 0.01
# A curve is drawn as straight pieces, which cut its corners.
CHORD_TOLERANCE = 0.05
REACH_TOLERANCE = 0.05


def extent(values: Array) -> float:
    return float(np.ptp(values) or np.abs(values).max() or 1)


def across(points: Array, count: int = 60) -> Array:
    return np.linspace(points[:, 0].min(), points[:, 0].max(), count)


def is_straight(curve: Curve, points: Array) -> bool:
    heights = curve(across(points))
    return bool(np.abs(np.diff(heights, 2)).max() <= 1e-9 * np.abs(heights).max())


def shows_points(markers: Array, points: Array) -> bool:
    """In any order and however often: every point has a marker, and every marker a point."""
    allowed = POINT_TOLERANCE * np.array([extent(column) for column in points.T])
    markers = np.unique(markers, axis=0)
    placed = np.zeros(len(markers), dtype=bool)
    for point in points:
        near = (np.abs(markers - point) <= allowed).all(axis=1)
        if not near.any():
            return False
        placed |= near
    return bool(placed.all())


def without_guides(lines: Sequence[Array]) -> list[Array]:
    """Vertical lines are residuals or axes. So are horizontal ones, if there is any other."""
    wide = [line for line in lines if np.ptp(line[:, 0]) > 1e-9 * np.abs(line[:, 0]).max()]
    sloped = [line for line in wide if np.ptp(line[:, 1]) > 1e-9 * np.abs(line[:, 1]).max()]
    return sloped or wide


def in_order(line: Array) -> Array:
    return line[np.argsort(line[:, 0], kind="stable")]


def shows_curve(lines: Sequence[Array], curve: Curve, points: Array) -> bool:
    """Over the points' range, the lines lie on the curve and between them leave none of it out."""
    grid = across(points)
    height = extent(np.concatenate([points[:, 1], curve(grid)]))
    straight, reach = is_straight(curve, points), REACH_TOLERANCE * extent(grid)
    covered = np.zeros(len(grid), dtype=bool)
    for line in lines:
        x, y = in_order(line).T
        if not straight and len(set(np.sign(np.diff(line[:, 0]))) - {0}) > 1:
            return False
        inside = (grid[0] <= x) & (x <= grid[-1])
        passed = points[(x[0] <= points[:, 0]) & (points[:, 0] <= x[-1]), 0]
        between = LINE_TOLERANCE if straight else CHORD_TOLERANCE
        for at, drawn, tolerance in (
            (x[inside], y[inside], LINE_TOLERANCE),
            (passed, np.interp(passed, x, y), between),
        ):
            if len(at) and not (np.abs(drawn - curve(at)) <= tolerance * height).all():
                return False
        if inside.any() or len(passed):
            covered |= (x[0] - reach <= grid) & (grid <= x[-1] + reach)
    return bool(covered.all() and np.isfinite(height))
