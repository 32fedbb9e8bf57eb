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
