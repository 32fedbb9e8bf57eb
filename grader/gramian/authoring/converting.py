"""Turning a question's tests into probes, which hold neither expected values nor their working."""

import ast
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy, deepcopy
from itertools import groupby
from textwrap import indent
from typing import Any, NamedTuple

from ..answers.probes import RECORD
from ..statements import statements
from .assertions import CLOSE, Probe, Reader
from .checks import Check
from .expressions import called, claims, names_in
from .loops import Replacing, as_loop, columns_of, is_argument

# Calls whose result is a verdict, so that a test which ends in one asserts it.
VERDICTS = {"bool", "all", "any", "isinstance", "callable", "hasattr", "equals", *CLOSE}
DEFINITIONS = ast.Assign, ast.AnnAssign, ast.FunctionDef
SCOPES = "globals", "locals", "vars"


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
    # Whether it has to be kept from students: it gives a key away, or needs an earlier test.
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


def _hands_over(node: ast.stmt, name: str) -> bool:
    """Whether it calls that function on the notebook's variables, and on nothing else."""
    match node:
        case ast.Expr(ast.Call(ast.Name(function), given, keywords)) if function == name:
            arguments = [*given, *(keyword.value for keyword in keywords)]
            return all(isinstance(a, ast.Name) or called(a) in SCOPES for a in arguments)
    return False


def as_statements(code: str) -> str:
    """A test's code. One that is a function of the notebook's variables gives the function's."""
    match ast.parse(code).body:
        case [ast.FunctionDef(name) as test, *rest] if len(rest) < 2 and all(
            _hands_over(call, name) for call in rest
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


def _as_assert(node: ast.AST) -> ast.Assert | None:
    """An assertion, even one that is written as `if wrong: raise`."""
    match node:
        case ast.If(wrong, [ast.Raise()], []):
            is_negated = isinstance(wrong, ast.UnaryOp) and isinstance(wrong.op, ast.Not)
            return ast.Assert(wrong.operand if is_negated else ast.UnaryOp(ast.Not(), wrong))  # type: ignore[attr-defined]
    return node if isinstance(node, ast.Assert) else None


def _with_assertions_joined(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for are_assertions, group in groupby(body, lambda node: bool(_as_assert(node))):
        nodes = list(group)
        tests = [found.test for found in map(_as_assert, nodes) if found]
        yield from [ast.Assert(ast.BoolOp(ast.And(), tests))] if are_assertions else nodes


def _asserts(node: ast.AST) -> bool:
    inside = ast.walk(node)
    return any(_as_assert(n) or called(n).startswith("assert") for n in inside)


def _as_assertion(last: ast.stmt, test: WrittenTest, *, varies: bool) -> ast.stmt | None:
    """What a test's last statement asserts, or None if that is a value which cannot be written.

    Where the data `varies`, a saved False may only mean that the test was written for other data.
    """
    if not isinstance(last, ast.Expr) or _asserts(last) or _is_print(last):
        return last
    value, is_false = last.value, test.result in ("False", "np.False_")
    is_logic = isinstance(getattr(value, "op", None), ast.And | ast.Or | ast.Not | ast.BitAnd)
    is_verdict = is_logic or isinstance(value, ast.Compare) or called(value) in VERDICTS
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
    """Replaces a question's assertions, test after test, and follows the tests' own names.

    Only the side of a comparison that is nearer to the answers is probed, so a name that an answer
    can reach in any way has to count as one.
    """

    def __init__(
        self, own: Collection[str], earlier: Collection[str], variables: Collection[str]
    ) -> None:
        self.own, self.earlier = {*own, *SCOPES, "eval"}, set(earlier)
        self.variables = {*variables, *self.own}
        self.notebooks = set(self.variables)
        self.constants: dict[str, Any] = {}
        # The tests' own names that hold something else, and how each constant was written.
        self.worked_out: set[str] = set()
        self.written: dict[str, ast.expr] = {}
        # For each block around a statement, the names that decide whether it runs.
        self.conditions: list[set[str]] = []
        self.checks: list[Check] = []
        self.is_hidden = self.tells = self.varies = self.only_shows = False

    @property
    def reader(self) -> Reader:
        names = self.own, self.earlier, self.variables, self.constants
        return Reader(*names, self.is_hidden, self.worked_out - self.notebooks, self.varies)

    def recording(self, probe: Probe) -> ast.stmt:
        self.checks.append(probe.check)
        self.tells = self.tells or probe.tells
        arguments = [ast.Constant(len(self.checks) - 1), *probe.values]
        return ast.Expr(ast.Call(ast.Name(RECORD, ast.Load()), arguments, []))

    def showing(self, value: ast.expr) -> ast.stmt:
        """The probe of a value that a test shows, and asserts nothing of."""
        return self.recording(Probe([value], Check("same", ast.unparse(value), varies=self.varies)))

    def _follow(self, names: set[str], read: set[str], *, anew: bool = False) -> None:
        """Names are as near to the answers as what goes into them. `anew`, nothing else does."""
        read = read.union(*self.conditions)
        for group in (self.own, self.variables):
            if read & group:
                group |= names
            elif anew:
                group -= names
        self.earlier -= names
        self.worked_out |= names
        for name in names:
            self.constants.pop(name, None)
            self.written.pop(name, None)

    @contextmanager
    def _under(self, condition: ast.AST) -> Iterator[None]:
        self.conditions.append(names_in(condition))
        yield
        self.conditions.pop()

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
                for pair in zip(targets, values, strict=True):
                    self._assign(*pair)
                return
        names, constant = names_in(target), []
        # In a block, a name that has a value already may keep it.
        is_known = names & {*self.worked_out, *self.constants}
        is_anew = isinstance(target, ast.Name) and not (self.conditions and is_known)
        with suppress(ValueError):
            constant = [self.reader.constant(value)]
        self._follow(names, names_in(value), anew=is_anew)
        if constant and is_anew and not names & self.variables:
            [name] = names
            self.constants[name] = constant[0]
            self.worked_out -= names
            self.written |= {} if names_in(value) - {"np"} else {name: value}

    def _follow_arguments(self, node: ast.AST) -> None:
        """An answer that is a function may change what it is given."""
        calls = (found for found in ast.walk(node) if isinstance(found, ast.Call))
        given = (a for call in calls if names_in(call.func) & self.own for a in call.args)
        for name in (argument.id for argument in given if isinstance(argument, ast.Name)):
            is_fixed = isinstance(self.constants.get(name), int | float | str)
            if not is_fixed and name not in self.notebooks:
                self._follow({name}, set())
                self.variables.add(name)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self._follow_arguments(node)
        for target in node.targets:
            self._assign(target, node.value)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        self._assign(node.target, node.value or node.target)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self._follow(names_in(node.target), names_in(node.value))
        return node

    def visit_withitem(self, node: ast.withitem) -> ast.AST:
        self._follow(names_in(node.optional_vars or ast.Pass()), names_in(node.context_expr))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Any of its arguments may be an answer."""
        [statement] = statements(ast.unparse(node))
        inner = copy(self)
        inner.own, inner.earlier, inner.variables = {*self.own}, {*self.earlier}, {*self.variables}
        inner.constants, inner.written = dict(self.constants), dict(self.written)
        inner._follow({a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)}, self.own)
        inner.generic_visit(node)
        self.tells = inner.tells
        self._follow({node.name}, statement.reads, anew=True)
        return node

    def visit_If(self, node: ast.If | ast.While) -> ast.AST | list[ast.stmt]:
        if assertion := _as_assert(node):
            return self.visit_Assert(assertion)
        with self._under(node.test):
            return self.generic_visit(node)

    def visit_Try(self, node: ast.Try) -> ast.AST:
        with self._under(ast.Module(node.body, [])):
            return self.generic_visit(node)

    def visit_While(self, node: ast.While) -> ast.AST | list[ast.stmt]:
        return self.visit_If(node)

    def visit_For(self, node: ast.For) -> ast.AST:
        """A column of the loop's own list that holds only expected values is blanked."""
        written = Replacing(lambda found: deepcopy(self.written.get(getattr(found, "id", ""))))
        rows = written.visit(deepcopy(node.iter))
        assert isinstance(rows, ast.expr)
        targets = node.target.elts if isinstance(node.target, ast.Tuple) else []
        columns = list(zip(targets, columns_of(rows, len(targets)) or [], strict=False))
        for target, sources in columns or [(node.target, [node.iter])]:
            self._follow(names_in(target), set().union(*map(names_in, sources)), anew=True)
        # How often it runs tells of an answer only if it runs over one.
        with self._under(ast.Pass() if columns else node.iter):
            self.generic_visit(node)
        read = names_in(ast.Module([*node.body, *node.orelse], []))
        unread = (sources for target, sources in columns if not names_in(target) & read)
        entries = (e for sources in unread for e in sources if not is_argument(e, rows))
        # Each by another number, since they may be the keys of a dict.
        blanks: dict[ast.AST, ast.AST] = {e: ast.Constant(n) for n, e in enumerate(entries)}
        if blanks:
            node.iter = Replacing(blanks.get).visit(rows)  # type: ignore[assignment]
        return node

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        """`all` of a comprehension becomes a loop."""
        converted: list[ast.stmt] = []
        for loop, group in groupby(claims(node.test), as_loop):
            if loop:
                converted.append(self.visit(loop))
            else:
                probes = self.reader.probes(ast.BoolOp(ast.And(), list(group)))
                converted += map(self.recording, probes)
        return converted

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        if _is_print(node) and isinstance(node.value, ast.Call):
            shown = [a for a in node.value.args if names_in(a) and not isinstance(a, ast.Starred)]
            return [*map(self.showing, shown if self.only_shows else ()), ast.Pass()]
        if called(node.value).startswith("assert") and called(node.value) in CLOSE:
            [probe] = self.reader.probes(node.value)
            return node if probe.check.form == "true" else self.recording(probe)
        self._follow_arguments(node)
        # As in `found.append(f(2))`.
        [statement] = statements(ast.unparse(node))
        self._follow(statement.changes & {*self.worked_out, *self.constants}, statement.reads)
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
    bodies, found, set_by_tests = [], [], set[str]()
    for test in tests:
        *first, last = ast.parse(test.code).body or [ast.Pass()]
        assertion = _as_assertion(last, test, varies=varies)
        module = ast.fix_missing_locations(ast.Module([*first, assertion or last], []))
        only_shows = not _asserts(module)
        written = "" if only_shows or not assertion else ast.unparse(module)
        converter.checks, converter.varies = [], varies
        converter.is_hidden, converter.only_shows = test.is_hidden, only_shows
        # A handout has only some tests, so one that needs another's names could fail there.
        found_here = statements(ast.unparse(module))
        sets = {name for statement in found_here for name in statement.binds | statement.changes}
        reads = {name for statement in found_here for name in statement.reads}
        converter.tells = bool((reads - sets) & (set_by_tests - {*variables, "np", "pd"}))
        set_by_tests |= sets
        module.body = list(_with_assertions_joined(module.body if assertion else first))
        body = converter.visit(module).body
        if not assertion and isinstance(last, ast.Expr):
            body.append(converter.showing(last.value))
        bodies.append(body)
        prints = test.printed or only_shows
        found.append(ConvertedTest("", converter.checks, prints, written, converter.tells))
    probes = _without_dead_code(bodies, own)
    return [test._replace(probe=probe) for test, probe in zip(found, probes, strict=True)]
