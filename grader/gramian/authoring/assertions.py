"""Reading one assertion of a test: which values to probe for, and how to check them outside."""

import ast
import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..answers.probes import MEMBERS
from ..answers.snapshots import snapshot
from .checks import ROUND_OFF, Check

# Functions that compare their first two arguments: their relative and absolute tolerances, and
# the names of the arguments that set those.
CLOSE = {
    "isclose": (1e-5, 1e-8, "rtol", "atol"),
    "allclose": (1e-5, 1e-8, "rtol", "atol"),
    "math.isclose": (1e-9, 0.0, "rel_tol", "abs_tol"),
    "approx": (1e-6, 1e-12, "rel", "abs"),
    "assert_allclose": (1e-7, 0.0, "rtol", "atol"),
    "assert_frame_equal": (1e-5, 1e-8, "rtol", "atol"),
    "assert_series_equal": (1e-5, 1e-8, "rtol", "atol"),
    "assert_almost_equal": (0.0, 1.5e-7, "", ""),
    "assert_array_almost_equal": (0.0, 1.5e-6, "", ""),
    **dict.fromkeys(
        ("array_equal", "assert_array_equal", "assert_equal", "assert_index_equal"),
        (ROUND_OFF, 0.0, "", ""),
    ),
}
HASHING = re.compile(r"hexdigest|encode|md5|sha\d+|blake2\w|\w*hash\w*")
FLIPPED = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}


class Probe(NamedTuple):
    """The expressions to evaluate in the notebook's process, and the check of their values."""

    values: list[ast.expr]
    check: Check
    # The test's own expected value, where the solution's takes its place.
    expected: ast.expr | None = None
    # Whether the assertion works out that value from the notebook's own.
    tells: bool = False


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


def _unwrapped(node: ast.expr, functions: Collection[str]) -> ast.expr:
    while isinstance(node, ast.Call) and called(node) in functions and not node.keywords:
        inner = _argument(node)
        if not inner or isinstance(inner, ast.GeneratorExp | ast.ListComp | ast.List):
            break
        node = inner
    return node


def _unhashed(node: ast.expr) -> ast.expr:
    """The value whose hash an expression takes, since how it prints depends on the libraries."""
    inner = node
    while isinstance(inner, ast.Call) and HASHING.fullmatch(called(inner)):
        is_method = isinstance(inner.func, ast.Attribute) and called(inner) in (
            "encode",
            "hexdigest",
        )
        found = inner.func.value if is_method else _argument(inner)  # type: ignore[attr-defined]
        if not found:
            break
        inner = found
    return node if inner is node else _unwrapped(inner, ("str", "repr"))


def _is_plain(node: ast.expr) -> bool:
    """Whether it only looks something up, and so tells nothing of how an answer is worked out."""
    inside = list(ast.walk(node))
    calls = {called(found) for found in inside if isinstance(found, ast.Call)}
    return calls <= {"len"} and not any(isinstance(found, ast.BinOp) for found in inside)


@dataclass(frozen=True)
class Reader:
    """Reads assertions, knowing which names hold what.

    `own` are the question's answers, `earlier` those of questions before it, and `variables` all
    that come from the notebook. `constants` are the test's own names for literal values.
    """

    own: Collection[str]
    earlier: Collection[str]
    variables: Collection[str]
    constants: Mapping[str, Any]
    is_hidden: bool
    # The test's own names for what it works out from the notebook's.
    worked_out: Collection[str] = ()

    def constant(self, node: ast.expr) -> Any:
        """The value of a literal, or of arithmetic on literals. Raises ValueError for any other."""
        is_literal = not any(isinstance(n, ast.Call | ast.Attribute) for n in ast.walk(node))
        if not is_literal or names_in(node) - self.constants.keys():
            raise ValueError("not a constant")
        try:
            return eval(ast.unparse(node), {"__builtins__": {}}, dict(self.constants))
        except Exception as error:
            raise ValueError("not a constant") from error

    def _number(self, node: ast.expr) -> float:
        value = self.constant(node)
        if not isinstance(value, int | float):
            raise ValueError("not a number")
        return float(value)

    def _closeness(self, node: ast.expr) -> int:
        """2 for an expression of the answers, 1 for one of other variables, 0 for a constant."""
        names = names_in(node)
        return 2 if names & set(self.own) else int(bool(names & set(self.variables)))

    def _same(self, left: ast.expr, right: ast.expr, **options: Any) -> Probe:
        value, expected = sorted((left, right), key=self._closeness, reverse=True)
        if self._closeness(value) == self._closeness(expected) > 0:
            text = f"{ast.unparse(value)}, beside {ast.unparse(expected)}"
            tells = _is_plain(value) != _is_plain(expected)
            return Probe([value, expected], Check("related", text, **options), tells=tells)
        value = _unhashed(value)
        # The student's own earlier answer may explain theirs, so its value is brought back too.
        is_open = _is_plain(expected) or not self.is_hidden
        beside = [expected] if is_open and names_in(expected) & set(self.earlier) else []
        # A name of the test's own may hold such working too.
        is_local = names_in(expected) & set(self.worked_out)
        tells = bool(self._closeness(expected) and (is_local or not _is_plain(expected)))
        check = Check("same", ast.unparse(value), **options)
        return Probe([value, *beside], check, expected, tells)

    def _tolerances(self, call: ast.Call, name: str, first: int) -> dict[str, float]:
        rtol, atol, *words = CLOSE[name]
        given = dict(zip(words, call.args[first:], strict=False))
        given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
        if "almost" in name and (decimal := given.get("decimal") or given.get("")):
            return {"rtol": 0.0, "atol": 1.5 * 10 ** -self._number(decimal)}
        if name == "approx" and "abs" in given and "rel" not in given:
            rtol = 0.0
        rtol, atol = (
            self._number(given[word]) if word and word in given else usual
            for word, usual in zip(words, (rtol, atol), strict=True)
        )
        return {"rtol": max(rtol, ROUND_OFF), "atol": atol}

    def _call(self, call: ast.Call) -> Probe | None:
        name = ast.unparse(call.func) if ast.unparse(call.func) in CLOSE else called(call)
        if name == "equals" and isinstance(call.func, ast.Attribute) and len(call.args) == 1:
            return self._same(call.func.value, call.args[0])
        if name not in CLOSE or name == "approx" or len(call.args) < 2:
            return None
        by_label = "frame" in name or "series" in name
        any_order = any(keyword.arg == "check_like" for keyword in call.keywords)
        options = self._tolerances(call, name, 2)
        return self._same(
            call.args[0], call.args[1], **options, by_label=by_label, by_position=not any_order
        )

    def _equality(self, left: ast.expr, right: ast.expr) -> Probe:
        for value, other in ((left, right), (right, left)):
            if isinstance(other, ast.Call) and called(other) == "approx" and other.args:
                options = self._tolerances(other, "approx", 1)
                return self._same(value, other.args[0], **options, by_label=False)
        return self._same(left, right)

    def _window(self, node: ast.Compare) -> Probe:
        """`a < x <= b`, `x > a`, or `abs(x - y) < a`."""
        terms, signs = [node.left, *node.comparators], [type(sign) for sign in node.ops]
        if set(signs) <= FLIPPED.keys():
            terms, signs = terms[::-1], [FLIPPED[sign] for sign in reversed(signs)]
        place = max(range(len(terms)), key=lambda n: self._closeness(terms[n]))
        if not set(signs) <= {ast.Lt, ast.LtE} or place > 1 or len(terms) - place > 2:
            raise ValueError("not a window")
        value, low, high = terms[place], -math.inf, math.inf
        if place:
            low = self._number(terms[0])
            low = math.nextafter(low, math.inf) if signs[0] is ast.Lt else low
        if terms[place + 1 :]:
            high = self._number(terms[-1])
            high = math.nextafter(high, -math.inf) if signs[-1] is ast.Lt else high
        size = _unwrapped(value, ("max", "amax"))
        gap = _unwrapped(size, ("abs", "absolute", "fabs", "norm"))
        if not place and gap is not size and isinstance(getattr(gap, "op", None), ast.Sub):
            assert isinstance(gap, ast.BinOp)
            return self._same(gap.left, gap.right, atol=high, by_label=False)
        return Probe([value], Check("within", ast.unparse(value), low=low, high=high))

    def _against(self, form: Any, value: ast.expr, constants: Any) -> Probe:
        check = Check(form, ast.unparse(value), constants=list(map(snapshot, constants)))
        return Probe([value], check)

    def _membership(self, left: ast.expr, right: ast.expr, *, is_in: bool) -> Probe:
        if self._closeness(left) > self._closeness(right):
            options = self.constant(right)
            if not isinstance(options, list | tuple | set | dict):
                raise ValueError("not a list of options")
            return self._against("among" if is_in else "outside", left, options)
        probe = self._against("has" if is_in else "lacks", right, [self.constant(left)])
        return probe._replace(values=[ast.Call(ast.Name(MEMBERS, ast.Load()), [right], [])])

    def _comparison(self, node: ast.Compare) -> Probe | None:
        left, right = node.left, node.comparators[0]
        match node.ops:
            case [ast.Eq()]:
                return self._equality(left, right)
            case [ast.NotEq()]:
                value, other = sorted((left, right), key=self._closeness, reverse=True)
                return self._against("outside", value, [self.constant(other)])
            case [ast.In() | ast.NotIn() as sign]:
                return self._membership(left, right, is_in=isinstance(sign, ast.In))
        return self._window(node)

    def _alternatives(self, node: ast.BoolOp) -> Probe | None:
        """`x == a or x == b`."""
        probes = [probe for option in node.values for probe in self.probes(option)]
        is_alike = len({(probe.check.form, probe.check.text) for probe in probes}) == 1
        if len(probes) != len(node.values) or not is_alike or not probes[0].expected:
            return None
        constants = [snapshot(self.constant(probe.expected)) for probe in probes if probe.expected]
        return Probe(probes[0].values, replace(probes[0].check, form="among", constants=constants))

    def _converted(self, node: ast.expr) -> Probe | None:
        try:
            if isinstance(node, ast.Call):
                return self._call(node)
            if isinstance(node, ast.Compare):
                return self._comparison(node)
            return self._alternatives(node) if isinstance(node, ast.BoolOp) else None
        except ValueError:
            return None

    def probes(self, assertion: ast.expr) -> Iterator[Probe]:
        """One for each thing that has to hold. What cannot be taken apart is probed as a truth."""
        whole = _unwrapped(assertion, ("bool",))
        if isinstance(whole, ast.BoolOp) and isinstance(whole.op, ast.And):
            for value in whole.values:
                yield from self.probes(value)
            return
        truth = ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), whole))
        found = self._converted(_unwrapped(whole, ("bool", "all")))
        yield found or Probe([truth], Check("true", ast.unparse(whole)))
