"""Notebook cells, test files and scripts, from a package's folder of templates."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined


def renderer(package: str) -> Callable[..., str]:
    """A function from a template's name, and its values by keyword, to its text."""
    templates = Environment(
        loader=PackageLoader(package, "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    # Otter reads test files in the locale's encoding, so they hold only ASCII.
    templates.filters["python"] = ascii
    return lambda template, **values: templates.get_template(f"{template}.jinja").render(values)
