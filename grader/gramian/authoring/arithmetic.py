"""Working out a student's formula, node by node. Its text is never run as Python."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..answers.forms import Array, shape_in_words

# No operation makes more than a square of its operands' sides, so this bounds time and memory.
MAX_SIDE = 200
MAX_EXPONENT = 100


class UndefinedError(Exception):
    """A formula has no value on these inputs. The message is a sentence for its author."""


def _whole(value: Array, limit: int = MAX_SIDE) -> int:
    if value.ndim or not abs(value) <= limit or value != int(value):
        raise ValueError
    return int(value)


def _power(base: Array, exponent: Array) -> Array:
    if not (np.abs(exponent) <= MAX_EXPONENT).all():
        raise ValueError
    return base**exponent


def _product(left: Array, right: Array) -> Array:
    """Among columns, `u.T @ v` is a 1 × 1 matrix, which a textbook takes as a number."""
    has_number = left.ndim == right.ndim == 2 and 1 in (left.size, right.size)
    return left * right if has_number else left @ right


def _times(left: Array, right: Array) -> Array:
    return _product(left, right) if left.ndim and right.ndim else left * right


def _matrix_power(base: Array, exponent: Array) -> Array:
    if base.ndim < 2 or base.size == 1:
        return _power(base, exponent)
    return np.asarray(np.linalg.matrix_power(base, _whole(exponent, MAX_EXPONENT)))


def _outer(left: Array, right: Array) -> Array:
    if max(left.size, right.size) > MAX_SIDE:
        raise ValueError
    return np.outer(left, right)


def _along(reduce: Callable[..., Any]) -> Callable[..., Any]:
    return lambda a, axis=None: reduce(a, axis=None if axis is None else _whole(axis))


# Each is wrapped, because numpy takes a further argument as an array to overwrite.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda a: np.abs(a),
    "det": lambda a: np.linalg.det(a),
    "diag": lambda a: np.diag(a),
    "dot": lambda a, b: np.dot(a, b),
    "exp": lambda a: np.exp(a),
    "eye": lambda n: np.eye(_whole(n)),
    "identity": lambda n: np.eye(_whole(n)),
    "inv": lambda a: np.linalg.inv(a),
    "len": lambda a: len(a),
    "log": lambda a: np.log(a),
    "matmul": lambda a, b: a @ b,
    "matrix_power": lambda a, n: np.linalg.matrix_power(a, _whole(n, MAX_EXPONENT)),
    "mean": _along(np.mean),
    "norm": lambda a, order=None: np.linalg.norm(a, None if order is None else _whole(order)),
    "ones": lambda n: np.ones(_whole(n)),
    "outer": _outer,
    "pinv": lambda a: np.linalg.pinv(a),
    "solve": lambda a, b: np.linalg.solve(a, b),
    "sqrt": lambda a: np.sqrt(a),
    "square": lambda a: a * a,
    "std": _along(np.std),
    "sum": _along(np.sum),
    "trace": lambda a: np.trace(a),
    "transpose": lambda a: a.T,
    "var": _along(np.var),
    "zeros": lambda n: np.zeros(_whole(n)),
}
OPERATORS: dict[type[ast.AST], tuple[str, Callable[..., Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.MatMult: ("@", _product),
    ast.Pow: ("**", _power),
    ast.Mod: ("·", operator.mul),
    ast.BitXor: ("A superscript", _power),
    ast.UAdd: ("+", operator.pos),
    ast.USub: ("-", operator.neg),
}
# `read_formula` gives · and × as Mod, and a superscript as BitXor. They have a second reading.
AS_IN_PRINT = OPERATORS | {ast.Mod: ("·", _times), ast.BitXor: ("A superscript", _matrix_power)}
ATTRIBUTES: dict[str, Callable[..., Any]] = {"T": np.transpose, "shape": np.shape}


def _step(node: ast.expr, in_print: bool) -> tuple[str, Callable[..., Any], list[ast.expr]]:
    """What a node is called, what it does, and what it does that to."""
    match node:
        case ast.BinOp(left, sign, right):
            label, function = (AS_IN_PRINT if in_print else OPERATORS)[type(sign)]
            return label, function, [left, right]
        case ast.UnaryOp(sign, operand):
            return *OPERATORS[type(sign)], [operand]
        case ast.Attribute(owner, name):
            return f".{name}", ATTRIBUTES[name], [owner]
        case ast.Subscript(owner, index):
            return "An index", lambda a, i: a[_whole(i)], [owner, index]
        case ast.Call(ast.Name(name), arguments):
            return f"{name}()", FUNCTIONS[name], arguments
    raise AssertionError(f"read_formula let {ast.dump(node)} through")


def evaluate(node: ast.expr, variables: Mapping[str, Array], in_print: bool = False) -> Array:
    """The value of a tree from `read_formula`, as numpy would compute it.

    Read as `in_print`, a dot and a superscript are the product and the power of matrices.
    """
    if isinstance(node, ast.Name):
        return variables[node.id]
    if isinstance(node, ast.Constant):
        return np.asarray(node.value, dtype=float)
    label, function, children = _step(node, in_print)
    operands = [evaluate(child, variables, in_print) for child in children]
    try:
        with np.errstate(all="ignore"):
            result = np.asarray(function(*operands), dtype=float)
        fits = result.ndim <= 2 and all(0 < side <= MAX_SIDE for side in result.shape)
        if fits and np.isfinite(result).all():
            return result
    except (ArithmeticError, IndexError, TypeError, ValueError):
        pass
    given = " and ".join(shape_in_words(operand.shape) for operand in operands) or "nothing"
    raise UndefinedError(f"{label} has no value where it is applied to {given}.")
