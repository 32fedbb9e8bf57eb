"""Feedback as plain text, for Gradescope and for spreadsheets."""

import re
from functools import cache, lru_cache
from typing import Any

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from ..authoring.marks import Outcome
from ..gradebook.standing import PartStanding, Stop

PIECES = re.compile(r"(`{3,})\w*\n(.*?)\n\1|`([^`]+)`|\$\$?(.+?)\$\$?|\*{1,2}|!\[.*?\)", re.DOTALL)


def _fraction(node: Any, l2tobj: Any) -> str:
    parts = (l2tobj.node_arg_to_text(node, number).strip() for number in (0, 1))
    return "({})".format(" / ".join(f"({p})" if re.search(r"[^\w.]", p) else p for p in parts))


def _name(node: Any) -> str:
    return "" if node.macroname in ("left", "right", "displaystyle") else f"{node.macroname} "


@cache
def _converter() -> Any:
    context = get_default_latex_context_db()
    own = {"|": "‖", "frac": _fraction, "tfrac": _fraction, "dfrac": _fraction, "vec": "%s"}
    macros = [MacroTextSpec(name, simplify_repl=text) for name, text in own.items()]
    context.add_context_category("ours", macros=macros, prepend=True)
    # By default an unknown macro, such as the determinant, would vanish and change the meaning.
    context.set_unknown_macro_spec(MacroTextSpec("", simplify_repl=_name))
    return LatexNodes2Text(context, strict_latex_spaces={"between-latex-constructs": True})


def _piece(found: re.Match[str]) -> str:
    if latex := found[4]:
        grouped = re.sub(r"([_^])\{([^{}]*[-+/=,_^ ][^{}]*)\}", r"\1(\2)", latex)
        return " ".join(_converter().latex_to_text(grouped).split())
    return found[2] or found[3] or ""


@lru_cache(4096)
def plain_text(markdown: str) -> str:
    return PIECES.sub(_piece, markdown)


def stop_in_words(stop: Stop) -> str:
    lines = f"In {stop.where}: {stop.message}" if stop.where else stop.message
    return "\n".join(filter(None, [lines, stop.code and f"    {stop.code}", stop.hint]))


def diagnosis(part: PartStanding) -> list[str]:
    """The paragraphs that a student is told about an answer. The first has its verdict."""
    if not part.outcome:
        return []
    said = [f"{m.name[:1].upper()}{m.name[1:]}. {plain_text(m.feedback)}" for m in part.mistakes]
    said = said or [f"{part.outcome.value.capitalize()}."]
    said += filter(None, [part.detail, part.stop and stop_in_words(part.stop)])
    if part.changed_later:
        said.append(
            "It was changed later in the notebook. What counts is its value at its last check."
        )
    if part.override:
        decided = f"{part.override.by or 'Staff'} marked this. {part.override.comment}"
        said = [decided.strip(), *(said[1:] if part.outcome is Outcome.AWAITING else said)]
    return said
