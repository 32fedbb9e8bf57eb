"""The shapes of expression that tests are written in. Nothing here knows what a name holds."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

HASHING = re.compile(r"hexdigest|encode|md5|sha\d+|blake2\w|\w*hash\w*")
# Calls that only look something up, or put it in another container.
LOOK_UPS = {"len", "get", "set", "list", "tuple", "array", "type", "isinstance", "all", "bool"}
RESTATING = {"round", "float", "int", "set", "sorted", "list"}
OPPOSITES: dict[type, type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.In: ast.NotIn,
    ast.Lt: ast.GtE,
    ast.Gt: ast.LtE,
    ast.NotEq: ast.Eq,
    ast.NotIn: ast.In,
    ast.GtE: ast.Lt,
    ast.LtE: ast.Gt,
}


class Gap(NamedTuple):
    """The size of the difference between two values."""

    left: ast.expr
    right: ast.expr
    is_relative: bool = False
    is_squared: bool = False
    # Whether it is taken over all entries together, as a fit's error is.
    is_total: bool = False


def names_in(node: ast.AST) -> set[str]:
    return {found.id for found in ast.walk(node) if isinstance(found, ast.Name)}


def called(node: ast.AST) -> str:
    """The last word of the function that a node calls, or nothing."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def _argument(node: ast.Call) -> ast.expr | None:
    """The x of `f(x)` or `x.f()`."""
    if len(node.args) == 1:
        return node.args[0]
    return node.func.value if not node.args and isinstance(node.func, ast.Attribute) else None


def unwrapped(node: ast.expr, functions: Collection[str]) -> ast.expr:
    while isinstance(node, ast.Call) and called(node) in functions and not node.keywords:
        inner = _argument(node)
        if not inner or isinstance(inner, ast.GeneratorExp | ast.ListComp | ast.List):
            break
        node = inner
    return node


def unhashed(node: ast.expr, answers: Collection[str]) -> ast.expr:
    """The value whose hash an expression takes, since how it prints depends on the libraries."""
    inner = node
    while isinstance(inner, ast.Call) and HASHING.fullmatch(called(inner)):
        found = _argument(inner)
        if isinstance(inner.func, ast.Attribute) and called(inner) == "encode":
            found = inner.func.value
        if not found or not names_in(node).intersection(answers) <= names_in(found):
            break
        inner = found
    return node if inner is node else unwrapped(inner, ("str", "repr"))


def is_plain(node: ast.expr) -> bool:
    """Whether it only looks something up, and so tells nothing of how an answer is worked out."""
    inside = list(ast.walk(node))
    calls = {called(found) for found in inside if isinstance(found, ast.Call)}
    return calls <= LOOK_UPS and not any(isinstance(found, ast.BinOp) for found in inside)


def is_whole(node: ast.expr) -> bool:
    """Whether it is all of one variable, perhaps rounded or sorted."""
    if isinstance(node, ast.Call) and node.args and called(node) in RESTATING:
        return is_whole(node.args[0])
    return isinstance(node, ast.Name)


def gap_in(node: ast.expr) -> Gap | None:
    """Of `abs(a - b)`, `(a - b) ** 2` or `norm(a - b)`, their sum, or `abs(a / b - 1)`."""
    each = unwrapped(node, ("max", "amax", "sum", "mean"))
    is_total = each is not node and called(node) in ("sum", "mean")
    match each:
        case ast.BinOp(ast.BinOp(left, ast.Sub(), right), ast.Pow(), ast.Constant(2)):
            return Gap(left, right, is_squared=True, is_total=is_total)
        case ast.BinOp(size, ast.Div(), scale):
            return _relative(gap_in(size), scale)
    inner = unwrapped(each, ("abs", "absolute", "fabs", "norm"))
    is_total = is_total or called(each) == "norm"
    match inner if inner is not each else None:
        case ast.BinOp(ast.BinOp(left, ast.Div(), right), ast.Sub(), ast.Constant(1)):
            return Gap(left, right, is_relative=True, is_total=is_total)
        case ast.BinOp(left, ast.Sub(), right):
            return Gap(left, right, is_total=is_total)
        case ast.BinOp(ast.BinOp(left, ast.Sub(), right), ast.Div(), scale):
            return _relative(Gap(left, right, is_total=is_total), scale)
    return None


def _relative(gap: Gap | None, scale: ast.expr) -> Gap | None:
    size = ast.dump(unwrapped(scale, ("abs",)))
    is_a_side = gap and size in (ast.dump(gap.left), ast.dump(gap.right))
    return gap._replace(is_relative=True) if gap and is_a_side else None


def _is_comparison(node: ast.expr) -> bool:
    is_joined = isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd)
    return is_joined or isinstance(node, ast.Compare) or called(node).endswith("close")


def claims(assertion: ast.expr) -> Iterator[ast.expr]:
    """Each thing that has to hold for an assertion to, with nothing around it."""
    whole = unwrapped(assertion, ("bool",))
    inside: list[ast.expr] = []
    match whole:
        case ast.BoolOp(ast.And(), values):
            inside = values
        case ast.Call(args=[ast.List(values) | ast.Tuple(values)]) if called(whole) == "all":
            inside = [] if any(isinstance(value, ast.Starred) for value in values) else values
        case ast.BinOp(left, ast.BitAnd(), right) if _is_comparison(left):
            inside = [left, right]
        case ast.Compare(left, [ast.Eq()], [ast.Constant(True)]) if _is_comparison(left):
            inside = [left]
        case ast.UnaryOp(ast.Not(), ast.Compare(left, [sign], right)) if type(sign) in OPPOSITES:
            inside = [ast.Compare(left, [OPPOSITES[type(sign)]()], right)]
    yield from (claim for part in inside for claim in claims(part)) if inside else [whole]
