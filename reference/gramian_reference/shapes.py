"""The dimensions of matrix expressions. None stands for "undefined" and passes through."""

from itertools import pairwise
from typing import NamedTuple


class Shape(NamedTuple):
    """Rows by columns. A dimension may be a letter; different letters are different sizes."""

    rows: int | str
    columns: int | str = 1

    @property
    def T(self) -> "Shape":
        return Shape(self.columns, self.rows)

    @property
    def kind(self) -> str:
        if self.columns == 1:
            return "scalar" if self.rows == 1 else "vector"
        return "row vector" if self.rows == 1 else "matrix"


def product_shape(*factors: Shape | None) -> Shape | None:
    """The shape of a matrix product: each factor's columns must match the next one's rows."""
    shapes = [factor for factor in factors if factor is not None]
    if len(shapes) < len(factors) or any(a.columns != b.rows for a, b in pairwise(shapes)):
        return None
    return Shape(shapes[0].rows, shapes[-1].columns)


def sum_shape(*terms: Shape | None) -> Shape | None:
    """The shape of a sum or difference, whose terms must all have one shape."""
    return terms[0] if len(set(terms)) == 1 else None
