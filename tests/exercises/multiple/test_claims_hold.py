"""Every claim that is posed, tried on data that fits its story."""

import numpy as np

from gramian_exercises.multiple import categories, meaning, redundant, rescaling
from judging import assert_keys_agree, errors, fit, least, rank, same
from posing import variants

ONES = np.ones(12)


def assert_hold(exercise, part, checks):
    rng = np.random.default_rng(0)
    assert_keys_agree(
        variants(exercise, 60), part, lambda v: [checks(rng, v.givens) for _ in range(3)]
    )


def data(rng):
    return np.c_[ONES, rng.normal(size=(12, 2))], rng.normal(size=12)


def redundancy(rng, givens):
    X, y = data(rng)
    new = X @ givens["recipe"]
    Z, e = np.c_[X, new], errors(X, y)
    # With rank 3, the optimal vectors form a line, which any two of them fix.
    line = [fit(Z, y) + t * np.linalg.svd(Z)[2][-1] for t in (0, 1)]
    solved = [same(Z.T @ Z @ w, Z.T @ y) for w in line]
    tied, agree = same(least(Z, y), least(X, y)), same(Z @ line[0], Z @ line[1])
    rise = least(np.delete(Z, 1, 1), y) - least(Z, y)
    lowest, fit_with_x = "least mean squared error", "The error vector of the fit with X"
    return {
        f"The {lowest} is the same with Z as with X": lambda: tied,
        f"The {lowest} is lower with Z than with X": lambda: least(Z, y) < least(X, y) - 1e-9,
        "Z and X have the same column space": lambda: rank(X) == rank(X, Z) == rank(Z),
        "Z has a larger column space than X": lambda: rank(Z) > rank(X),
        "Z has rank #": lambda r: rank(Z) == r,
        "Z^T Z is singular": lambda: rank(Z.T @ Z) < 4,
        "Z^T Z is invertible": lambda: rank(Z.T @ Z) == 4,
        "The normal equations for Z have infinitely many solutions": lambda: all(solved),
        "The normal equations for Z have no solution": lambda: not any(solved),
        "All optimal parameter vectors for Z make the same predictions": lambda: agree,
        "Two optimal parameter vectors for Z can make different predictions": lambda: not agree,
        "Some optimal parameter vector for Z has w3 = 0": lambda: same(
            Z.T @ Z @ [*fit(X, y), 0], Z.T @ y
        ),
        "Every optimal parameter vector for Z has w3 = 0": lambda: same([w[3] for w in line], 0),
        f"{fit_with_x} is orthogonal to the new column": lambda: same(e @ new, 0),
        f"{fit_with_x} is a multiple of the new column": lambda: rank(new, e) == 1,
        f"Deleting the column x1 from Z leaves the {lowest} as it is": lambda: same(rise, 0),
        f"Deleting the column x1 from Z raises the {lowest}": lambda: rise > 1e-9,
    }


def test_claims_about_a_redundant_feature():
    assert_hold(redundant.redundant_feature, "redundancy_truths", redundancy)


def uselessness(rng, givens):
    u, v, y = np.exp(rng.uniform(-3, 1.5, (3, 12)))
    X = np.c_[ONES, u, v]
    columns = {
        "# x1 + # x2": lambda a, b: a * u + b * v,
        "# x1 cdot # x2": lambda a, b: a * u * b * v,
        "x1 - # x2": lambda a: u - a * v,
        "|x1 - # x2|": lambda a: abs(u - a * v),
        "# (x2 - #)": lambda b, a: b * (v - a),
        "# (x2 - #)^2": lambda b, a: b * (v - a) ** 2,
        "#^#": lambda a, b: a**b * ONES,
        "#^x1": lambda a: a**u,
        "(x1 + #)^2 - (x1)^2": lambda a: (u + a) ** 2 - u**2,
        "(x1 + #)^2 + (x1)^2": lambda a: (u + a) ** 2 + u**2,
        "x1 + x2 over #": lambda b: (u + v) / b,
        "# over x1 + x2": lambda b: b / (u + v),
        "max(x1, x2) + min(x1, x2)": lambda: np.fmax(u, v) + np.fmin(u, v),
        "max(x1, x2) - min(x1, x2)": lambda: np.fmax(u, v) - np.fmin(u, v),
    }

    def useless(new):
        return same(least(np.c_[X, new / abs(new).max()], y), least(X, y))

    return {text: lambda *ns, make=make: useless(make(*ns)) for text, make in columns.items()}


def test_claims_that_a_feature_cannot_help():
    assert_hold(redundant.candidate_features, "useless_features", uselessness)


def encoding(rng, givens):
    """Every combination of the levels occurs, so only the encoding makes dependencies."""
    sizes = (5, 4, 2)
    levels = np.indices(sizes).reshape(3, -1)
    blocks = [np.eye(size)[level] for size, level in zip(sizes, levels, strict=True)]
    X, y = np.column_stack([np.ones(40), *blocks, rng.random((40, 2))]), rng.random(40)

    def lost(*columns):
        return rank(X) - rank(np.delete(X, columns, 1))

    def independent(*columns):
        return rank(kept := np.delete(X, columns, 1)) == kept.shape[1]

    def about(name, i, D):
        one = f"Dropping one {name} column"
        return {
            f"{one} leaves the column space unchanged": lambda: lost(i) == 0,
            f"{one} makes the column space smaller": lambda: lost(i) > 0,
            f"{one} makes X^T X invertible": lambda: independent(i),
            f"Dropping two {name} columns lowers the rank by #": lambda r: lost(i, i + 1) == r,
            f"Any two {name} columns are orthogonal": lambda: same(np.triu(D.T @ D, 1), 0),
            f"Each {name} column is orthogonal to the column of ones": lambda: same(X[:, 0] @ D, 0),
        }

    each, firsts = "Dropping one level of each category", (1, 6, 10)
    rise = least(np.delete(X, firsts, 1), y) - least(X, y)
    return {
        **about("store", 1, blocks[0]),
        **about("product line", 6, blocks[1]),
        f"{each} makes X^T X invertible": lambda: independent(*firsts),
        f"{each} leaves the least mean squared error unchanged": lambda: same(rise, 0),
        f"{each} can raise the least mean squared error": lambda: rise > 1e-9,
        "Dropping the column of ones leaves the rank unchanged": lambda: lost(0) == 0,
        "Dropping the column of ones makes the columns independent": lambda: independent(0),
    }


def test_claims_about_dropping_one_hot_columns():
    assert_hold(categories.one_hot_rank, "one_hot_truths", encoding)


def survival(rng, givens):
    X, noise = data(rng)
    line, u, v, slope = X[:, :2], X[:, 1], X[:, 2], givens["slope"]
    e = errors(line, noise)
    y = 3 + slope * u + e

    def w(second, target=y):
        assert same(fit(line, target)[1], slope)
        return fit(np.c_[line, second], target)

    def unrelated(to):
        return errors(np.c_[ONES, to], v)

    # The two examples of the worked solution.
    along = u + errors(line, v)
    low, high = w(along, (slope + 1) * along - u)[1], w(along, (slope + 1) * u - along)[1]
    step = w(v) @ [1, 6, 2] - w(v) @ [1, 5, 2]
    # Fits in which the premises "w2 = 0" and "w1 = slope" hold.
    idle, apart = w(unrelated(e)), w(unrelated(u))
    assert same(idle[2], 0) and same(apart[1], slope)
    raising = "Raising x1 by 1 with x2 held fixed"
    return {
        "If x1 and x2 have correlation 0, then w1 = #": lambda s: same(apart[1], s),
        "If y and x2 have correlation 0, then w1 = #": lambda s: same(w(unrelated(y))[1], s),
        "w1 can be negative": lambda: low < 0,
        "w1 must be positive": lambda: low > 0,
        "w1 can be greater than #": lambda s: high > s,
        "w1 must be at most #": lambda s: high <= s,
        "If w2 = 0, then w1 = #": lambda s: same(idle[1], s),
        "If w1 = #, then w2 = 0": lambda _: same(apart[2], 0),
        f"{raising} changes the new prediction by w1": lambda: same(step, w(v)[1]),
        f"{raising} must change the new prediction by #": lambda s: same(step, s),
        "If x2 is orthogonal to the errors of the line, then w2 = 0": lambda: same(
            w(errors(e[:, None], v))[2], 0
        ),
        "If x2 has correlation 0 with y, then w2 = 0": lambda: same(w(unrelated(y))[2], 0),
    }


def test_claims_about_the_slope_after_a_second_feature():
    assert_hold(meaning.adding_a_feature, "survival_truths", survival)


def rescalings(rng, givens):
    X, y = data(rng)
    w, R, unit = fit(X, y), least(X, y), np.eye(3)
    S = np.c_[ONES, (X - X.mean(axis=0))[:, 1:] / X[:, 1:].std(axis=0)]

    def times(j, c):
        return X * c ** unit[j]

    error = "the mean squared error"
    return {
        "Multiplying x# by # divides w# by #": lambda j, c, i, d: same(
            fit(times(j, c), y)[i], w[i] / d
        ),
        "Multiplying x# by # multiplies w# by #": lambda j, c, i, d: same(
            fit(times(j, c), y)[i], w[i] * d
        ),
        "Multiplying x# by # leaves w# unchanged": lambda j, c, i: same(
            fit(times(j, c), y)[i], w[i]
        ),
        f"Multiplying x# by # leaves {error} unchanged": lambda j, c: same(
            least(times(j, c), y), R
        ),
        f"Multiplying x# by # multiplies {error} by #": lambda j, c, d: same(
            least(times(j, c), y), R * d
        ),
        "Standardising both features leaves the predictions unchanged": lambda: same(
            S @ fit(S, y), X @ w
        ),
        "Standardising both features leaves the weights unchanged": lambda: same(fit(S, y), w),
        "Adding # to x# leaves w# unchanged": lambda c, j, i: same(
            fit(X + c * unit[j], y)[i], w[i]
        ),
        "Adding # to y adds # to w#": lambda c, d, i: same(fit(X, y + c)[i], w[i] + d),
        f"Adding # to y leaves {error} unchanged": lambda c: same(least(X, y + c), R),
        f"Adding # to y adds # to {error}": lambda c, d: same(least(X, y + c), R + d),
        f"Multiplying y by # multiplies {error} by #": lambda c, d: same(least(X, c * y), R * d),
        "Multiplying y and both features by # leaves w# unchanged": lambda c, i: same(
            fit(X * [1, c, c], c * y)[i], w[i]
        ),
    }


def test_claims_about_rescaling():
    assert_hold(rescaling.rescaling_claims, "rescaling_truths", rescalings)
