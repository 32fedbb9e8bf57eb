"""Regression with linear algebra: the mathematics behind every key."""

from .arrays import Array
from .formulas import correlation, optimal_constant, optimal_intercept, optimal_slope
from .least_squares import (
    DependentColumnsError,
    minimum_norm_solution,
    normal_equations,
    projection,
    projection_matrix,
    rank,
    solve_normal_equations,
)
from .model import (
    design_matrix,
    error_vector,
    mean_squared_error,
    polynomial_design_matrix,
    predict,
    prediction_vector,
)
from .shapes import Shape, inverse_shape, product_shape, sum_shape, transpose_shape
from .vectors import dot, norm

__all__ = [
    "Array",
    "DependentColumnsError",
    "Shape",
    "correlation",
    "design_matrix",
    "dot",
    "error_vector",
    "inverse_shape",
    "mean_squared_error",
    "minimum_norm_solution",
    "norm",
    "normal_equations",
    "optimal_constant",
    "optimal_intercept",
    "optimal_slope",
    "polynomial_design_matrix",
    "predict",
    "prediction_vector",
    "product_shape",
    "projection",
    "projection_matrix",
    "rank",
    "solve_normal_equations",
    "sum_shape",
    "transpose_shape",
]
