"""Keys about one feature, by refitting data that match what the student is told."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression, QuantileRegressor

from gramian_exercises.simple import changes, fitting, pictures, proofs, quality, recipe, summaries
from gramian_exercises.simple.plotting import data_and_line
from posing import variants


def fit(x, y):
    """Intercept, slope and mean squared error."""
    w1, w0 = np.polyfit(x, y, 1)
    return w0, w1, np.mean((y - w0 - w1 * x) ** 2)


def data_with(n, mean_x, sd_x, w0, w1, mse):
    x, e = np.linalg.qr(np.vander(np.arange(n), 3, increasing=True))[0].T[1:] * n**0.5
    return mean_x + sd_x * x, w0 + w1 * (mean_x + sd_x * x) + mse**0.5 * e


def correlated(n, mean_x, mean_y, sd_x, sd_y, r):
    x, y = data_with(n, 0, 1, 0, r, 1 - r * r)
    return mean_x + sd_x * x, mean_y + sd_y * y


def right(variant, **answers):
    return {mark.outcome.value for mark in variant.marks(**answers).values()} == {"correct"}


def chosen(part):
    return part.options[part.key].text


def stated_line(variant):
    written = re.search(r"h\(x\) = (.*?)\$", variant.section.story)[1]
    h = eval("lambda x: " + re.sub(r"(\d) x", r"\1*x", written))
    return pytest.approx((h(0), h(1) - h(0)), abs=1e-9)


def test_the_best_constants_are_those_of_a_search():
    grid = np.arange(0, 60, 0.5)
    for v in variants(recipe.constant_model, 15):
        errors = v.givens["y"] - grid[:, None]
        squared, absolute = (errors**2).mean(axis=1), abs(errors).mean(axis=1)
        assert right(v, best_constant=grid[squared.argmin()], constant_mse=squared.min())
        assert right(v, absolute_constant=grid[absolute.argmin()])


def test_the_recipe_uses_the_model_and_the_loss_that_were_chosen():
    for v in variants(recipe.modelling_recipe, 20):
        g, story, objective = v.givens, v.section.story, chosen(v["recipe_objective"])
        loss = np.square if "squared loss" in story else abs
        losses = [loss(y - g["w"] @ [1, x]) for x, y in zip(g["x"], g["y"], strict=True)]
        assert right(v, recipe_risk=np.mean(losses))
        assert ("^2" in objective) == (loss is np.square)
        assert ("x_i" in objective) == ("constant" not in story)
        assert ("w_0" in objective) == ("regression" in story)


def test_lines_through_points():
    for v in variants(fitting.line_by_hand, 20):
        *w, mse = fit(v.givens["x"], v.givens["y"])
        assert right(v, hand_line=np.round(w), hand_mse=mse)
    for v in variants(proofs.slope_formulas, 10):
        assert right(v, slope_from_sums=fit(v.givens["x"], v.givens["y"])[1])


def test_one_parameter_models():
    for v in variants(fitting.one_parameter_model, 25):
        x, y, offset = (v.givens[name] for name in ("x", "y", "offset"))
        written = re.search(r"\\cdot (.*?)\$", v.section.story)[1]
        z = {"x": x, "x^2": x * x, "|x|": abs(x), "2^x": 2.0**x}[written]
        [w] = LinearRegression(fit_intercept=False).fit(z[:, None], y - offset).coef_
        assert right(v, one_parameter_value=w)
        sums = re.findall(r"sum_i (.*?)}(?={\\|\$)", chosen(v["one_parameter_formula"]))
        for old, new in [
            ("|x_i|", "abs(x)"),
            ("{x_i}", "x"),
            ("_i", ""),
            ("^", "**"),
            (" (", "*("),
        ]:
            sums = [text.replace(old, new) for text in sums]
        top, bottom = (eval(text, {"x": x * 1.0, "y": y}).sum() for text in sums)
        assert top / bottom == pytest.approx(w)


def test_summary_statistics_are_those_of_real_data():
    for v in variants(summaries.statistics_from_line, 15):
        mean_y, sd_x, sd_y = map(float, re.findall(r"= (-?[\d.]+)\$", v.section.story))
        x, y = correlated(9, v["recovered_mean"].key, mean_y, sd_x, sd_y, v["recovered_r"].key)
        assert fit(x, y)[:2] == stated_line(v)
        slope, r = map(float, re.findall(r"\$(-?[\d.]+)\$", v["recovered_ratio"].prompt))
        assert fit(*correlated(9, 0, 0, 1, v["recovered_ratio"].key, r))[1] == pytest.approx(slope)
    for v in variants(summaries.prediction_from_totals, 15):
        g = v.givens
        w0, w1, _ = fit(*correlated(g["n"], g["mean_x"], g["mean_y"], 3, 8, g["r"]))
        x, y = map(int, re.findall(r"\d+", v["totals_loss"].prompt))
        assert right(v, totals_prediction=w0 + w1 * x, totals_loss=(y - w0 - w1 * x) ** 2)
    for v in variants(summaries.reverse_regression, 15):
        g = v.givens
        x, y = correlated(9, g["mean_x"], g["mean_y"], 1, g["ratio"], g["r"])
        assert fit(x, y)[:2] == stated_line(v)
        assert right(v, reverse_line=fit(y, x)[:2])


def test_a_change_of_units_agrees_with_refitting():
    for v in variants(changes.change_of_units, 15):
        g = v.givens
        x, y = data_with(9, 4, 2, g["w0"], g["w1"], g["mse"])
        *w, mse = fit(g["a"] * x + g["b"], g["c"] * y + g["d"])
        assert right(v, rescaled_line=w, rescaled_mse=mse)


def test_edits_agree_with_refitting_data_that_hold_the_named_points():
    for v in variants(changes.editing_points, 40):
        n, mean_x, spread, w0, w1, mse, xs, ys, _ = v.givens.values()
        _, ramp, bend = np.linalg.qr(np.vander(np.arange(n - 2), 3, increasing=True))[0].T
        dx = np.full(n - 2, -(xs - mean_x).sum() / (n - 2))
        dx = np.r_[xs - mean_x, dx + ramp * np.sqrt(spread - sum((xs - mean_x) ** 2) - dx @ dx)]
        X, named = np.c_[np.ones(n), dx], ys - w0 - w1 * xs
        e = np.r_[named, np.linalg.lstsq(X[2:].T, -X[:2].T @ named, rcond=None)[0]]
        e[2:] += bend * np.sqrt(n * mse - e @ e)
        x = mean_x + dx
        y = w0 + w1 * x + e
        assert (*fit(x, y), x.var() * n) == pytest.approx((w0, w1, mse, spread))
        added = [
            fit(*np.c_[[x, y], list(map(int, re.findall(r"-?\d+", v[name].prompt)))])
            for name in ("rise_after_adding", "mse_after_adding")
        ]
        assert right(v, slope_after_swap=fit(x, np.r_[y[1], y[0], y[2:]])[1])
        assert right(v, rise_after_adding=added[0][0] - w0, mse_after_adding=added[1][2])


def test_claims_about_the_best_error_on_data_of_every_correlation():
    data = {r: correlated(9, 3, 5, 2, 4, r) for r in (-1, -0.9, 0, 0.1, 0.6, 1)}
    R = {r: round(fit(x, y)[2], 9) for r, (x, y) in data.items()}

    def after(c):
        return {r: round(fit(x, c * y)[2], 9) for r, (x, y) in data.items()}

    def falls_with(size):
        return all(R[a] < R[b] for a in R for b in R if size(a) > size(b))

    exact = [r for r, (x, y) in data.items() if np.allclose(np.polyval(np.polyfit(x, y, 1), x), y)]
    balanced = [
        r for r, (x, y) in data.items() if abs(sum(np.polyval(np.polyfit(x, y, 1), x) - y)) < 1e-9
    ]
    zero = [r for r in R if R[r] == 0]
    found = {
        "constant": (max(R.values()) <= 16, min(R.values()) >= 16),
        "perfect": (all(r * r == 1 for r in zero), all(r == 1 for r in zero)),
        "uncorrelated": (R[0] == 16, R[0] == 16 / 9),
        "sign": (after(-1) == R, after(2) == R),
        "errors": (zero == exact, balanced == exact),
        "strength": (falls_with(np.square), falls_with(float)),
    }
    assert found == dict.fromkeys(quality.FACTS, (True, False))
    for v in variants(quality.best_line_error, 5):
        errors = [fit(*correlated(9, 0, 0, v.givens["sd_x"], v.givens["sd_y"], r))[2] for r in R]
        assert right(v, largest_best_mse=max(errors))


def test_the_chosen_correlation_is_that_of_the_cloud():
    for v in variants(pictures.correlation_from_plot, 15):
        r = np.corrcoef(v.givens["x"], v.givens["y"])[0, 1]
        assert float(chosen(v["plotted_r"]).strip("$")) == pytest.approx(r, abs=0.005)


def test_the_chosen_panel_draws_the_fit_that_was_asked_for():
    for v in variants(pictures.model_from_plot, 10):
        x, y, prompt = v.givens["x"], v.givens["y"], v["plotted_fit"].prompt
        pictures.model_from_plot.pose(**v.givens).pictures[0].draw(figure := Figure())
        [axes] = [a for a in figure.axes if f"{a.get_title()}." == chosen(v["plotted_fit"])]
        drawn = np.interp(x, *axes.lines[1].get_data())
        X = x[:, None] * ("w_1" in prompt)
        model, power = (
            (LinearRegression(), 2) if "squared" in prompt else (QuantileRegressor(alpha=0), 1)
        )
        best = model.fit(X, y).predict(X)
        assert sum(abs(y - drawn) ** power) == pytest.approx(sum(abs(y - best) ** power))


def test_a_figure_of_sklearns_line_is_right():
    for v in variants(data_and_line, 5):
        x, y = v.data["plot_x"], v.data["plot_y"]
        model, axes = LinearRegression().fit(x.to_frame(), y), Figure().subplots()
        axes.scatter(x, y)
        axes.plot(x, model.predict(x.to_frame()))
        assert right(v, plot_weights=[model.intercept_, *model.coef_], line_figure=axes.figure)
