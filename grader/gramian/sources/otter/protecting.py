"""Rewriting an otter test so that its expected values, and its verdicts, stay outside the notebook.

A case still runs where it did, statement by statement. Only its comparisons with constants, and its
expected output, are taken out. What cannot be taken out is left as it is.
"""

import ast
import builtins
import doctest
import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from textwrap import dedent
from typing import Any, NamedTuple

from ...authoring.converting import VERDICTS
from ...authoring.expressions import called, names_in
from ...running.protocol import EXPECT, PRINTS, Expectation, Protected
from .comparisons import COMPARING, MAKERS, MEASURING, CannotPartError, Parting, comparisons_in

# A test with this line runs whole in the notebook.
OPTED_OUT = re.compile(r"^PROTECT *= *False\b", re.MULTILINE)
# Calls that change nothing.
QUIET = {
    *(*VERDICTS, *COMPARING, *MAKERS, *MEASURING),
    *("len", "type", "str", "min", "tolist", "to_list", "to_numpy", "item", "keys", "values"),
    *("column", "lower", "strip", "startswith", "endswith", "items"),
    *("std", "median", "unique", "nunique", "isna", "isnull", "notna", "isin", "isnan", "head"),
}
USUAL_IMPORT = re.compile(r"(import|from) (numpy|pandas|math|pytest)(?!\.random|\w|,)")
TRUTHS = "True\n", "False\n", "np.True_\n", "np.False_\n"
MESSAGES = "success_message", "failure_message"


class RewrittenCase(NamedTuple):
    expectations: list[Expectation]
    # Whether no expected value is left in it.
    is_protected: bool


UNCHANGED = RewrittenCase([], False)


def _is_quiet_call(call: ast.Call) -> bool:
    """A bare name that is not Python's own is the notebook's, however it sounds."""
    name = called(call)
    return name in QUIET and (isinstance(call.func, ast.Attribute) or hasattr(builtins, name))


def _is_quiet(node: ast.AST) -> bool:
    """Whether running it changes nothing but local names."""
    for found in ast.walk(node):
        is_store = isinstance(getattr(found, "ctx", None), ast.Store | ast.Del)
        if (
            (is_store and isinstance(found, ast.Attribute | ast.Subscript))
            or isinstance(found, ast.AugAssign | ast.For | ast.comprehension)
            or (isinstance(found, ast.Call) and not _is_quiet_call(found))
        ):
            return False
    return True


def _bindings(tree: ast.AST) -> Counter[str]:
    """How often each name is given a value."""
    names = Counter[str]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names[node.id] += 1
        elif isinstance(node, ast.arg):
            names[node.arg] += 1
        elif isinstance(node, ast.alias | ast.FunctionDef | ast.ClassDef):
            names[getattr(node, "asname", None) or node.name] += 1
    return names


def _loaded(nodes: Sequence[ast.AST]) -> set[str]:
    inside = (found for node in nodes for found in ast.walk(node))
    return {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def _imported(tree: ast.AST) -> set[str]:
    libraries = re.compile(r"(numpy|pandas)(\.testing)?|math|pytest")
    imports = (n for n in ast.walk(tree) if isinstance(n, ast.ImportFrom))
    known = (node for node in imports if libraries.fullmatch(node.module or ""))
    return {alias.name for node in known for alias in node.names if not alias.asname}


@dataclass
class _Rewriter:
    """Rewrites one case in place. `fixed` are the names that may stand for a constant."""

    is_hidden: bool
    fixed: set[str]
    imported: set[str]
    # All that the case mentions.
    names: list[str]
    constants: dict[str, ast.expr] = field(default_factory=dict)
    expectations: list[Expectation] = field(default_factory=list)
    definitions: dict[str, ast.Assign] = field(default_factory=dict)
    has_output_left: bool = False

    @property
    def parting(self) -> Parting:
        return Parting(self.constants, self.imported)

    def _expecting(self, node: ast.expr, want: str, later: Sequence[ast.AST]) -> ast.expr:
        """The call that stands for a comparison. Raises CannotPartError."""
        parting = self.parting
        comparison = ast.unparse(parting.outside(node))
        is_repeated = parting.uses > 1
        if not parting.value or (is_repeated and not _is_quiet(parting.value)):
            raise CannotPartError
        functions = parting.functions
        spelled: list[ast.expr | None] = [ast.Constant(name) for name in functions]
        number = ast.Constant(len(self.expectations))
        arguments = [number, ast.Dict(spelled, list(functions.values())), parting.value]
        options: dict[str, Any] = {}
        if parting.is_searched and not is_repeated:
            options["is_searched"] = True
        if self.is_hidden and not all(map(_is_quiet, later)):
            options["names"] = tuple(self.names)
        keywords = [ast.keyword(word, ast.Constant(value)) for word, value in options.items()]
        call = ast.Call(ast.Name(EXPECT, ast.Load()), [*arguments, *parting.looked_up], keywords)
        bare = tuple(name for name in functions if "." not in name)
        written, sent = ast.unparse(node), ast.unparse(call)
        self.expectations.append(Expectation(written, sent, comparison, want, functions=bare))
        return call

    def condition(self, node: ast.expr, want: str, later: Sequence[ast.AST]) -> ast.expr:
        """An expression that has to be true, or to print as true if that is wanted."""
        match node:
            case ast.Call(ast.Name("bool"), [inner], []):
                return ast.Call(node.func, [self.condition(inner, "", later)], [])
            case ast.BoolOp(ast.And(), [*first, last]):
                values = [
                    self.condition(value, "", [*node.values[place:], *later])
                    for place, value in enumerate(first, 1)
                ]
                return ast.BoolOp(node.op, [*values, self.condition(last, want, later)])
        try:
            return self._expecting(node, want, later)
        except CannotPartError:
            return node

    def define(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Name(name)], value):
                if name in self.fixed and self.parting.is_constant(value):
                    self.constants[name], self.definitions[name] = value, node

    def _assertion(self, node: ast.Assert, later: Sequence[ast.AST]) -> None:
        first = len(self.expectations)
        said = f", {ast.unparse(node.msg)}" if node.msg else ""
        node.test = self.condition(node.test, "", later)
        for number, expected in enumerate(self.expectations[first:], first):
            self.expectations[number] = replace(expected, written=expected.written + said)
            # A message often says what was expected.
            node.msg = None if self.is_hidden else node.msg

    def statements(self, body: list[ast.stmt]) -> None:
        """Statements that run in order until one fails."""
        for place, node in enumerate(body):
            later = body[place + 1 :]
            self.define(node)
            if isinstance(node, ast.Assert):
                self._assertion(node, later)
            elif isinstance(node, ast.Expr) and called(node.value).startswith("assert"):
                test = self.condition(node.value, "", later)
                if test is not node.value:
                    body[place] = ast.Assert(test)

    def _truth(self, node: ast.Expr, want: str) -> str:
        """Rewrite an example that should print a truth. Returns what it should then print."""
        before = len(self.expectations)
        if "True" in want:
            node.value = self.condition(node.value, want, [])
        else:
            try:
                node.value = self._expecting(node.value, want, [])
            except CannotPartError:
                return want
        return "True\n" if len(self.expectations) > before else want

    def example(self, example: doctest.Example, tree: ast.Module, defined: set[str]) -> str:
        """Rewrite a doctest's example. Returns what it should then print."""
        last, want = tree.body[-1], example.want
        options = sum(flag for flag, is_on in example.options.items() if is_on)
        if example.exc_msg or options & (doctest.SKIP | doctest.FAIL_FAST):
            self.has_output_left = True
            return want
        if not want:
            self.statements(tree.body)
            return want
        if want in TRUTHS and isinstance(last, ast.Expr):
            is_call = isinstance(last.value, ast.Call) and isinstance(last.value.func, ast.Name)
            is_answer = is_call and called(last.value) not in {*VERDICTS, *defined}
            if any(comparisons_in(last)) or not (is_answer or isinstance(last.value, ast.Name)):
                return self._truth(last, want)
        if any(comparisons_in(tree)) and re.search("True|False", want):
            self.has_output_left = True
            return want
        source = example.source.strip()
        self.expectations.append(Expectation(source, source, want=want, options=options))
        return PRINTS.format(len(self.expectations) - 1)

    def unsettled(self, trees: Sequence[ast.AST]) -> set[str]:
        """The constants that the notebook still gets, and might change."""
        still_read = self.constants.keys() & _loaded(trees)
        return {name for name in still_read if not isinstance(self.constants[name], ast.Constant)}

    def finish(self, trees: Sequence[ast.AST]) -> RewrittenCase:
        """Blank the constants that only the comparisons read."""
        taken = {
            name for expected in self.expectations for name in re.findall(r"\w+", expected.written)
        }
        for name, node in reversed(self.definitions.items()):
            if name in taken and name not in _loaded(trees):
                taken |= names_in(node.value)
                node.value = ast.Constant(None)
        is_left = self.has_output_left or self._holds_expected(trees)
        return RewrittenCase(self.expectations, bool(self.expectations) and not is_left)

    def _holds_expected(self, trees: Sequence[ast.AST]) -> bool:
        """Whether it still compares something with a value that the test spells out."""
        names = (n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Name))
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        for node in (found for tree in trees for found in comparisons_in(tree)):
            sides = node.args if isinstance(node, ast.Call) else [node.left, *node.comparators]
            if any(self._is_spelled_out(side) or names_in(side) & own for side in sides):
                return True
        return False

    def _is_spelled_out(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Call):
            return bool(node.args) and all(map(self._is_spelled_out, node.args))
        return self.parting.is_constant(node) and ast.unparse(node) != "None"


def _rewriter(tree: ast.AST, whole: ast.AST, is_hidden: bool, changing: set[str]) -> _Rewriter:
    """For a case's tree, which is within the whole of its code."""
    fixed = {name for name, count in _bindings(tree).items() if count == 1} - changing
    words = {getattr(n, "attr", None) or getattr(n, "id", "") for n in ast.walk(tree)}
    imports = (n for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom))
    has_modules = not all(USUAL_IMPORT.match(ast.unparse(node)) for node in imports)
    # What the test brings along is not among the notebook's variables, so it may do anything,
    # as a test that takes `env` may.
    sets_attribute = any(
        isinstance(n, ast.Attribute) and not isinstance(n.ctx, ast.Load) for n in ast.walk(tree)
    )
    is_known = tree is whole and not has_modules and not sets_attribute
    names = sorted(words - {""}) if is_known else ["env"]
    return _Rewriter(is_hidden, fixed, _imported(whole), names)


def _is_straight(function: ast.FunctionDef) -> bool:
    """Whether each of its statements is reached, unless one raises."""
    exits = ast.Return, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal
    inner = (node for node in function.body if not isinstance(node, ast.FunctionDef))
    return not any(isinstance(found, exits) for node in inner for found in ast.walk(node))


def _doctest(code: str, is_hidden: bool, changing: set[str]) -> tuple[str, RewrittenCase]:
    examples = doctest.DocTestParser().get_examples(dedent(code))
    trees = [ast.Module(ast.parse(e.source, mode="single").body, []) for e in examples]
    whole = ast.Module([node for tree in trees for node in tree.body], [])
    # `_` is the last value that was shown, and a rewritten comparison shows another.
    if not all(tree.body for tree in trees) or "_" in _loaded(trees) - _bindings(whole).keys():
        return code, UNCHANGED
    rewriter = _rewriter(whole, whole, is_hidden, changing)
    defined = {node.name for node in whole.body if isinstance(node, ast.FunctionDef)}
    uses = Counter(node.id for node in ast.walk(whole) if isinstance(node, ast.Name))
    wants = []
    for example, tree in zip(examples, trees, strict=True):
        match tree.body, whole.body[-1]:
            # How `otter assign` writes a test that is a function.
            case [ast.FunctionDef(name, decorator_list=[]) as test], ast.Expr(
                ast.Call(ast.Name(ran))
            ):
                is_plain = not examples[-1].want and not examples[-1].options
                if name == ran and uses[name] == 1 and is_plain and _is_straight(test):
                    rewriter.statements(test.body)
        wants.append(rewriter.example(example, tree, defined))
    if unsettled := rewriter.unsettled(trees):
        return _doctest(code, is_hidden, changing | unsettled)
    case = rewriter.finish(trees)
    written = map(_example_text, examples, trees, wants)
    return "".join(written) if case.expectations else code, case


def _example_text(example: doctest.Example, tree: ast.Module, want: str) -> str:
    source = "; ".join(ast.unparse(ast.fix_missing_locations(node)) for node in tree.body)
    names = {flag: name for name, flag in doctest.OPTIONFLAGS_BY_NAME.items()}
    options = [f"+{names[flag]}" for flag, is_on in example.options.items() if is_on]
    source += f"  # doctest: {', '.join(options)}" if options else ""
    return ">>> " + source.replace("\n", "\n... ") + "\n" + want


def _doctests(module: ast.Module, hidden: Sequence[bool]) -> list[RewrittenCase]:
    """Rewrite a file in the OK format, if it holds nothing but literals."""
    values = {}
    for node in module.body:
        match node:
            case ast.Assign([ast.Name(name)], value):
                values[name] = ast.literal_eval(value)
            case ast.Expr(ast.Constant()):
                pass
            case _:
                raise ValueError("not a literal")
    if not values.get("OK_FORMAT", True):
        raise ValueError("not in the OK format")
    cases = []
    for case, is_hidden in zip(values["test"]["suites"][0]["cases"], hidden, strict=True):
        try:
            case["code"], rewritten = _doctest(case["code"], is_hidden, set())
        except (SyntaxError, ValueError):
            rewritten = UNCHANGED
        cases.append(rewritten)
        if is_hidden:
            case.update(dict.fromkeys(MESSAGES))
    module.body = ast.parse("\n".join(f"{name} = {v!r}" for name, v in values.items())).body
    return cases


def _case_functions(module: ast.Module) -> list[ast.FunctionDef]:
    functions = (node for node in module.body if isinstance(node, ast.FunctionDef))
    return [f for f in functions if list(map(called, f.decorator_list)) == ["test_case"]]


def _functions(
    module: ast.Module, hidden: Sequence[bool], changing: set[str]
) -> list[RewrittenCase]:
    """Rewrite a file in the exception format."""
    original, bound = deepcopy(module.body), _bindings(module)
    functions = _case_functions(module)
    if any(bound[function.name] > 1 for function in functions):
        raise ValueError("a case is replaced")
    shared = _rewriter(module, module, False, changing)
    for node in module.body:
        shared.define(node)
    others = [node for node in module.body if node not in functions]
    helpers = _bindings(ast.Module(others, [])).keys() - {"np", "pd", "math", "test_case"}
    rewriters = []
    for function, is_hidden in zip(functions, hidden, strict=True):
        uses_helpers = names_in(function) & (helpers - shared.constants.keys())
        rewriter = _rewriter(function, module if uses_helpers else function, is_hidden, changing)
        rewriter.imported |= shared.imported
        rewriter.constants |= shared.constants
        if _is_straight(function):
            rewriter.statements(function.body)
        rewriters.append(rewriter)
        shared.expectations += rewriter.expectations
        for word in getattr(function.decorator_list[0], "keywords", ()):
            if is_hidden and word.arg in MESSAGES:
                word.value = ast.Constant(None)
    pairs = list(zip(rewriters, functions, strict=True))
    if unsettled := shared.unsettled([module]).union(*(r.unsettled([f]) for r, f in pairs)):
        module.body = original
        return _functions(module, hidden, changing | unsettled)
    cases = [rewriter.finish([function]) for rewriter, function in pairs]
    shared.finish([module])
    return cases


def protect(source: str, hidden: Sequence[bool]) -> tuple[Protected | None, int]:
    """A test as it is to be run, unless that is as it stands, and how many cases are protected."""
    try:
        module = ast.parse(source)
        has_functions = _case_functions(module)
        cases = _functions(module, hidden, set()) if has_functions else _doctests(module, hidden)
        rewritten = ast.unparse(ast.fix_missing_locations(module))
    except (SyntaxError, ValueError, KeyError, TypeError, RecursionError):
        return None, 0
    expectations = [case.expectations for case in cases]
    if OPTED_OUT.search(source) or not any(expectations):
        return None, 0
    return Protected(rewritten, expectations, list(hidden)), sum(c.is_protected for c in cases)
