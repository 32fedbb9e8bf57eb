"""Turning a question's tests into probes, which hold neither expected values nor their working."""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from textwrap import indent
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
    printed: bool = False


class ConvertedTest(NamedTuple):
    probe: str
    checks: list[Check]
    # Whether what the student's own code prints is compared too.
    prints: bool
    # The test as plain assertions, or nothing if what it expects cannot be written as one.
    as_written: str
    # Whether it shows how its expected value is worked out.
    tells: bool


class _WithoutEnv(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("env"), ast.Constant(str(name))) if name.isidentifier():
                return ast.Name(name, node.ctx)
        return self.generic_visit(node)


def _returns(node: ast.AST) -> bool:
    """Whether a statement may leave the function that it stands in."""
    inside = () if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Return) or any(map(_returns, inside))


def as_statements(code: str) -> str:
    """A test's code. One that is a function of the notebook's variables gives the function's."""
    match ast.parse(code).body:
        case [ast.FunctionDef(name) as test, *rest] if len(rest) < 2 and all(
            called(getattr(call, "value", call)) == name for call in rest
        ):
            body = _WithoutEnv().visit(test).body
        case _:
            return code
    body = body[:-1] if isinstance(body[-1], ast.Return) else body
    source = ast.unparse(ast.Module(body, []))
    if any(map(_returns, body)):
        source = f"def {name}():\n{indent(source, '    ')}\n{name}()"
    elif body and isinstance(body[-1], ast.Expr):
        # Otter does not look at what a function's last line gives.
        source += "\npass"
    return f"env = globals()\n{source}" if "env" in names_in(ast.parse(source)) else source


def _is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and called(node.value) == "print"


def _asserts(node: ast.AST) -> bool:
    inside = ast.walk(node)
    return any(isinstance(n, ast.Assert) or called(n).startswith("assert") for n in inside)


def _as_assertion(last: ast.stmt, test: WrittenTest, *, varies: bool) -> ast.stmt | None:
    """What a test's last statement asserts, or None if that is a value which cannot be written.

    Where the data `varies`, a saved False may only mean that the test was written for other data.
    """
    if not isinstance(last, ast.Expr) or _asserts(last) or _is_print(last):
        return last
    value, is_false = last.value, test.result in ("False", "np.False_")
    is_verdict = isinstance(value, ast.Compare | ast.BoolOp) or called(value) in VERDICTS
    if test.result in ("True", "np.True_") or (is_verdict and not is_false and not test.result):
        return ast.Assert(value)
    if is_false and varies:
        return ast.Assert(value) if is_verdict and called(value) != "any" else None
    if is_false:
        return ast.Assert(ast.UnaryOp(ast.Not(), value))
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
        self.notebooks = set(self.variables)
        self.constants: dict[str, Any] = {}
        self.checks: list[Check] = []
        self.is_hidden = self.tells = self.varies = self.only_shows = False

    @property
    def reader(self) -> Reader:
        names = self.own, self.earlier, self.variables, self.constants
        return Reader(*names, self.is_hidden, self.variables - self.notebooks)

    def recording(self, probe: Probe) -> ast.stmt:
        self.checks.append(probe.check)
        self.tells = self.tells or probe.tells
        arguments = [ast.Constant(len(self.checks) - 1), *probe.values]
        return ast.Expr(ast.Call(ast.Name(RECORD, ast.Load()), arguments, []))

    def showing(self, value: ast.expr) -> ast.stmt:
        """The probe of a value that a test shows, and asserts nothing of."""
        return self.recording(Probe([value], Check("same", ast.unparse(value), varies=self.varies)))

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

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        if _is_print(node) and isinstance(node.value, ast.Call):
            shown = [a for a in node.value.args if names_in(a) and not isinstance(a, ast.Starred)]
            return [*map(self.showing, shown if self.only_shows else ()), ast.Pass()]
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
    *,
    varies: bool,
) -> list[ConvertedTest]:
    """A question's tests, in order. The names are as in `Reader`, and its data perhaps `varies`."""
    converter = _Converter(own, earlier, variables)
    bodies, found = [], []
    for test in tests:
        *first, last = ast.parse(test.code).body or [ast.Pass()]
        assertion = _as_assertion(last, test, varies=varies)
        module = ast.fix_missing_locations(ast.Module([*first, assertion or last], []))
        only_shows = not _asserts(module)
        written = "" if only_shows or not assertion else ast.unparse(module)
        converter.checks, converter.tells, converter.varies = [], False, varies
        converter.is_hidden, converter.only_shows = test.is_hidden, only_shows
        module.body = module.body if assertion else first
        body = converter.visit(module).body
        if not assertion and isinstance(last, ast.Expr):
            body.append(converter.showing(last.value))
        bodies.append(body)
        prints = test.printed or only_shows
        found.append(ConvertedTest("", converter.checks, prints, written, converter.tells))
    probes = _without_dead_code(bodies, own)
    return [test._replace(probe=probe) for test, probe in zip(found, probes, strict=True)]
