"""Reading an answer, which is separate from judging it."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .calls import Answer
from .values import FIGURE, FUNCTION, Plain, describe, is_blank

Array = NDArray[np.float64]
# A part's public description: "reader" names a function in READERS, and the rest are its options.
Form = Mapping[str, Any]
# Rows and columns, or None for something undefined.
Shape = tuple[int, int] | None

NEGLIGIBLE = 1e-6
MAX_FORMULA_LENGTH = 300
MAX_FORMULA_DEPTH = 40
_SIGNS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow)


class WrongFormError(Exception):
    """Its message completes a sentence that begins with the answer's name."""


def shape_in_words(shape: Sequence[int]) -> str:
    if len(shape) == 1:
        return f"a vector with {shape[0]} entries"
    if len(shape) == 2:
        return f"a {shape[0]} × {shape[1]} matrix"
    return f"an array of shape {tuple(shape)}" if shape else "a single number"


def _numbers(value: Plain) -> Plain:
    """Nested lists of numbers, with [x] read as x: `[model.intercept_, model.coef_]` is meant."""
    if isinstance(value, list):
        entries = [entry if type(entry) is float else _numbers(entry) for entry in value]
        return entries[0] if len(entries) == 1 else entries
    if not isinstance(value, float | bool):
        raise ValueError
    return value


def as_array(value: Plain) -> Array | None:
    """The numbers in a value, without dimensions of size one; None if it holds anything else."""
    try:
        return None if isinstance(value, bool) else np.array(_numbers(value), dtype=float)
    except ValueError:
        return None


def squeezed(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(n for n in shape if n != 1)


def is_close(given: Array | None, key: Array, tolerance: float) -> bool:
    """Each entry is within `tolerance` of the key's, as a fraction of it. NaN never is."""
    if given is None or squeezed(given.shape) != squeezed(key.shape):
        return False
    # The last factor keeps a value exactly at the stated limit from failing on a rounding error.
    allowed = np.maximum(tolerance * np.abs(key), NEGLIGIBLE) * (1 + 1e-9)
    return bool((np.abs(given.reshape(key.shape) - key) <= allowed).all())


def read_array(value: Plain, shape: Sequence[int]) -> Array:
    array, wanted = as_array(value), shape_in_words(shape)
    if array is None and isinstance(value, list):
        raise WrongFormError(f"should be {wanted}, but its entries are uneven or not all numbers")
    if array is None:
        raise WrongFormError(f"should be {wanted}, but it is {describe(value)}")
    if array.shape != squeezed(shape):
        raise WrongFormError(f"should be {wanted}, but it is {shape_in_words(array.shape)}")
    if not np.isfinite(array).all():
        raise WrongFormError("holds NaN or infinity")
    return array.reshape(shape)


def read_letter(value: Plain, letters: str) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    typed = isinstance(value, str) and re.fullmatch(r"[(\[]?([A-Z])[)\].:]*", value.strip().upper())
    if not typed or typed[1] not in letters:
        raise WrongFormError(f'should be one letter in quotes, from "A" to "{letters[-1]}"')
    return typed[1]


def _words(value: Plain) -> list[str]:
    """A text or a flat list, in capitals and cut at its punctuation. Anything else becomes "?"."""
    entries = value if isinstance(value, list) else [value]
    typed = " ".join("?" if isinstance(e, list | dict) else str(e) for e in entries)
    return re.findall(r"[^\s,;&()\[\]{}'\"]+", typed.upper())


def read_letters(value: Plain, letters: str) -> set[str]:
    typed = "".join(word.strip(".") for word in _words(value) if word != "AND")
    if typed == "NONE":
        return set()
    if not set(typed) <= set(letters):
        raise WrongFormError(f'should be letters in quotes, from "A" to "{letters[-1]}"')
    return set(typed)


def read_truths(value: Plain, count: int) -> list[bool]:
    short = {"TRUE": "T", "FALSE": "F", "1.0": "T", "0.0": "F"}
    typed = "".join(short.get(word.rstrip("."), word) for word in _words(value))
    if len(typed) != count or not set(typed) <= set("TF"):
        each = f"a list of {count} entries, each " if count > 1 else ""
        raise WrongFormError(f"should be {each}True or False")
    return [letter == "T" for letter in typed]


def read_shape(value: Plain) -> Shape:
    typed = " ".join(_words(value))
    if typed.rstrip(".") in ("UNDEFINED", "NOT DEFINED", "NONE"):
        return None
    size = r"([1-9][0-9]{0,14})(?:\.0)?"
    if not (pair := re.fullmatch(f"{size}(?: | ?(?:X|×|BY) ?){size}", typed)):
        raise WrongFormError('should be (rows, columns), both whole and positive, or "undefined"')
    return int(pair[1]), int(pair[2])


def read_text(value: Plain) -> str:
    if not isinstance(value, str):
        raise WrongFormError(f"should be text in quotes, but it is {describe(value)}")
    if not value.strip():
        raise WrongFormError("is not answered yet")
    return value


def read_formula(value: Plain, names: Sequence[str], functions: Sequence[str]) -> ast.expr:
    """A tree of numbers, `names`, arithmetic, indices, `.T`, `.shape` and calls of `functions`."""
    typed = " ".join(read_text(value).split())
    if len(typed) > MAX_FORMULA_LENGTH:
        raise WrongFormError(f"is longer than {MAX_FORMULA_LENGTH} characters")
    if "^" in typed:
        raise WrongFormError("uses ^; write ** for a power, .T to transpose and inv() to invert")
    source = re.sub(r"(?<![\w.])(np\.|numpy\.)?(linalg\.)?", "", typed)
    try:
        tree = ast.parse(source, mode="eval")
    except SyntaxError as error:
        raise WrongFormError(f"cannot be read as one formula: {error.msg}") from None
    except (ValueError, MemoryError, RecursionError):
        raise WrongFormError("cannot be read as one formula") from None

    def known(name: str, among: Sequence[str]) -> str:
        if name not in among:
            raise WrongFormError(f"uses {name}, which is not one of {', '.join(among)}")
        return name

    def read(node: ast.expr, depth: int) -> ast.expr:
        if (depth := depth + 1) > MAX_FORMULA_DEPTH:
            raise WrongFormError("is too deeply nested")
        match node:
            case ast.Constant(int() | float()):
                return node
            case ast.Name(name):
                return ast.Name(known(name, names))
            case ast.UnaryOp(ast.UAdd() | ast.USub() as sign, operand):
                return ast.UnaryOp(sign, read(operand, depth))
            case ast.BinOp(left, sign, right) if isinstance(sign, _SIGNS):
                return ast.BinOp(read(left, depth), sign, read(right, depth))
            case ast.Attribute(owner, "T" | "shape" as name):
                return ast.Attribute(read(owner, depth), name)
            case ast.Subscript(owner, index):
                return ast.Subscript(read(owner, depth), read(index, depth))
            case ast.Call(
                ast.Name(name) | ast.Attribute(_, name), arguments, [ast.keyword("axis", axis)]
            ) if name in ("sum", "mean", "std", "var"):
                return read(ast.Call(node.func, [*arguments, axis], []), depth)
            case ast.Call(ast.Attribute(owner, name), arguments, []) if name != "T":
                return read(ast.Call(ast.Name(name), [owner, *arguments], []), depth)
            case ast.Call(ast.Name(name), arguments, []) if name in functions or name not in names:
                called = ast.Name(known(name, functions))
                return ast.Call(called, [read(argument, depth) for argument in arguments], [])
            case ast.Call(_, _, []):
                raise WrongFormError("lacks a * or an @ before a bracket")
        raise WrongFormError(f"cannot contain {ast.get_source_segment(source, node)}")

    return read(tree.body, 0)


def read_figure(value: Plain, needs_line: bool) -> tuple[Array, list[Array]]:
    """All the markers, and each unbroken line, as rows of x and y."""
    # `plt.plot` and `plt.subplots` return several handles to one figure.
    if isinstance(value, list) and value and all(entry == value[0] for entry in value):
        value = value[0] if describe(value[0]) == FIGURE else value
    try:
        _, *groups = value if describe(value) == FIGURE else []
        dots, strokes = ([np.array(p, dtype=float).reshape(-1, 2) for p in g] for g in groups)
    except (TypeError, ValueError):
        raise WrongFormError(
            f"should be a figure of numbers, but it is {describe(value)}"
        ) from None
    markers = np.concatenate([np.empty((0, 2)), *dots])
    if not len(markers := markers[np.isfinite(markers).all(axis=1)]):
        raise WrongFormError("shows no markers; take the scatter's figure before `plt.show()`")
    lines = []
    for points in strokes:
        gaps = np.flatnonzero(~np.isfinite(points).all(axis=1)).tolist()
        lines += [points[a + 1 : b] for a, b in pairwise([-1, *gaps, len(points)]) if b - a > 2]
    if needs_line and not lines:
        raise WrongFormError("shows no line")
    return markers, lines


def read_function(answer: Answer, example: str, expected: Plain, tolerance: float) -> None:
    if answer.value != FUNCTION or not answer.calls:
        raise WrongFormError(f"should be a function, but it is {describe(answer.value)}")
    tried, key, where = answer.calls[0], np.array(expected), f"on the example ({example})"
    if tried.fault:
        raise WrongFormError(f"failed {where}. {tried.fault.message}")
    if tried.value is None:
        done = "printed its result" if tried.printed else "returned nothing"
        raise WrongFormError(f"{done} {where}; it needs a `return`")
    try:
        result = read_array(tried.value, key.shape)
    except WrongFormError as error:
        raise WrongFormError(f"returned a result {where} that {error}") from None
    if not is_close(result, key, tolerance):
        raise WrongFormError(f"returned {result.tolist()} {where}, not {key.round(6).tolist()}")
    if tried.changed_input:
        raise WrongFormError(f"changed its arguments {where}")


READERS: dict[str, Callable[..., object]] = {
    "array": lambda answer, shape: read_array(answer.value, shape),
    "letter": lambda answer, letters: read_letter(answer.value, letters),
    "letters": lambda answer, letters: read_letters(answer.value, letters),
    "truths": lambda answer, count: read_truths(answer.value, count),
    "shape": lambda answer: read_shape(answer.value),
    "text": lambda answer: read_text(answer.value),
    "formula": lambda answer, names, functions: read_formula(answer.value, names, functions),
    "figure": lambda answer, needs_line: read_figure(answer.value, needs_line),
    "function": read_function,
}


def complaint(name: str, answer: Answer, form: Form) -> str | None:
    """What the public check has to say against an answer, if anything."""
    if is_blank(answer.value):
        return f"{name} is not answered yet."
    options = dict(form)
    try:
        READERS[options.pop("reader")](answer, **options)
    except WrongFormError as error:
        return f"{name} {error}."
    return None
