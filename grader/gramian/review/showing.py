"""A student's answer as staff see it. Nothing in it can run, link or load."""

import base64
import re
from collections.abc import Callable, Sequence
from typing import Any
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..answers.forms import Array, WrongFormError, read_figure
from ..answers.values import Plain
from ..authoring.kinds.plot import Plot
from ..authoring.kinds.written import Written
from ..authoring.picture import Picture
from ..grading.result import Marked
from ..reports.markup import markdown, mathml_of

MAX_RENDERED, MAX_FORMULA = 20_000, 2_000
TAG = re.compile(
    "math|mrow|m[inos]|mtext|mspace|msu[bp]|msubsup|mfrac|msqrt|mroot|mover|munder|munderover"
    "|mtable|mt[rd]|mstyle|mpadded|mphantom|menclose"
)
ATTRIBUTE = re.compile(
    "display|displaystyle|mathvariant|stretchy|fence|form|accent|[lr]space|minsize|maxsize"
    "|linethickness|columnalign|scriptlevel|movablelimits|notation|width"
)
# How each kind of picture starts. None of these can hold a script or a link.
RASTERS = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"(?s)RIFF....WEBP",
}


def _mathematics(latex: str, options: dict[str, Any]) -> str:
    """The converter passes markup through \\text and links through \\href, so it is sifted."""
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_FORMULA:
        return as_typed
    try:
        root = ElementTree.fromstring(mathml_of(latex, options["display_mode"]))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if not TAG.fullmatch(element.tag):
                return as_typed
            element.attrib = {
                name: value
                for name, value in element.items()
                if ATTRIBUTE.fullmatch(name) or (name, value) == ("class", "accent")
            }
        return ElementTree.tostring(root, "unicode")
    except (ElementTree.ParseError, RecursionError):
        return as_typed


_WORDS = MarkdownIt("commonmark", {"html": False}).enable("table")
_WORDS.disable(["image", "link", "autolink", "reference"])
_WORDS.use(dollarmath_plugin, renderer=_mathematics, allow_labels=False, double_inline=True)


def students_markdown(text: str) -> Markup:
    rest = Markup("<pre>{}</pre>").format(text[MAX_RENDERED:]) if text[MAX_RENDERED:] else ""
    return Markup(_WORDS.render(text[:MAX_RENDERED])) + rest


def picture_address(data: bytes) -> str | None:
    """A data address, if it is a raster picture. Its contents decide that, and not its name."""
    kind = next((kind for kind, start in RASTERS.items() if re.match(start, data)), None)
    return kind and f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _drawn(value: Plain) -> Markup:
    def draw(figure: Any, markers: Array, lines: Sequence[Array]) -> None:
        axes = figure.subplots()
        axes.scatter(*markers.T, s=14)
        for line in lines[:20]:
            axes.plot(*line.T, color="#b3261e")

    try:
        data = read_figure(value, needs_line=False)
        picture = Picture("The markers and lines of the figure", lambda f: draw(f, *data), (4, 3))
        return markdown(picture.markdown)
    except (WrongFormError, ValueError, OverflowError):
        return Markup()


def side_by_side(marked: Marked, own_text: Callable[[Marked, str], Markup]) -> dict[str, Markup]:
    """What was given and what was expected, under their headings."""
    part, value = marked.item.part, marked.answer.value
    if isinstance(part, Written) and isinstance(value, str):
        model = own_text(marked, part.answer)
        return {"Answer": students_markdown(value.strip()), "Model answer": model}
    try:
        compared = part.for_staff().compare(marked.answer) if part else {}
    except Exception:
        # The key is at fault, which is why a person is looking.
        return {}
    sides = {heading: students_markdown(text) for heading, text in compared.items()}
    if isinstance(part, Plot):
        for heading, figure in zip(sides, (value, next(part.samples()).answer.value), strict=True):
            sides[heading] += _drawn(figure)
    return sides
