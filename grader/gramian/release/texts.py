"""The text of notebooks' fixed cells, and of test files."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from .pins import versions_in_words

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
# Otter reads test files in the locale's encoding, so they hold only ASCII.
_TEMPLATES.filters["python"] = ascii
_TEMPLATES.globals["versions_in_words"] = versions_in_words


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)
