"""Turning a question's tests into probes, which hold neither expected values nor their working."""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..answers.probes import RECORD
from ..statements import statements
from .assertions import CLOSE, Probe, Reader, called, names_in
from .checks import Check

# Calls whose result is a verdict, so that a test which ends in one asserts it.
VERDICTS = {"bool", "all", "any", "isinstance", "callable", "hasattr", "equals", *CLOSE}
DEFINITIONS = ast.Assign, ast.AnnAssign, ast.FunctionDef


class WrittenTest(NamedTuple):
    """A test's code, and what it showed when its notebook was saved."""

    code: str
    is_hidden: bool = False
    result: str = ""
    prints: bool = False


class ConvertedTest(NamedTuple):
    probe: str
    checks: list[Check]
    # The test as plain assertions, or nothing if what it expects cannot be written as one.
    as_written: str


def _body(code: str) -> list[ast.stmt]:
    """The statements of a test. One that is a function, with its call, gives the function's."""
    body = ast.parse(code).body
    match body:
        case [ast.FunctionDef(name) as test, *rest] if len(rest) < 2:
            is_test = all(called(getattr(call, "value", call)) == name for call in rest)
            returns = any(isinstance(node, ast.Return) for node in ast.walk(test))
            if is_test and not returns:
                wants_all = any(argument.arg == "env" for argument in test.args.args)
                return [*ast.parse("env = globals()" if wants_all else "").body, *test.body]
    return body


def _as_assertion(last: ast.stmt, test: WrittenTest) -> ast.stmt | None:
    """What a test's last statement asserts, or None if that is a value which cannot be written."""
    if not isinstance(last, ast.Expr) or called(last.value).startswith("assert") or test.prints:
        return last
    value = last.value
    is_verdict = isinstance(value, ast.Compare | ast.BoolOp) or called(value) in VERDICTS
    if test.result in ("False", "np.False_"):
        return ast.Assert(ast.UnaryOp(ast.Not(), value))
    if test.result in ("True", "np.True_") or (is_verdict and not test.result):
        return ast.Assert(value)
    with suppress(ValueError, SyntaxError):
        expected = ast.parse(repr(ast.literal_eval(test.result)), mode="eval").body
        return ast.Assert(ast.Compare(value, [ast.Eq()], [expected]))
    return None


class _Converter(ast.NodeTransformer):
    """Replaces a question's assertions, test after test, and follows the tests' own names."""

    def __init__(
        self, own: Collection[str], earlier: Collection[str], variables: Collection[str]
    ) -> None:
        self.own, self.earlier, self.variables = set(own), set(earlier), {*variables, *own}
        self.constants: dict[str, Any] = {}
        self.checks: list[Check] = []
        self.is_hidden = False

    @property
    def reader(self) -> Reader:
        return Reader(self.own, self.earlier, self.variables, self.constants, self.is_hidden)

    def recording(self, probe: Probe) -> ast.stmt:
        self.checks.append(probe.check)
        arguments = [ast.Constant(len(self.checks) - 1), *probe.values]
        return ast.Expr(ast.Call(ast.Name(RECORD, ast.Load()), arguments, []))

    def _follow(self, target: ast.expr, value: ast.expr) -> None:
        """A name of the test's own is as near to the answers as the value that it is given."""
        names, read = names_in(target), names_in(value)
        for group in (self.own, self.variables):
            if read & group:
                group |= names
            elif isinstance(target, ast.Name):
                group -= names
        self.earlier -= names
        self.constants = {k: v for k, v in self.constants.items() if k not in names}

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        for target in node.targets:
            self._follow(target, node.value)
            with suppress(ValueError):
                if isinstance(target, ast.Name):
                    self.constants[target.id] = self.reader.constant(node.value)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        self._follow(node.target, node.iter)
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        return list(map(self.recording, self.reader.probes(node.test)))

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if called(node.value).startswith("assert") and called(node.value) in CLOSE:
            probe = next(self.reader.probes(node.value))
            return node if probe.check.form == "true" else self.recording(probe)
        return node


def _without_dead_code(bodies: list[list[ast.stmt]], own: Collection[str]) -> list[str]:
    """Each body's source, less the definitions that nothing after them reads."""
    needed, sources = set[str](), list[str]()
    for body in reversed(bodies):
        kept: list[str] = []
        for node in reversed(body):
            source = ast.unparse(ast.fix_missing_locations(node))
            [statement] = statements(source)
            is_dead = isinstance(node, DEFINITIONS) and statement.binds and not statement.changes
            # A call of the student's own function may be there for its effect.
            calls_own = any(names_in(function) & set(own) for function in _functions(node))
            if (
                not is_dead
                or (calls_own and isinstance(node, ast.Assign))
                or statement.binds & needed
            ):
                needed = (needed - statement.binds) | statement.reads
                kept.insert(0, source)
        sources.insert(0, "\n".join(kept))
    return sources


def _functions(node: ast.AST) -> list[ast.expr]:
    return [found.func for found in ast.walk(node) if isinstance(found, ast.Call)]


def convert(
    tests: Sequence[WrittenTest],
    own: Collection[str],
    earlier: Collection[str],
    variables: Collection[str],
) -> list[ConvertedTest]:
    """A question's tests, in order. The names are as in `Reader`. Raises SyntaxError."""
    converter = _Converter(own, earlier, variables)
    bodies, checks, written = [], [], []
    for test in tests:
        converter.checks, converter.is_hidden = [], test.is_hidden
        *first, last = _body(test.code) or [ast.Pass()]
        assertion = _as_assertion(last, test)
        module = ast.fix_missing_locations(ast.Module([*first, assertion or last], []))
        written.append(ast.unparse(module) if assertion and not test.prints else "")
        module.body = module.body if assertion else first
        body = converter.visit(module).body
        if not assertion and isinstance(last, ast.Expr):
            shown = Probe([last.value], Check("same", ast.unparse(last.value)))
            body.append(converter.recording(shown))
        bodies.append(body)
        checks.append(converter.checks)
    return list(map(ConvertedTest, _without_dead_code(bodies, own), checks, written))
