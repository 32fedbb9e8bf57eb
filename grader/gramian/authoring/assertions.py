"""Reading one assertion of a test: which values to probe for, and how to check them outside."""

import ast
import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..answers.probes import MEMBERS
from ..answers.snapshots import WHOLE, snapshot
from .checks import ROUND_OFF, Check
from .expressions import called, claims, gap_in, is_plain, is_whole, names_in, unhashed, unwrapped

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
DIGEST = re.compile(r"[0-9a-fA-F]{16,}")
# All that a constant may use, besides literals.
PURE = {"np": np, "math": math, "range": range, "set": set, "list": list}
PURE_CALLS = {"array", "sqrt", "range", "set", "list"}
# A bound on a total error asks for equality if it is this small, and otherwise for a good fit.
AS_GOOD_AS_EQUAL = 0.01
FLIPPED = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}


class Probe(NamedTuple):
    """The expressions to evaluate in the notebook's process, and the check of their values."""

    values: list[ast.expr]
    check: Check
    # The test's own expected value, where the solution's takes its place.
    expected: ast.expr | None = None
    # Whether the assertion works out that value from the notebook's own.
    tells: bool = False


def _joined(probes: list[Probe]) -> list[Probe]:
    """With one window in place of each pair of bounds on a value, so that they move together."""
    joined: list[Probe] = []
    for probe in probes:
        last, check = joined[-1].check if joined else None, probe.check
        if last and last.form == check.form == "within" and last.text == check.text:
            low, high = max(last.low, check.low), min(last.high, check.high)
            joined[-1] = probe._replace(check=replace(check, low=low, high=high))
        else:
            joined.append(probe)
    return joined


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
    worked_out: Collection[str]
    # Whether the data differs from that which the test was written for.
    varies: bool

    def constant(self, node: ast.expr) -> Any:
        """The value of a literal, or of arithmetic on literals. Raises ValueError for any other."""
        calls = {called(found) for found in ast.walk(node) if isinstance(found, ast.Call)}
        known = {name: PURE[name] for name in PURE.keys() - set(self.variables)}
        known |= self.constants
        if calls - PURE_CALLS or names_in(node) - known.keys():
            raise ValueError("not a constant")
        try:
            return eval(ast.unparse(node), {"__builtins__": {}, **known})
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

    def _compares(self, value: ast.expr, *, is_bounded: bool = False) -> bool:
        """Whether a comparison with numbers of the test's own is buried in an expression."""
        for node in ast.walk(value):
            match node:
                case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                    sides = [left, right]
                case ast.BinOp(left, ast.Sub(), right) if is_bounded:
                    sides = [left, right]
                case ast.Call(args=[left, right, *_]) if called(node) in CLOSE:
                    sides = [left, right]
                case _:
                    continue
            own = (side for side in sides if not self._closeness(side))
            if any(not isinstance(getattr(side, "value", None), str) for side in own):
                return True
        return False

    def _same(self, left: ast.expr, right: ast.expr, **options: Any) -> Probe:
        value, expected = sorted((left, right), key=self._closeness, reverse=True)
        is_tied = self._closeness(value) == self._closeness(expected)
        if is_tied and not names_in(value):
            value, expected = expected, value
        elif is_tied and names_in(expected):
            text = f"{ast.unparse(value)}, beside {ast.unparse(expected)}"
            tells = not (is_plain(value) and is_plain(expected))
            return Probe([value, expected], Check("related", text, **options), tells=tells)
        written = self._written(expected)
        if written and DIGEST.fullmatch(str(written[0])):
            value = unhashed(value, self.own)
        # The student's own earlier answer may explain theirs, so its value is brought back too.
        is_open = is_plain(expected) or not self.is_hidden
        beside = [expected] if is_open and names_in(expected) & set(self.earlier) else []
        # A name of the test's own may hold such working too.
        is_local = names_in(expected) & set(self.worked_out)
        tells = bool(is_local or not (written or is_plain(expected)))
        options |= {"constants": written, "compares": self._compares(value)}
        check = Check("same", ast.unparse(value), **options)
        return Probe([value, *beside], check, expected, tells)

    def _written(self, node: ast.expr) -> list[Any]:
        """The snapshot of a constant, or nothing."""
        with suppress(ValueError):
            return [snapshot(self.constant(node))]
        return []

    def _tolerances(self, call: ast.Call, name: str, first: int) -> dict[str, float]:
        if any(keyword.arg in CLOSE["math.isclose"] for keyword in call.keywords):
            name = "math.isclose"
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
        gap = None if place else gap_in(value)
        if gap and (not gap.is_total or high <= AS_GOOD_AS_EQUAL):
            tolerance = math.sqrt(high) if gap.is_squared else high
            options = {"rtol" if gap.is_relative else "atol": tolerance}
            return self._same(gap.left, gap.right, **options, by_label=False)
        compares = self._compares(value, is_bounded=True)
        check = Check("within", ast.unparse(value), low=low, high=high, compares=compares)
        return Probe([value], check)

    def _against(self, form: Any, value: ast.expr, constants: Any) -> Probe:
        check = Check(form, ast.unparse(value), constants=list(map(snapshot, constants)))
        return Probe([value], check)

    def _membership(self, left: ast.expr, right: ast.expr, *, is_in: bool) -> Probe:
        if self._closeness(left) > self._closeness(right):
            options = self.constant(right)
            if not isinstance(options, list | tuple | set | dict | range) or len(options) > WHOLE:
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

    def _probe(self, claim: ast.expr) -> Probe:
        """What cannot be taken apart is probed as a truth."""
        each = unwrapped(claim, ("bool", "all"))
        probe = self._converted(each)
        # That a whole array is unlike a constant says nothing of each entry.
        if not probe or (each is not claim and probe.check.form == "outside"):
            truth = ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), claim))
            probe = Probe([truth], Check("true", ast.unparse(claim)))
        others = {*self.variables, *self.worked_out} - set(self.own)
        works = any(names_in(value) & others and not is_plain(value) for value in probe.values)
        tells = probe.tells or (works and probe.check.form in ("true", "within"))
        # Every student's solution may give the same answer, and it is no less their key.
        is_key = self.varies and probe.check.form == "same" and is_whole(probe.values[0])
        return probe._replace(check=replace(probe.check, varies=self.varies), tells=tells or is_key)

    def probes(self, assertion: ast.expr) -> list[Probe]:
        """One for each thing that has to hold."""
        return _joined(list(map(self._probe, claims(assertion))))
