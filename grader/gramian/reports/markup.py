"""Pages from templates, with Markdown and with mathematics as MathML, which needs no network."""

from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..grading.result import figure


@lru_cache(4096)
def _mathml(latex: str, display: bool) -> str:
    try:
        return str(convert(latex, display="block" if display else "inline"))
    except Exception:
        return f"<code>{escape(latex)}</code>"


def _mathematics(latex: str, options: dict[str, Any]) -> str:
    return _mathml(latex, options["display_mode"])


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=_mathematics, allow_labels=False, double_inline=True)


@lru_cache(4096)
def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))


_PAGES = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_PAGES.filters.update(markdown=markdown, figure=figure)


def page(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(values)
