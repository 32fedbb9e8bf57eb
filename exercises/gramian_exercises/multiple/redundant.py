"""Adding a feature that the other columns already span."""

from typing import Any

import numpy as np

from gramian import (
    ClaimPair,
    Mistake,
    Numeric,
    Problem,
    SelectAll,
    TrueFalse,
    claims_from,
    distinct,
    draw_claims,
    exercise,
    fill,
    nonzero,
)
from gramian_exercises.multiple.studies import MODEL
from gramian_exercises.typesetting import combination, factor, row
from gramian_reference import Array

FIT_IMPROVES = Mistake(
    "redundant column taken to help",
    "A column helps only by pointing somewhere new. If the old columns can build it, they can "
    "build every prediction that uses it, so the span, the projection and the error all stay.",
)
FIT_BREAKS = Mistake(
    "dependence taken to break the fit",
    "Dependent columns cost only the uniqueness of the *weights*. The normal equations still "
    "have solutions, and all of them make the same best predictions.",
)
STILL_UNIQUE = Mistake(
    "weights taken to stay unique",
    r"With dependent columns, some $\vec{v} \neq \vec{0}$ has $X \vec{v} = \vec{0}$. Adding it "
    r"to a solution gives another, and $X^T X \vec{v} = \vec{0}$ shows that $X^T X$ is singular.",
)
COUNTED_TWICE = Mistake(
    "old weights kept",
    "With the old weights kept, the new term is added on top of the best predictions and spoils "
    "them. The old weights have to give up what the new term brings.",
)
ADDED_AGAIN = Mistake(
    "added instead of subtracted",
    "The new term already supplies these amounts, so they are *subtracted* from the old weights.",
)
CONSTANT_MISSED = Mistake(
    "constant not cancelled",
    "The slopes are right. The new feature has a constant term too, which the intercept gives up.",
    credit=0.5,
)
NOT_SCALED_BY_WEIGHT = Mistake(
    "new weight left out",
    "The new feature enters multiplied by $w_3$, so that multiple of it has to be cancelled.",
)
NONLINEAR_AS_REDUNDANT = Mistake(
    "computable confused with redundant",
    "Every option can be *computed* from the old features. It is certain to be redundant only "
    "if, once simplified, it is a *linear combination* of them and the ones.",
)
ONES_OVERLOOKED = Mistake(
    "column of ones overlooked",
    "The column of ones is one of the old columns, so a constant is in the span too. A number "
    "raised to the power of a feature is not a constant.",
)

COLUMNS = ["", "x^{(1)}", "x^{(2)}"]
FITTED = (
    f"The model {MODEL} is fitted by least squares. Its design matrix $X$ has linearly independent "
    "columns"
)


CONSEQUENCES = {
    "error": ClaimPair(
        "The least mean squared error is the same with $Z$ as with $X$.",
        "The least mean squared error is lower with $Z$ than with $X$.",
        "Any predictions that $Z$ can make, $X$ can make too, and the other way round.",
        FIT_IMPROVES,
    ),
    "span": ClaimPair(
        "$Z$ and $X$ have the same column space.",
        "$Z$ has a larger column space than $X$.",
        "The new column is $X$ times $<recipe>$, so it was in the span already.",
        FIT_IMPROVES,
    ),
    "rank": ClaimPair(
        "$Z$ has rank 3.",
        "$Z$ has rank 4.",
        "Three columns are independent, and the fourth is a combination of them.",
        FIT_IMPROVES,
    ),
    "inverse": ClaimPair(
        "$Z^T Z$ is singular.",
        "$Z^T Z$ is invertible.",
        r"$Z \vec{v} = \vec{0}$ for $\vec{v} = <v>$, so $Z^T Z \vec{v} = \vec{0}$ too.",
        STILL_UNIQUE,
    ),
    "solutions": ClaimPair(
        "The normal equations for $Z$ have infinitely many solutions.",
        "The normal equations for $Z$ have no solution.",
        r"The old weights with $w_3 = 0$ solve them. $Z \vec{v} = \vec{0}$ for $\vec{v} = <v>$, so "
        r"any multiple of $\vec{v}$ can be added.",
        FIT_BREAKS,
    ),
    "predictions": ClaimPair(
        "All optimal parameter vectors for $Z$ make the same predictions.",
        "Two optimal parameter vectors for $Z$ can make different predictions.",
        r"They all build the projection of $\vec{y}$ onto the column space, and it has only one.",
        FIT_BREAKS,
    ),
    "zero": ClaimPair(
        "Some optimal parameter vector for $Z$ has $w_3 = 0$.",
        "Every optimal parameter vector for $Z$ has $w_3 = 0$.",
        r"The old weights with $w_3 = 0$ are optimal. But $Z \vec{v} = \vec{0}$ for "
        r"$\vec{v} = <v>$, and adding multiples of it gives $w_3$ any value at all.",
        STILL_UNIQUE,
    ),
    "the errors against a redundant column": ClaimPair(
        "The error vector of the fit with $X$ is orthogonal to the new column.",
        "The error vector of the fit with $X$ is a multiple of the new column.",
        "That error is orthogonal to the whole column space of $X$, the new column included. So "
        "the new column has nothing to offer.",
    ),
    "which column can go": ClaimPair(
        "Deleting the column $x^{(1)}$ from $Z$ leaves the least mean squared error as it is.",
        "Deleting the column $x^{(1)}$ from $Z$ raises the least mean squared error.",
        "The formula for $x^{(3)}$ can be solved for $x^{(1)}$, so the three remaining columns "
        "still span the same space. No one column is *the* redundant one.",
    ),
}


def _draw_recipe(rng: np.random.Generator) -> Any:
    return np.array([rng.integers(1, 7), *nonzero(rng, 4, 2)])


def draw_consequences(rng: np.random.Generator) -> dict[str, Any]:
    recipe = _draw_recipe(rng)
    return {"recipe": recipe, "shown": draw_claims(rng, CONSEQUENCES, 5)}


@exercise(draw=draw_consequences, topic="multiple regression")
def redundant_feature(recipe: Array, shown: dict[str, bool]) -> Problem:
    """A third feature, made from the first two"""
    story = fill(
        "<fitted>, and the fit is not perfect. The feature\n\n$$x^{(3)} = <recipe>$$\n\nis "
        "appended to $X$ as a fourth column, with weight $w_3$. Call the new design matrix $Z$.",
        fitted=FITTED,
        recipe=combination(recipe, COLUMNS),
    )
    claims = claims_from(CONSEQUENCES, shown, recipe=row(recipe), v=row([*recipe, -1]))
    prompt = "Judge each statement."
    return Problem(story, [TrueFalse("redundancy_truths", prompt, claims, points=2)])


def draw_sharing(rng: np.random.Generator) -> dict[str, Any]:
    recipe, j = _draw_recipe(rng), int(rng.integers(1, 3))
    w, share = distinct(rng, 12, 3), nonzero(rng, 5, smallest=2)
    w[j] = recipe[j] * nonzero(rng, 12, smallest=6)
    return {"recipe": recipe, "w": w, "share": share, "j": j}


@exercise(draw=draw_sharing, topic="multiple regression")
def shared_weights(recipe: Array, w: Array, share: int, j: int) -> Problem:
    """Sharing out the weights"""
    rest, needed = w - share * recipe, w[j] // recipe[j]
    shared = Numeric(
        "weights_given_w3",
        fill(
            "Find $(w_0, w_1, w_2)$ so that the new model, with $w_3 = <share>$, has the least "
            "possible mean squared error.",
            share=share,
        ),
        rest,
        mistakes={
            COUNTED_TWICE: w,
            ADDED_AGAIN: w + share * recipe,
            CONSTANT_MISSED: [w[0], *rest[1:]],
            NOT_SCALED_BY_WEIGHT: w - recipe,
        },
        why=fill(
            "The new column is in the old span, so the best predictions are still $<fitted>$. The "
            "new term supplies $<share> x^{(3)} = <moved>$ of that, which leaves $<remainder>$ for "
            "the other three. The weights are $<rest>$.",
            fitted=combination(w, COLUMNS),
            share=share,
            moved=combination(share * recipe, COLUMNS),
            remainder=combination(rest, COLUMNS),
            rest=row(rest),
        ),
        points=2,
    )
    replaced = Numeric(
        "w3_in_place_of_feature",
        fill(
            "One optimal parameter vector of the new model has $w_<j> = 0$. What is its $w_3$?", j=j
        ),
        needed,
        mistakes={ADDED_AGAIN: -needed},
        why=fill(
            "In all, $x^{(<j>)}$ must still have the coefficient $<weight>$. With $w_<j> = 0$, it "
            r"all comes from the new term: $w_3 \cdot <amount> = <weight>$, so $w_3 = <needed>$. "
            "So a weight of 0 does not show that a feature is irrelevant.",
            j=j,
            weight=w[j],
            amount=factor(recipe[j]),
            needed=needed,
        ),
    )
    story = fill(
        r"<fitted>, and $\vec{w}^* = <w>$. A new model has the extra term $w_3 x^{(3)}$, where"
        "\n\n$$x^{(3)} = <recipe>$$",
        fitted=FITTED,
        w=row(w),
        recipe=combination(recipe, COLUMNS),
    )
    return Problem(story, [shared, replaced])


def candidates(a: int, b: int) -> dict[str, ClaimPair]:

    def pair(
        linear: str, other: str, reason: str, mistake: Mistake = NONLINEAR_AS_REDUNDANT
    ) -> ClaimPair:
        return ClaimPair(
            fill("$<linear>$", linear=linear), fill("$<other>$", other=other), reason, mistake
        )

    return {
        "sum": pair(
            fill("<a> x^{(1)} + <b> x^{(2)}", a=a, b=b),
            fill(r"<a> x^{(1)} \cdot <b> x^{(2)}", a=a, b=b),
            "A weighted sum of the columns is in their span. Their product generally is not.",
        ),
        "difference": pair(
            fill("x^{(1)} - <a> x^{(2)}", a=a),
            fill("|x^{(1)} - <a> x^{(2)}|", a=a),
            "A difference is linear. Its absolute value is not, if the difference changes sign.",
        ),
        "shift": pair(
            fill("<b> (x^{(2)} - <a>)", b=b, a=a),
            fill("<b> (x^{(2)} - <a>)^2", b=b, a=a),
            "Shifting and scaling use only $x^{(2)}$ and the ones. Squaring makes a new direction.",
        ),
        "constant": pair(
            fill("<a>^<b>", a=a, b=b),
            fill("<a>^{x^{(1)}}", a=a),
            "A constant is a multiple of the ones. An exponential in a feature is not linear.",
            ONES_OVERLOOKED,
        ),
        "squares": pair(
            fill("(x^{(1)} + <a>)^2 - (x^{(1)})^2", a=a),
            fill("(x^{(1)} + <a>)^2 + (x^{(1)})^2", a=a),
            fill(
                "With a minus the squares cancel, leaving $<twice_a> x^{(1)} + <a_squared>$. With "
                "a plus they do not.",
                twice_a=2 * a,
                a_squared=a * a,
            ),
        ),
        "quotient": pair(
            fill(r"\frac{x^{(1)} + x^{(2)}}{<b>}", b=b),
            fill(r"\frac{<b>}{x^{(1)} + x^{(2)}}", b=b),
            "Dividing by a number is linear. Dividing by a feature is not.",
        ),
        "extremes": pair(
            r"\max(x^{(1)}, x^{(2)}) + \min(x^{(1)}, x^{(2)})",
            r"\max(x^{(1)}, x^{(2)}) - \min(x^{(1)}, x^{(2)})",
            "The larger plus the smaller is $x^{(1)} + x^{(2)}$. The larger minus the smaller is "
            "$|x^{(1)} - x^{(2)}|$, which is not linear.",
        ),
    }


def draw_candidates(rng: np.random.Generator) -> dict[str, Any]:
    a, b = abs(distinct(rng, 9, 2, smallest=2))
    return {"a": a, "b": b, "shown": draw_claims(rng, candidates(a, b), 5)}


@exercise(draw=draw_candidates, topic="multiple regression")
def candidate_features(a: int, b: int, shown: dict[str, bool]) -> Problem:
    """Which features are worth adding?"""
    claims = claims_from(candidates(a, b), shown)
    part = SelectAll(
        "useless_features",
        "Which of them are *certain* to leave the least mean squared error unchanged, whatever "
        "the data?",
        claims,
        why="That is certain exactly when the new column is always a linear combination of the "
        "old ones, so that the span stays the same.",
        verdict_words=("Cannot help", "Can help"),
        points=2,
    )
    story = (
        f"{FITTED}, and both features are positive. Each option below is a third feature that "
        "could be added to this model, with a weight of its own."
    )
    return Problem(story, [part])
