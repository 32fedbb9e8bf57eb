"""Parting one comparison into the value that a notebook gives, and the rest, which stays outside.

The rest is kept as it was written, since any other wording could score differently from otter.
"""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field

from ...authoring.assertions import CLOSE
from ...authoring.expressions import called

MODULE = re.compile(r"(np|numpy|pd|pandas|math|pytest)(\.testing|\.linalg)?")
# What an expected value can be made with.
MAKERS = {
    *("array", "asarray", "arange", "linspace", "zeros", "ones", "eye", "Series", "DataFrame"),
    *("Index", "Timestamp", "set", "frozenset", "list", "tuple", "dict", "sorted", "range"),
    *("float", "int", "float64", "int64", "sqrt", "log", "exp", "round", "abs", "approx"),
}
NAMED = {"nan", "inf", "pi", "e", "NA", "True_", "False_"}
# What can stand around a comparison, and around a difference from the expected value.
REDUCING = {"all", "any", "bool"}
MEASURING = {"abs", "absolute", "fabs", "max", "amax", "sum", "mean", "norm", "round"}
COMPARING = {*CLOSE, "equals"} - {"approx"}


class CannotPartError(Exception):
    pass


def comparisons_in(node: ast.AST) -> Iterator[ast.Compare | ast.Call]:
    """The comparisons in some code, but for those that only pick out rows."""
    if isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and called(node) in COMPARING):
        yield node
    for child in [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node):
        yield from comparisons_in(child)


@dataclass
class Parting:
    """The parts of one comparison. `constants` are the test's own names for literal values."""

    constants: Mapping[str, ast.expr]
    # The names that the test itself imports from a library.
    imported: set[str]
    value: ast.expr | None = None
    uses: int = 0
    is_searched: bool = False
    # What the comparison takes from libraries, by how that is spelled.
    functions: dict[str, ast.expr] = field(default_factory=dict)
    looked_up: list[ast.expr] = field(default_factory=list)

    def _is_library(self, node: ast.AST, names: set[str]) -> bool:
        if isinstance(node, ast.Name):
            return node.id in names and (hasattr(builtins, node.id) or node.id in self.imported)
        is_named = isinstance(node, ast.Attribute) and node.attr in names
        return is_named and bool(MODULE.fullmatch(ast.unparse(node).rpartition(".")[0]))

    def is_constant(self, node: ast.AST) -> bool:
        match node:
            case ast.Name(name):
                return name in self.constants
            case ast.Attribute():
                return self._is_library(node, NAMED)
            case ast.Call(function, arguments, keywords):
                given = [*arguments, *(keyword.value for keyword in keywords)]
                return self._is_library(function, MAKERS) and all(map(self.is_constant, given))
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict() | ast.UnaryOp() | ast.BinOp():
                inside = (n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr))
                return all(map(self.is_constant, inside))
        return isinstance(node, ast.Constant)

    def _constant(self, node: ast.expr) -> ast.expr:
        """A constant, with the test's own names written out."""
        if not self.is_constant(node):
            raise CannotPartError
        match node:
            case ast.Name(name):
                return self._constant(self.constants[name])
            case ast.Attribute():
                self.looked_up.append(node)
                return node
            case ast.Call(_, arguments):
                return self._call(node, list(map(self._constant, arguments)))
        node = deepcopy(node)
        for name, inside in ast.iter_fields(node):
            if isinstance(inside, ast.expr):
                setattr(node, name, self._constant(inside))
            elif isinstance(inside, list):
                setattr(node, name, [entry and self._constant(entry) for entry in inside])
        return node

    def _call(
        self, call: ast.Call, arguments: list[ast.expr], of: ast.expr | None = None
    ) -> ast.expr:
        """The call with other arguments. With `of`, it is a method of that."""
        keywords = [ast.keyword(word.arg, self._constant(word.value)) for word in call.keywords]
        if of:
            return ast.Call(ast.Attribute(of, called(call), ast.Load()), arguments, keywords)
        self.functions[ast.unparse(call.func)] = call.func
        return ast.Call(call.func, arguments, keywords)

    def _around(self, call: ast.Call, names: set[str]) -> ast.expr | None:
        """The x of `f(x, ...)` or `x.f(...)`, if f is one of these."""
        if self._is_library(call.func, names):
            return call.args[0] if call.args else None
        is_method = isinstance(call.func, ast.Attribute) and call.func.attr in names
        return call.func.value if is_method else None  # type: ignore[attr-defined]

    def _with_inner(self, call: ast.Call, old: ast.expr, new: ast.expr) -> ast.expr:
        if call.args and call.args[0] is old:
            return self._call(call, [new, *map(self._constant, call.args[1:])])
        return self._call(call, list(map(self._constant, call.args)), new)

    def _is_gap(self, node: ast.expr) -> bool:
        """Whether it measures how far a value is from a constant."""
        match node:
            case ast.BinOp(left, ast.Sub(), right) if any(map(self.is_constant, (left, right))):
                return True
            case ast.BinOp(left, ast.Div(), right):
                return self._is_gap(left) and self.is_constant(right)
            case ast.Call():
                inner = self._around(node, MEASURING)
                return bool(inner and self._is_gap(inner))
        return False

    def _operand(self, node: ast.expr) -> ast.expr:
        if self.is_constant(node):
            return self._constant(node)
        if isinstance(node, ast.BinOp) and self._is_gap(node):
            return ast.BinOp(self._operand(node.left), node.op, self._operand(node.right))
        if isinstance(node, ast.Call) and self._is_gap(node):
            inner = self._around(node, MEASURING)
            assert inner
            return self._with_inner(node, inner, self._operand(inner))
        is_other = self.value and ast.dump(self.value) != ast.dump(node)
        if is_other or isinstance(node, ast.Starred) or any(comparisons_in(node)):
            raise CannotPartError
        self.value, self.uses = node, self.uses + 1
        return ast.Name("_value", ast.Load())

    def _operands(self, nodes: list[ast.expr]) -> list[ast.expr]:
        if not any(map(self.is_constant, nodes[:2])) or not all(map(self.is_constant, nodes[2:])):
            raise CannotPartError
        return list(map(self._operand, nodes))

    def outside(self, node: ast.expr) -> ast.expr:
        """The comparison, with `_value` for the notebook's part. Raises CannotPartError."""
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                return ast.UnaryOp(node.op, self.outside(inner))
            case ast.BoolOp(sign, options):
                return ast.BoolOp(sign, list(map(self.outside, options)))
            case ast.Compare(left, signs, rest):
                if any(isinstance(sign, ast.Is | ast.IsNot) for sign in signs):
                    raise CannotPartError
                first, *others = self._operands([left, *rest])
                is_in = isinstance(signs[0], ast.In | ast.NotIn)
                self.is_searched |= is_in and ast.unparse(others[0]) == "_value"
                return ast.Compare(first, signs, others)
            case ast.Call(function, arguments) if self._is_library(function, COMPARING):
                call = self._call(node, self._operands(arguments))
                # These raise, or else return None.
                is_silent = called(node).startswith("assert")
                return ast.Compare(call, [ast.Is()], [ast.Constant(None)]) if is_silent else call
            case ast.Call(ast.Attribute(left, "equals"), [right]):
                first, second = self._operands([left, right])
                return self._call(node, [second], first)
            case ast.Call() if wrapped := self._around(node, REDUCING):
                return self._with_inner(node, wrapped, self.outside(wrapped))
        raise CannotPartError
