"""The command that all the others belong to."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
folder_argument = click.argument("folder", metavar="DIR", type=PATH)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gramian")
def gramian() -> None:
    """Give every student their own notebook, and grade the class in seconds.

    Start with `gramian demo`. The usual order is new, build, grade.
    """
