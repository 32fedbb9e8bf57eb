"""Dot products and lengths."""

import math

from numpy.typing import ArrayLike

from .arrays import as_vector


def dot(u: ArrayLike, v: ArrayLike) -> float:
    """u · v = uᵀv."""
    first = as_vector(u, "u")
    return float(first @ as_vector(v, "v", len(first)))


def norm(u: ArrayLike) -> float:
    """The length ‖u‖ = √(u · u)."""
    return math.hypot(*as_vector(u, "u"))
