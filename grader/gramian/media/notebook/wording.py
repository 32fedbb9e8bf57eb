"""The notebook's words for each kind of answer: how to give it, and its unanswered cell."""

from typing import Any

import numpy as np

from ...answers.forms import shape_in_words
from ...answers.snapshots import kind
from ...answers.values import PLACEHOLDER, Labels
from ...authoring import labels
from ...authoring.accuracy import digits_needed, tolerance_in_words
from ...authoring.code import briefly, size_in_words
from ...authoring.comparing import described, shown
from ...authoring.kinds.behaviour import Behaviour, Tried, ValueFunction
from ...authoring.kinds.choice import Choice
from ...authoring.kinds.dimensions import Dimensions
from ...authoring.kinds.expression import Expression
from ...authoring.kinds.function import Function
from ...authoring.kinds.inspected import Inspected
from ...authoring.kinds.numeric import Numeric
from ...authoring.kinds.plot import Plot
from ...authoring.kinds.property import Property
from ...authoring.kinds.select_all import SelectAll
from ...authoring.kinds.true_false import TrueFalse
from ...authoring.kinds.value import Value
from ...authoring.kinds.written import Written
from ...authoring.lettering import lettered
from ...authoring.part import AnswerSpec, Part
from ...authoring.typeset import as_it_is, is_shown_whole, verbatim

# A prompt describes an argument whose source is longer.
LONGEST_EXAMPLE = 600
# By number of dimensions.
ARRAYS = "a number", "a vector (a list or an array)", "a matrix (an array or a list of rows)"
MATCHES = {
    "labels": " Rows are matched by their labels, in any order.",
    "order": " The order of the rows matters, and their labels do not.",
    "labels and order": " Both the order of the rows and their labels matter.",
    "any order": " Neither the order of the rows nor their labels matter.",
}


def _by_labels(wanted: Labels) -> str:
    """The sentence on labels. It sorts the labels, whose order may tell of the key."""
    if not wanted:
        return ""
    axes = " by ".join(labels.in_code(tuple(sorted(axis))) for axis in wanted if axis)
    return f" A Series or DataFrame is matched by its labels, in any order: {axes}."


def _listed(spec: AnswerSpec) -> str:
    return "\n".join(f"- {lettered(letter, text)}" for letter, text in spec.options.items())


def _earlier_parts(spec: AnswerSpec) -> str:
    return " and ".join(f"`{name}`" for name in spec.builds_on)


def _true_false(name: str, spec: AnswerSpec) -> str:
    if len(spec.options) == 1:
        return f"> {spec.options['A']}\n\n*Set `{name}` to `True` or `False`.*"
    return (
        f"{_listed(spec)}\n\n*Set `{name}` to a list with `True` or `False` for each statement, in "
        "the order shown. You earn the share of the true statements that you call true, less the "
        "share of the false ones that you call true, and never less than zero. So giving them all "
        "the same answer earns nothing. A blank counts as a wrong verdict.*"
    )


def _numeric(name: str, spec: AnswerSpec) -> str:
    text = (
        f"Set `{name}` to {ARRAYS[len(spec.shape)]}. {'Each entry' if spec.shape else 'It'} must "
        f"be {tolerance_in_words(spec.tolerance, spec.absolute)}, so "
        f"{digits_needed(spec.tolerance)} significant digits are enough."
    )
    if spec.builds_on:
        text += (
            f" Right work from a serious attempt at {_earlier_parts(spec)} also earns full marks, "
            "unless it only gives zero or repeats a given."
        )
    return f"*{text}{_by_labels(spec.labels)}*"


def _property(name: str, spec: AnswerSpec) -> str:
    text = (
        f"Set `{name}` to {shape_in_words(spec.shape)}. Any answer that meets all the requirements "
        f"earns full marks. Each must hold to within {spec.tolerance:g} times the larger of its "
        "required value and 1 (or your largest entry, if that is below 1), so write `1 / 3` rather "
        "than a rounded decimal."
    )
    if spec.is_scaled:
        text += " For a quantity that is far below 1, its own size takes the place of 1."
    return f"*{text}{_by_labels(spec.labels)}*"


def _expression(name: str, spec: AnswerSpec) -> str:
    variables = ", ".join(f"`{variable}`" for variable in spec.variables)
    text = (
        f"Set `{name}` to a formula in quotes, written as in numpy, in terms of {variables}. It "
        "may use `+`, `-`, `*`, `/`, `**`, `@`, `.T` and functions such as `inv`, `norm`, `sqrt`, "
        "`sum` and `eye`."
    )
    if spec.vectors:
        text += " Vectors may be flat, as in `u @ v` and `outer(u, v)`, or columns: `u @ v.T`."
    return f"*{text} Any formula that gives the right values on hidden examples earns full marks.*"


def _argument(name: str, value: Any) -> str:
    is_numeric = isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and value.ndim <= 2
    if is_numeric and value.size and is_shown_whole(value):
        return f"`{name}` $= {as_it_is(value)}$"
    source = briefly(value, LONGEST_EXAMPLE)
    return f"`{name} = {source}`" if source else f"`{name}` ({size_in_words(value)})"


def _function(part: Function, spec: AnswerSpec) -> str:
    given = ", ".join(map(_argument, spec.variables, part.example))
    result, order = part.example_result
    example = labels.shown(f"For example, given {given}, it returns {result}.", order)
    within = tolerance_in_words(spec.tolerance, spec.absolute)
    if spec.is_scaled:
        within += " (or negligible beside the other numbers, where that is zero)"
    by_label = " A Series or DataFrame is matched by its labels." if spec.labels else ""
    return (
        f"{example}\n\n*It is marked on other inputs, where every number that it returns must be "
        f"{within}. It must not change its arguments.{by_label}*"
    )


def _compared(part: Inspected, spec: AnswerSpec) -> str:
    """The sentences on how data is compared with the key."""
    of = kind(part.keys[0])
    text = MATCHES[part.match] if of in ("series", "table") else ""
    if of == "table":
        text += " Columns are matched by name, in any order."
    if of == "sequence":
        text = " The order does not matter." if part.match == "any order" else " The order matters."
    within = tolerance_in_words(spec.tolerance, spec.absolute)
    text += " Text must be exact" + ("." if of == "text" else f", and numbers {within}.")
    if spec.builds_on:
        earlier = _earlier_parts(spec)
        text += f" Right work from a serious attempt at {earlier} also earns full marks."
    return text


def _tried(part: Tried, spec: AnswerSpec) -> str:
    given = ", ".join(map(_argument, part.argument_names, part.example))
    example = f"For example, given {given}, it returns:\n\n{shown(part.keys[0])}\n\n"
    if isinstance(part, Behaviour):
        # What a fitted model predicts would give its parameters away.
        example = example if isinstance(part.answer, type) and given else ""
        opening = f"`{part.name}` is marked by what this function returns when it is given it:"
        use = f"{opening}\n\n{verbatim(part.use_source)}\n\n"
        return f"{use}{example}*It is tried on hidden inputs.{_compared(part, spec)}*"
    rules = "It is marked on other inputs, and must not change its arguments."
    return f"{example}*{rules}{_compared(part, spec)}*"


def _plot(part: Plot, spec: AnswerSpec) -> str:
    text = (
        f"Set `{part.name}` to one matplotlib or plotly figure, such as the `fig` of "
        "`fig, ax = plt.subplots()`. Only its data is marked. It must have a marker for each "
        "point, and no other markers."
    )
    if part.line:
        text += (
            " The line must run from the leftmost point to the rightmost, and be right to within "
            f"{spec.tolerance:.0%} of the plot's height. Any other line counts against it, except "
            "a vertical one or, beside a sloping line, a horizontal one."
        )
    if spec.builds_on:
        earlier = _earlier_parts(spec)
        text += f" The right line for a serious attempt at {earlier} also earns full marks."
    return f"*{text}*"


def instructions(part: Part) -> str:
    """The Markdown that follows the prompt: how to answer, and how that is judged."""
    if part.instructions is not None:
        return part.instructions
    name, spec = part.name, part.answer_spec
    match part:
        case Choice():
            return f"{_listed(spec)}\n\n*Set `{name}` to the letter of your choice, in quotes.*"
        case SelectAll():
            return (
                f"{_listed(spec)}\n\n*Set `{name}` to the letters of all that apply, in quotes and "
                "separated by commas. You earn the share of the right options that you select, "
                "less the share of the wrong ones that you select, and never less than zero. So "
                "selecting all of them, or none, earns nothing.*"
            )
        case TrueFalse():
            return _true_false(name, spec)
        case Dimensions():
            return (
                f"*Set `{name}` to a pair of whole numbers, `(rows, columns)`, or to "
                '`"undefined"` if there is no such thing. A column vector has 1 column, and a '
                "single number has 1 row and 1 column.*"
            )
        case Property():
            return _property(name, spec)
        case Numeric():
            return _numeric(name, spec)
        case Expression():
            return _expression(name, spec)
        case Function():
            return _function(part, spec)
        case Value():
            wanted = described(part.keys[0]).replace("a table", "a DataFrame")
            return f"*Set `{name}` to {wanted}.{_compared(part, spec)}*"
        case Tried():
            return _tried(part, spec)
        case Plot():
            return _plot(part, spec)
        case Written():
            return (
                f"*Write your answer to `{name}` in the text cell below: double-click it to edit. "
                "A person will mark it.*"
            )
    return ""


def stub(part: Part) -> str:
    """What the answer cell holds in a handout."""
    match part:
        case TrueFalse() if len(part.claims) > 1:
            return f"{part.name} = [{', '.join('...' for _ in part.claims)}]"
        case Expression():
            return f'{part.name} = "..."'
        case Function() | ValueFunction():
            return f"def {part.name}({part.signature}):\n    ..."
        case Written():
            return PLACEHOLDER
    return f"{part.name} = ..."
