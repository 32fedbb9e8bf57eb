"""Mistakes that more than one exercise can meet."""

from gramian import Mistake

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
