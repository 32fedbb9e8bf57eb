"""Dot products, lengths and orthogonality."""

from functools import cache
from itertools import combinations_with_replacement
from math import isqrt
from typing import Any

import numpy as np

import gramian_reference as ref
from gramian import Mistake, Numeric, Problem, exercise, fill, nonzero, pick
from gramian_exercises.mistakes import LENGTH_SQUARED, SIZES_ADDED, SUMS_MULTIPLIED
from gramian_exercises.typesetting import added, column, combination, factor, products
from gramian_reference import Array

U, V = r"\vec{u}", r"\vec{v}"
NOT_ADDED_UP = Mistake(
    "products not added",
    "These are the products of matching entries. The dot product is their sum, a single number.",
)
SCALARS_IGNORED = Mistake(
    "scalars left out",
    r"A scalar comes out of a dot product as a factor: $(k \vec{b}) \cdot \vec{a} = "
    r"k (\vec{b} \cdot \vec{a})$.",
)
SWAP_NEGATED = Mistake(
    "order changes the sign",
    r"The order in a dot product does not matter: $\vec{b} \cdot \vec{a} = \vec{a} \cdot \vec{b}$.",
)
SIGN_LOST = Mistake(
    "sign lost in solving",
    "The size is right and the sign is not. The term with the unknown must *cancel* the others. "
    "Put your value back into the dot product to check that it gives 0.",
    credit=0.5,
)
LENGTH_NOT_SQUARED = Mistake(
    "length not squared",
    r"A vector's dot product with itself, the sum of its squared entries, is the *square* of its "
    "length. Square each given length before using it.",
)
CROSS_TERM_DROPPED = Mistake(
    "cross term dropped",
    r"Expanding the square also gives a term in $\vec{u} \cdot \vec{v}$. It vanishes only when the "
    "vectors are orthogonal.",
)
CROSS_TERM_ONCE = Mistake(
    "cross term counted once",
    r"The expansion has both $\vec{u} \cdot \vec{v}$ and $\vec{v} \cdot \vec{u}$. They are equal, "
    "so the cross term carries a factor of 2.",
)


@cache
def _whole_lengths() -> dict[int, list[tuple[int, ...]]]:
    """Vectors of four positive integers, by their length where that is an integer too."""
    found: dict[int, list[tuple[int, ...]]] = {}
    for entries in combinations_with_replacement(range(1, 21), 4):
        square = sum(entry**2 for entry in entries)
        if isqrt(square) ** 2 == square and 5 <= isqrt(square) <= 23:
            found.setdefault(isqrt(square), []).append(entries)
    return found


def _with_whole_length(rng: np.random.Generator) -> Any:
    """The length is drawn first, so that none is a better guess than another."""
    candidates = _whole_lengths()[int(rng.choice(list(_whole_lengths())))]
    return rng.permutation(pick(rng, candidates)) * nonzero(rng, 1, 4)


def draw_pair(rng: np.random.Generator) -> dict[str, Any]:
    return {
        "u": _with_whole_length(rng),
        "v": nonzero(rng, 3, 4),
        "dots": nonzero(rng, 9, 2),
        "scalars": nonzero(rng, 5, 2, smallest=2),
    }


@exercise(draw=draw_pair, topic="vectors and matrices")
def dot_and_length(u: Array, v: Array, dots: Array, scalars: Array) -> Problem:
    """Dot products and lengths"""
    dot = Numeric(
        "u_dot_v",
        r"Find $\vec{u} \cdot \vec{v}$.",
        ref.dot(u, v),
        mistakes={NOT_ADDED_UP: u * v, SUMS_MULTIPLIED: u.sum() * v.sum()},
        why=fill(
            r"$\vec{u} \cdot \vec{v} = <products> = <dot>$.", products=products(u, v), dot=u @ v
        ),
    )
    length = Numeric(
        "u_length",
        r"Find the length $\| \vec{u} \|$.",
        ref.norm(u),
        mistakes={LENGTH_SQUARED: u @ u, SIZES_ADDED: abs(u).sum()},
        why=fill(
            r"$\| \vec{u} \| = \sqrt{\vec{u} \cdot \vec{u}} = \sqrt{<squares>} = \sqrt{<square>} = "
            "<norm>$.",
            squares=added(u**2),
            square=u @ u,
            norm=ref.norm(u),
        ),
    )
    p, q = scalars
    mixed = combination([p, q], [r"\vec{b}", r"\vec{c}"])
    spread = combination([p, q], [r"(\vec{a} \cdot \vec{b})", r"(\vec{a} \cdot \vec{c})"])
    by_rules = Numeric(
        "dot_by_rules",
        fill(
            r"Three other vectors have $\vec{a} \cdot \vec{b} = <first>$ and "
            r"$\vec{a} \cdot \vec{c} = <second>$. Find $(<mixed>) \cdot \vec{a}$.",
            first=dots[0],
            second=dots[1],
            mixed=mixed,
        ),
        ref.dot(scalars, dots),
        mistakes={SCALARS_IGNORED: np.sign(scalars) @ dots, SWAP_NEGATED: -scalars @ dots},
        why=fill(
            "The dot product distributes over sums, lets scalars out and ignores order, so this is "
            "$<spread> = <products> = <result>$.",
            spread=spread,
            products=products(scalars, dots),
            result=scalars @ dots,
        ),
    )
    story = fill(
        "Work by hand with\n\n"
        r"$$\vec{u} = <u>, \qquad \vec{v} = <v>$$",
        u=u,
        v=v,
    )
    return Problem(story, [dot, length, by_rules])


def draw_gaps(rng: np.random.Generator) -> dict[str, Any]:
    u, v = nonzero(rng, 4, 4), nonzero(rng, 4, 4)
    gap, balance = rng.choice(4, 2, replace=False)
    v[gap], u[gap], u[balance] = nonzero(rng, 12), nonzero(rng, 3, smallest=2), nonzero(rng, 1)
    v[balance] -= u[balance] * (u @ v)
    # A large hidden entry and a small one are equally likely, whatever the length.
    hidden = rng.integers(5, 21)
    fitting = [z for group in _whole_lengths().values() for z in group if hidden in z]
    z = rng.permutation(pick(rng, fitting))
    z_gap = list(z).index(hidden)
    signs = nonzero(rng, 1, 4)
    return {"u": u, "v": v, "gap": gap, "z": z * signs * signs[z_gap], "z_gap": z_gap}


def with_unknown(vector: Array, gap: int, letter: str) -> str:
    return column(letter if i == gap else entry for i, entry in enumerate(vector))


@exercise(draw=draw_gaps, topic="vectors and matrices")
def missing_entry(u: Array, v: Array, gap: int, z: Array, z_gap: int) -> Problem:
    """Finding a missing entry"""
    rest = np.delete(u, gap), np.delete(v, gap)
    equation = combination([u[gap], ref.dot(*rest)], ["k", ""])
    orthogonal = Numeric(
        "orthogonal_entry",
        fill(
            "Find the $k$ for which $<u>$ and $<v>$ are orthogonal.",
            u=u,
            v=with_unknown(v, gap, "k"),
        ),
        v[gap],
        mistakes={SIGN_LOST: -v[gap]},
        why=fill(
            "Orthogonal vectors have a dot product of 0. The known entries contribute "
            "$<products> = <rest>$, so $<equation> = 0$ and $k = <entry>$.",
            products=products(*rest),
            rest=ref.dot(*rest),
            equation=equation,
            entry=v[gap],
        ),
    )
    length, squares = round(ref.norm(z)), np.delete(z, z_gap) ** 2
    slips = {LENGTH_SQUARED: z[z_gap] ** 2}
    if length > squares.sum():
        slips[LENGTH_NOT_SQUARED] = (length - squares.sum()) ** 0.5
    of_length = Numeric(
        "length_entry",
        fill(
            "Find the positive $t$ for which $<z>$ has length <length>.",
            z=with_unknown(z, z_gap, "t"),
            length=length,
        ),
        z[z_gap],
        mistakes=slips,
        why=fill(
            "The squared entries add up to the squared length: $t^2 + <squares> = <length>^2 = "
            "<length_squared>$. So $t^2 = <entry_squared>$ and $t = <entry>$.",
            squares=added(squares),
            length=length,
            length_squared=length**2,
            entry_squared=z[z_gap] ** 2,
            entry=z[z_gap],
        ),
    )
    return Problem("In each part, one entry of a vector is unknown.", [orthogonal, of_length])


def draw_norms(rng: np.random.Generator) -> dict[str, Any]:
    a, b = rng.choice(np.arange(3, 10), 2, replace=False)
    # The triangle inequality makes the vectors exist, and the step keeps u · v whole.
    thirds = [c for c in range(abs(a - b) + 2, a + b, 2) if c * c != a * a + b * b]
    sign, k = nonzero(rng, 1), nonzero(rng, 3, smallest=2)
    return {"a": a, "b": b, "c": rng.choice(thirds), "sign": sign, "k": k}


@exercise(draw=draw_norms, topic="vectors and matrices")
def norms_from_norms(a: int, b: int, c: int, sign: int, k: int) -> Problem:
    """One length from others"""

    def square(scalar: int) -> str:
        return fill(r"\| <combined> \|^2", combined=combination([1, scalar], [U, V]))

    def expanded(scalar: int) -> str:
        dot = r"(\vec{u} \cdot \vec{v})"
        return combination(
            [1, 2 * scalar, scalar**2], [r"\| \vec{u} \|^2", dot, r"\| \vec{v} \|^2"]
        )

    dot, plain = sign * (c * c - a * a - b * b) // 2, a * a + k * k * b * b
    dot_part = Numeric(
        "dot_from_norms",
        r"Find $\vec{u} \cdot \vec{v}$.",
        dot,
        mistakes={CROSS_TERM_ONCE: 2 * dot, LENGTH_NOT_SQUARED: sign * (c - a - b) / 2},
        why=fill(
            "A squared length is a vector's dot product with itself, which expands to "
            "$<square> = <expanded>$. Here that reads $<c_squared> = <known>$, so "
            r"$\vec{u} \cdot \vec{v} = <dot>$.",
            square=square(sign),
            expanded=expanded(sign),
            c_squared=c * c,
            known=combination([a * a, 2 * sign, b * b], ["", r"(\vec{u} \cdot \vec{v})", ""]),
            dot=dot,
        ),
    )
    square_part = Numeric(
        "norm_from_norms",
        fill("Find the squared length $<square>$.", square=square(k)),
        lambda dot_from_norms: plain + 2 * k * dot_from_norms,
        mistakes={
            CROSS_TERM_DROPPED: plain,
            CROSS_TERM_ONCE: lambda dot_from_norms: plain + k * dot_from_norms,
            LENGTH_NOT_SQUARED: lambda dot_from_norms: a + k * k * b + 2 * k * dot_from_norms,
        },
        why=fill(
            r"$<square> = <expanded>$, which is $<a_squared> <sign> <twice> \cdot <dot> + "
            r"<k_squared> \cdot <b_squared> = <result>$.",
            square=square(k),
            expanded=expanded(k),
            a_squared=a * a,
            sign="+" if k > 0 else "-",
            twice=abs(2 * k),
            dot=factor(dot),
            k_squared=k * k,
            b_squared=b * b,
            result=plain + 2 * k * dot,
        ),
    )
    story = fill(
        r"Two vectors in $\mathbb{R}^n$ have $\| \vec{u} \| = <a>$, $\| \vec{v} \| = <b>$ and "
        r"$\| <combined> \| = <c>$.",
        a=a,
        b=b,
        combined=combination([1, sign], [U, V]),
        c=c,
    )
    return Problem(story, [dot_part, square_part])
