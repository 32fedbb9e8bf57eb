"""Measure Gramian beside otter and nbgrader, and write docs/performance.md."""

import compileall
import tempfile
import time
import traceback
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import click
import page
from rows import table
from trial import Trial

SECTIONS = (
    *("grade", "plots", "build", "cold", "imported", "master"),
    *("jobs", "growth", "faults", "commands", "inputs"),
)


def run(name: str, scale: float) -> None:
    rows, began, shown = [], time.monotonic(), 0
    with tempfile.TemporaryDirectory() as folder:
        for row in import_module(f"sections.{name}").run(Trial(Path(folder), scale)):
            rows.append(row)
            lines = table(rows)
            click.echo("\n".join(lines[shown:]))
            shown = len(lines)
    click.echo(f"\nThe section took {time.monotonic() - began:.0f} s.")
    if scale == 1:
        page.record(name, rows)


@click.command(help=__doc__, epilog=f"Sections: {', '.join(SECTIONS)}. The default is all.")
@click.argument("names", metavar="[SECTION]...", nargs=-1, type=click.Choice(SECTIONS))
@click.option(
    "--scale",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    help="Multiply class sizes and repeats. Only a run at 1 changes the page.",
)
def main(names: tuple[str, ...], scale: float) -> None:
    # As pip would, whatever PYTHONDONTWRITEBYTECODE says.
    for package in ("gramian", "gramian_exercises", "gramian_reference"):
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=1)
    failed = []
    for name in names or SECTIONS:
        click.echo(f"\n## {name}\n")
        try:
            run(name, scale)
        except Exception:
            traceback.print_exc()
            failed.append(name)
    if failed:
        raise click.ClickException(f"these sections failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
