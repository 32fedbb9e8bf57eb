"""Markdown with mathematics as plain text, which Gradescope is sure to show as it is."""

import re
from functools import cache
from typing import Any

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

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


def plain_text(markdown: str) -> str:
    return PIECES.sub(_piece, markdown)
