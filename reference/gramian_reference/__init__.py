"""Regression with linear algebra: the mathematics behind every key."""

from .arrays import Array
from .descent import descent_step, gradient_descent, mse_gradient
from .features import equivalent_weights, hinge, one_hot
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
from .shapes import Shape, product_shape, sum_shape
from .subspaces import SubspaceDimensions, gram_schmidt, subspace_dimensions
from .vectors import dot, norm

__all__ = [
    "Array",
    "DependentColumnsError",
    "Shape",
    "SubspaceDimensions",
    "correlation",
    "descent_step",
    "design_matrix",
    "dot",
    "equivalent_weights",
    "error_vector",
    "gradient_descent",
    "gram_schmidt",
    "hinge",
    "mean_squared_error",
    "minimum_norm_solution",
    "mse_gradient",
    "norm",
    "normal_equations",
    "one_hot",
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
    "subspace_dimensions",
    "sum_shape",
]
