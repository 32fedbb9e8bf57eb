"""Pages from templates, with Markdown and with mathematics as MathML, which needs no network."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..gradebook.standing import figure

# Browsers draw only MathML Core. There, these look more like TeX's arrows, bars and norms.
ACCENT = '<mo stretchy="false" class="accent">{}</mo></mover>'
NORM = '<mo stretchy="false" lspace="0" rspace="0">‖</mo>'
SIGN = '<mo form="prefix">−</mo>'
TOUCH_UPS = {
    '<mo stretchy="true">&#x02192;</mo></mover>': ACCENT.format("→"),
    '<mo stretchy="true">&#x000AF;</mo></mover>': ACCENT.format("–"),
    "<mo>&#x02016;</mo>": NORM,
    '<mo fence="false" stretchy="false">&#x02016;</mo>': NORM,
    '<mo stretchy="false">&#x00028;</mo><mo>&#x02212;</mo>': f'<mo stretchy="false">(</mo>{SIGN}',
    "<mtd><mo>&#x02212;</mo>": f"<mtd>{SIGN}",
    "<mo>&#x0002A;</mo>": "<mo>∗</mo>",
}

# A number that stands by itself, and so means nothing to Markdown or LaTeX but its digits.
NUMBER = re.compile(r"(?<=[ $({\[-])([0-9]+(?:\.[0-9]+)?)(?![\w.])")
STAND_IN = "908172"


def _by_pattern(render: Callable[[str], str]) -> Callable[[str], str]:
    """Students' texts differ mostly in their numbers, so render a pattern once and fill it in."""

    @lru_cache(4096)
    def pieces(words: tuple[str, ...]) -> list[str] | None:
        """What is rendered around the numbers, alternating with their places in the text."""
        places = [f"{place:03}" for place in range(len(words) - 1)]
        pattern = words[0] + "".join(
            STAND_IN + p + w for p, w in zip(places, words[1:], strict=True)
        )
        found = re.split(STAND_IN + "([0-9]{3})", render(pattern))
        # Otherwise a stand-in was taken apart or restyled, as in \mathbb{1}.
        return found if sorted(found[1::2]) == places else None

    def filled(text: str) -> str:
        split = NUMBER.split(text)
        if STAND_IN in text or not (found := pieces(tuple(split[::2]))):
            return render(text)
        return "".join(split[2 * int(p) + 1] if i % 2 else p for i, p in enumerate(found))

    return filled


def mathml_of(latex: str, display: bool) -> str:
    try:
        mathml = convert(latex, display="block" if display else "inline")
    except Exception:
        return f"<code>{escape(latex)}</code>"
    for written, better in TOUCH_UPS.items():
        mathml = mathml.replace(written, better)
    return str(mathml)


_inline = _by_pattern(lambda latex: mathml_of(latex, False))
_block = _by_pattern(lambda latex: mathml_of(latex, True))


def _mathematics(latex: str, options: dict[str, Any]) -> str:
    return _block(latex) if options["display_mode"] else _inline(latex)


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=_mathematics, allow_labels=False, double_inline=True)
_html = _by_pattern(_MARKDOWN.render)


@lru_cache(512)
def markdown(text: str) -> Markup:
    return Markup(_html(text))


def points(score: float | None) -> str:
    return "–" if score is None else figure(round(score, 2) + 0.0)


_PAGES = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_PAGES.filters.update(markdown=markdown, figure=figure, points=points)


def page(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(values)
