"""A part whose answer is a formula, judged by its values."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ...answers.calls import Answer
from ...answers.forms import Array, Form, WrongFormError, read_text, usual_signs
from ...answers.values import Plain
from .. import accuracy
from ..arithmetic import FUNCTIONS, UndefinedError, evaluate
from ..givens import Givens
from ..marks import CORRECT, Mark, Mistake, Outcome
from ..part import AnswerSpec, Attempt, Earlier, Part, Sample
from ..scale import Key, settle
from ..typeset import show, verbatim

# A formula's value on each trial, or the reason why it has none.
Values = list[Array] | str


def read_formula(value: Plain, names: Sequence[str], functions: Sequence[str]) -> ast.expr:
    """A tree of numbers, `names`, arithmetic, indices, `.T`, `.shape` and calls of `functions`."""
    typed = usual_signs(re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", read_text(value)))
    typed, longest, deepest = " ".join(typed.split()).strip("'\" "), 300, 40
    signs = ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow, ast.Mod
    if len(typed) > longest:
        raise WrongFormError(f"is longer than {longest} characters")
    if "^" in typed:
        raise WrongFormError("uses ^; write ** for a power, .T to transpose and inv() to invert")
    if "%" in typed:
        raise WrongFormError("cannot contain %")
    source = re.sub(r"(?<![\w.])(np\.|numpy\.)?(linalg\.)?", "", typed)
    if not source.isascii():
        raised = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
        source = re.sub(rf"(?<=[ᵀ⊤{raised}]) ?(?![ᵀ{raised}])(?=[\w(])", "·", source)
        source = re.sub(
            f"[{raised}]+", lambda n: f" .raised({unicodedata.normalize('NFKC', n[0])})", source
        )
        source = re.sub(r"\.?[ᵀ⊤]", " .T", usual_signs(source))
        source = re.sub(r"√([\w.]+)", r"sqrt(\1)", source).replace("√", "sqrt")
        source = re.sub("[·×]", "%", source)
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
        depth += 1
        if depth > deepest:
            raise WrongFormError("is too deeply nested")
        match node:
            case ast.Constant(int() | float()):
                return node
            case ast.Name(name):
                return ast.Name(known(name, names))
            case ast.UnaryOp(ast.UAdd() | ast.USub() as sign, operand):
                return ast.UnaryOp(sign, read(operand, depth))
            case ast.BinOp(left, sign, right) if isinstance(sign, signs):
                return ast.BinOp(read(left, depth), sign, read(right, depth))
            case ast.Attribute(owner, "T" | "shape" as name):
                return ast.Attribute(read(owner, depth), name)
            case ast.Call(ast.Attribute(owner, "raised"), [exponent], []):
                return ast.BinOp(read(owner, depth), ast.BitXor(), read(exponent, depth))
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


def _values(
    tree: ast.expr, trials: Sequence[Mapping[str, Array]], in_print: bool = False
) -> Values:
    try:
        return [evaluate(tree, variables, in_print) for variables in trials]
    except UndefinedError as error:
        return str(error)


def _agree(given: Values, keys: list[Key] | str) -> bool:
    if isinstance(given, str) or isinstance(keys, str):
        return isinstance(given, str) and isinstance(keys, str) and given == keys
    pairs = zip(given, keys, strict=True)
    return all(key.accepts(value, accuracy.TOLERANCE) for value, key in pairs)


@dataclass(frozen=True, eq=False)
class Expression(Part):
    """A formula such as "inv(X.T @ X) @ X.T @ y", as `answer`, `solutions` and mistakes all are.

    Each of the `trials` maps the same names to arrays or numbers, and formulas that agree on all of
    them are equal. So give them no special structure beyond what the question assumes. A mistake
    may be undefined, as "inv(X) @ y" is, and then names the answers that fail in the same way.
    """

    answer: str
    trials: Sequence[Mapping[str, Any]]
    _: KW_ONLY
    mistakes: Mapping[Mistake, str] = field(default_factory=dict)
    solutions: Sequence[str] = ()
    absolute_tolerance: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        accuracy.check_tolerance(accuracy.TOLERANCE, self.absolute_tolerance)
        if not self.trials or any(set(trial) != set(self.trials[0]) for trial in self.trials):
            raise ValueError(f'"{self.name}" needs trials that all have the same names')

    @cached_property
    def _variables(self) -> list[dict[str, Array]]:
        return [{n: np.asarray(v, dtype=float) for n, v in t.items()} for t in self.trials]

    @cached_property
    def _as_columns(self) -> list[dict[str, Array]]:
        return [
            {n: v[:, None] if v.ndim == 1 else v for n, v in t.items()} for t in self._variables
        ]

    def _tree(self, formula: Plain) -> ast.expr:
        return read_formula(formula, list(self.trials[0]), list(FUNCTIONS))

    def _declared(self, formula: str) -> Values:
        try:
            return _values(self._tree(formula), self._variables)
        except WrongFormError as error:
            raise ValueError(f'on "{self.name}", the formula "{formula}" {error}') from None

    @cached_property
    def keys(self) -> list[Array]:
        values = self._declared(self.answer)
        if isinstance(values, str):
            raise ValueError(f'the answer to "{self.name}" is undefined. {values}')
        return values

    @cached_property
    def _settled(self) -> list[Key]:
        def work(**variables: Array) -> Array:
            return evaluate(tree, {name: np.asarray(v) for name, v in variables.items()})

        tree = self._tree(self.answer)
        return [
            settle(key, self.absolute_tolerance, Givens(work, variables), np.asarray)
            for key, variables in zip(self.keys, self._variables, strict=True)
        ]

    @cached_property
    def mistaken(self) -> dict[Mistake, Values]:
        return {mistake: self._declared(formula) for mistake, formula in self.mistakes.items()}

    @cached_property
    def _mistaken_keys(self) -> dict[Mistake, list[Key] | str]:
        return {
            mistake: values
            if isinstance(values, str)
            else list(map(Key.beside, self._settled, values))
            for mistake, values in self.mistaken.items()
        }

    @property
    def form(self) -> Form:
        return {"reader": read_formula, "names": list(self.trials[0]), "functions": list(FUNCTIONS)}

    @property
    def argument_names(self) -> Sequence[str]:
        return list(self.trials[0])

    @property
    def answer_spec(self) -> AnswerSpec:
        vectors = [name for name, value in self._variables[0].items() if value.ndim == 1]
        return AnswerSpec(variables=self.argument_names, vectors=vectors)

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in self.mistakes}

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        tree = self._tree(answer.value)
        readings = []
        styles = [False] if answer.value.isascii() else [False, True]
        for in_print, trials in product(styles, (self._variables, self._as_columns)):
            readings.append(_values(tree, trials, in_print))
            if _agree(readings[-1], self._settled):
                return CORRECT
        is_undefined = all(isinstance(reading, str) for reading in readings)
        detail = str(readings[0]) if is_undefined else ""
        for given in readings:
            for mistake, values in self._mistaken_keys.items():
                if _agree(given, values):
                    return Mark.of(mistake, detail)
        return Mark(Outcome.WRONG, detail=detail)

    def samples(self) -> Iterator[Sample]:
        for key in self._settled:
            key.require_clear(self.name)
        for formula in (self.answer, *self.solutions):
            self._declared(formula)
            yield Sample(f'the formula "{formula}"', Answer(formula), right=True)
        for mistake in self.mistaken:
            yield Sample(mistake.name, Answer(self.mistakes[mistake]), mistake=mistake)

    def attempts(self) -> Iterator[Attempt]:
        def cell(formula: str) -> str:
            return f'{self.name} = "{" ".join(formula.split())}"'

        for formula in (self.answer, *self.solutions):
            yield Attempt(cell(formula))
        for mistake, formula in self.mistakes.items():
            yield Attempt(cell(formula), mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        typed = answer.value
        given = verbatim(typed[:1000]) if isinstance(typed, str) else show(typed)
        return {"You gave": given, "Expected": verbatim(self.answer)}
