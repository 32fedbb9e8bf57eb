"""The command that takes grades and feedback out."""

from pathlib import Path
from typing import Any

import click

from .. import platforms
from ..choices import module_in, names_in
from ..exports import formats
from .grading import say
from .group import PATH, folder_argument, gramian


class _Destination(click.types.StringParamType):
    def get_metavar(self, *_: Any, **__: Any) -> str:
        """Only this command's help pays for importing the platforms."""
        found = {name: module_in(name, platforms, formats) for name in names_in(platforms, formats)}
        return f"[{'|'.join(name for name in found if hasattr(found[name], 'write'))}]"


@gramian.command()
@folder_argument
@click.option("--to", required=True, type=_Destination())
@click.option("--out", type=PATH, metavar="FILE", help="[default: in DIR/exports]")
@click.option(
    "--sheet",
    type=PATH,
    metavar="FILE",
    help="Canvas's gradebook or Moodle's grading worksheet, if that is not the roster.",
)
@click.option("--column", default="", metavar="TITLE", help="The assignment's title in Canvas.")
@click.option("--no-penalties", is_flag=True, help="Leave late penalties for the LMS to deduct.")
@click.option("--keys", is_flag=True, help="Show keys in feedback, though no due date is set.")
@click.option("--rehearsal", is_flag=True, help="Let simulated submissions in, to try it out.")
def export(folder: Path, to: str, no_penalties: bool, **options: Any) -> None:
    """Write final grades for an LMS, or pack the feedback."""
    from ..exports.write import export

    for line in export(folder, to.lower(), penalties=not no_penalties, **options):
        say(line)
