"""Common mistakes: those of the starter, and those that more than one exercise can meet."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gramian import Mistake
from gramian_reference import Array

REVERSED = Mistake(
    "weights reversed",
    "These are the right weights in reverse order. The first column of $X$ is the column of ones, "
    "so the first weight is the intercept. (`np.polyfit` lists the slope first.)",
    credit=0.5,
)
SUM_NOT_MEAN = Mistake(
    "sum, not mean",
    r"This is $\lVert \vec{e} \rVert^2$, the sum of the squared errors. Divide it by $n$.",
    credit=0.5,
)
ROOT_TAKEN = Mistake(
    "root taken",
    "This is the *root* mean squared error. The mean squared error has no square root.",
    credit=0.5,
)
NORM_NOT_SQUARED = Mistake(
    "norm not squared",
    r"This is $\lVert \vec{e} \rVert / n$. The norm includes a square root, so square it before "
    "dividing by $n$.",
)
N_MINUS_ONE = Mistake(
    "divided by n − 1",
    "The sum of squares is divided by $n - 1$, as in a sample variance (and in pandas' `.var()`). "
    "A mean divides by $n$.",
    credit=0.5,
)
ABSOLUTE_ERROR = Mistake(
    "absolute error",
    "This is the mean *absolute* error. Square each error before averaging.",
)
BROADCAST_MSE = Mistake(
    "broadcast before averaging",
    "Subtracting an array of shape `(n, 1)` from one of shape `(n,)` compares every observation "
    "with every prediction, and this is the mean of all $n^2$ squares. Keep both vectors flat.",
)
NO_ONES = Mistake(
    "no column of ones",
    r"Without a column of ones, placed first, $X \vec{w}$ has no intercept term $w_0 \cdot 1$.",
)
NO_LEADING_ONE = Mistake(
    "intercept left out",
    "The intercept is missing. A new observation's row is built like every row of $X$, so it "
    "starts with a 1, which brings in $w_0$.",
)
TARGET_IN_X = Mistake(
    "target in the design matrix",
    r"The values to be predicted are in this matrix, and they belong in $\vec{y}$ alone. A model "
    "that is given them predicts them perfectly, and is of no use on new data.",
)
SCALE_NOT_SQUARED = Mistake(
    "scale not squared",
    "Each error is multiplied by the same factor as $y$, so each *squared* error is multiplied by "
    "the square of that factor.",
)
MSE_UNCHANGED = Mistake(
    "error unchanged",
    "The fit is equally good, but errors are measured in the units of $y$, and those have changed.",
)
LENGTH_SQUARED = Mistake(
    "root not taken",
    "This is the *square* of what was asked for. Take its square root.",
    credit=0.5,
)
SIZES_ADDED = Mistake(
    "absolute values added",
    "This adds up the absolute values of the vector's entries. A length is the square root of the "
    "sum of their squares.",
)
SUMS_MULTIPLIED = Mistake(
    "product of sums",
    "A dot product multiplies matching entries first and adds afterwards, and this does it the "
    "other way round. For $(1, 2)$ with itself, $1^2 + 2^2 = 5$ but $(1 + 2)^2 = 9$.",
)
THROUGH_ORIGIN = Mistake(
    "no column of ones",
    "This is the best line through the origin. To get an intercept, $X$ needs a column of ones.",
)
ROLES_SWAPPED = Mistake(
    "x and y swapped",
    r"This line predicts $x$ from $y$. The feature goes into $X$, and the target is $\vec{y}$.",
)
RATIO_INVERTED = Mistake(
    "ratio inverted",
    r"The slope is $r \sigma_y / \sigma_x$, not $r \sigma_x / \sigma_y$: its unit is that of "
    "$y$ per unit of $x$.",
)
INTERCEPT_SIGN = Mistake(
    "sign in the intercept",
    r"The slope is right. The line passes through $(\bar{x}, \bar{y})$, so the intercept is "
    r"$\bar{y} - w_1^* \bar{x}$, with a minus sign.",
    credit=0.5,
)
MIXED_DEVIATIONS = Mistake(
    "two kinds of standard deviation",
    r"The slope is slightly off, because $\sigma_y$ divides by $n - 1$ (as pandas does) and "
    r"$\sigma_x$ by $n$ (as numpy does). Use the same kind for both.",
    credit=0.5,
)
WEIGHTS_SWAPPED = Mistake(
    "intercept and slope swapped",
    "This multiplies the *intercept* by $x$. The prediction is $w_0^* + w_1^* x$.",
)
ONES_LAST = Mistake(
    "ones last",
    "The columns are in the wrong order. The ones come first, to meet the intercept $w_0$.",
    credit=0.5,
)
TRANSPOSED = Mistake(
    "transposed",
    "This has one *column* per observation. The design matrix has one *row* for each, so that "
    r"$X \vec{w}$ has one prediction per observation.",
    credit=0.5,
)
SIGN_FLIPPED = Mistake(
    "sign flipped",
    r"This is $X \vec{w} - \vec{y}$. An error is the observed value minus the predicted one.",
    credit=0.5,
)
PREDICTIONS = Mistake(
    "predictions, not errors",
    r"This is the prediction vector $X \vec{w}$. Subtract it from $\vec{y}$.",
)
UNSIGNED = Mistake(
    "signs dropped",
    "The errors keep their signs: negative where the prediction is too high.",
)
ONE_FEATURE = Mistake(
    "only one feature",
    "This is right when $X$ has two columns, but it ignores any others. "
    "A matrix product handles any number of them.",
    credit=0.5,
)
NO_INVERSE = Mistake(
    "right-hand side only",
    r"This is $X^T \vec{y}$, one side of the equations. It remains to solve for $\vec{w}$.",
)
ENTRYWISE_INVERSE = Mistake(
    "inverted entry by entry",
    "In numpy, `M ** -1` and `1 / M` invert each entry, which is not the matrix inverse. "
    "Use `np.linalg.solve`.",
)

# What each mistake in a mean squared error makes of a design matrix, observations and weights.
MSE_MISTAKES: dict[Mistake, Callable[[Array, Array, Array], Any]] = {
    SUM_NOT_MEAN: lambda X, y, w: np.sum((y - X @ w) ** 2),
    ROOT_TAKEN: lambda X, y, w: np.sqrt(np.mean((y - X @ w) ** 2)),
    NORM_NOT_SQUARED: lambda X, y, w: np.linalg.norm(y - X @ w) / len(y),
    ABSOLUTE_ERROR: lambda X, y, w: np.mean(np.abs(y - X @ w)),
    N_MINUS_ONE: lambda X, y, w: np.sum((y - X @ w) ** 2) / (len(y) - 1),
    BROADCAST_MSE: lambda X, y, w: np.mean((y - X @ w.reshape(-1, 1)) ** 2),
}
# With more rows, n − 1 is within the tolerance of n, and n² entries are too many to try.
FEW_ROWS = 100


def mse_mistakes(X: Array, y: Array) -> dict[Mistake, Callable[[Array], Any]]:
    """Those of `MSE_MISTAKES` on this data, each followed through from the part `w_star`."""
    left_out = () if len(y) <= FEW_ROWS else (N_MINUS_ONE, BROADCAST_MSE)

    def from_w_star(mistake: Mistake) -> Callable[[Array], Any]:
        return lambda w_star: MSE_MISTAKES[mistake](X, y, w_star)

    return {mistake: from_w_star(mistake) for mistake in MSE_MISTAKES if mistake not in left_out}


def line_mistakes(x: Array, y: Array, w: Array) -> dict[Mistake, Any]:
    """The intercept and slope that each mistake gives, where the best line's are `w`."""
    (w0, w1), n = w, len(x)

    def through_the_means(slope: float) -> list[float]:
        return [y.mean() - slope * x.mean(), slope]

    mistakes = {
        REVERSED: [w1, w0],
        THROUGH_ORIGIN: lambda: [0, x @ y / (x @ x)],
        ROLES_SWAPPED: lambda: np.polyfit(y, x, 1)[::-1],
        RATIO_INVERTED: lambda: through_the_means(w1 * x.var() / y.var()),
        INTERCEPT_SIGN: lambda: [y.mean() + w1 * x.mean(), w1],
    }
    if n <= FEW_ROWS:
        mistakes[MIXED_DEVIATIONS] = lambda: through_the_means(w1 * np.sqrt(n / (n - 1)))
    return mistakes
