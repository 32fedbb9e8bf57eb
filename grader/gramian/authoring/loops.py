"""The loops of a test, and the lists that they run over."""

import ast
from collections.abc import Callable
from copy import deepcopy

from .assertions import CLOSE
from .expressions import called, names_in


def columns_of(rows: ast.expr, width: int) -> list[list[ast.expr]] | None:
    """Where each of a loop's names gets its values. None if that cannot be told."""
    match rows:
        case ast.Call(ast.Name("zip"), sources) if len(sources) == width:
            return [s.elts if isinstance(s, ast.List | ast.Tuple) else [s] for s in sources]
        case ast.Call(ast.Attribute(ast.Dict(keys, values), "items")) if width == 2:
            return [list(filter(None, keys)), values] if all(keys) else None
        case ast.List(listed) | ast.Tuple(listed):
            entries = [row.elts for row in listed if isinstance(row, ast.List | ast.Tuple)]
            if listed and [len(row) for row in entries] == [width] * len(listed):
                return list(map(list, zip(*entries, strict=True)))
    return None


def is_argument(node: ast.expr, call: ast.expr) -> bool:
    return isinstance(call, ast.Call) and node in call.args


def as_loop(claim: ast.expr) -> ast.stmt | None:
    """`all(a == b for ...)` as a loop of assertions, on names that no other code has."""
    match claim:
        case ast.Call(args=[ast.GeneratorExp(each, [over]) | ast.ListComp(each, [over])]):
            if called(claim) != "all" or not _is_equality(each):
                return None
        case _:
            return None
    body: ast.stmt = ast.Assert(each)
    for condition in reversed(over.ifs):
        body = ast.If(condition, [body], [])
    body, target = deepcopy((body, over.target))
    own = names_in(target)
    for name in (*ast.walk(body), *ast.walk(target)):
        if isinstance(name, ast.Name) and name.id in own:
            name.id += "_"
    return ast.fix_missing_locations(ast.For(target, over.iter, [body], []))


def _is_equality(node: ast.expr) -> bool:
    signs = [type(sign) for sign in getattr(node, "ops", ())]
    return signs in ([ast.Eq], [ast.Lt], [ast.LtE]) or called(node) in CLOSE


class Replacing(ast.NodeTransformer):
    def __init__(self, replacement: Callable[[ast.AST], ast.AST | None]) -> None:
        self.replacement = replacement

    def visit(self, node: ast.AST) -> ast.AST:
        return self.replacement(node) or self.generic_visit(node)
