"""Pages from templates, with Markdown and with mathematics as MathML, which needs no network."""

from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..gradebook.standing import figure
from .documents import tidied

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


@lru_cache(16384)
def mathml_of(latex: str, display: bool) -> str:
    try:
        mathml = convert(latex, display="block" if display else "inline")
    except Exception:
        return f"<code>{escape(latex)}</code>"
    for written, better in TOUCH_UPS.items():
        mathml = mathml.replace(written, better)
    return str(mathml)


def _mathematics(latex: str, options: dict[str, Any]) -> str:
    return mathml_of(latex, options["display_mode"])


def _parser(*, html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": html}).enable("table")
    options: dict[str, Any] = {"allow_labels": False, "double_inline": True}
    return parser.use(dollarmath_plugin, renderer=_mathematics, **options)


def _html_block(_: Any, tokens: Any, place: int, *__: Any) -> str:
    """Jupyter finds mathematics inside HTML too."""
    return str(_AS_IN_JUPYTER.renderInline(tokens[place].content))


_MARKDOWN, _AS_IN_JUPYTER = _parser(html=False), _parser(html=True)
_AS_IN_JUPYTER.use(amsmath_plugin, renderer=lambda latex: mathml_of(latex, True))
_AS_IN_JUPYTER.add_render_rule("html_block", _html_block)


@lru_cache(4096)
def markdown(text: str, is_document: bool = False) -> Markup:
    """The text of a document was written for Jupyter, and may hold HTML and headings."""
    return Markup(tidied(_AS_IN_JUPYTER.render(text)) if is_document else _MARKDOWN.render(text))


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
