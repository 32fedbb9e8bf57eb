"""Commands for before the deadline."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .. import platforms
from ..choices import names_in
from .group import PATH, folder_argument, gramian

if TYPE_CHECKING:
    from ..release.build import Built
    from ..sources.otter.importing import Imported


def tell_built(built: "Built") -> None:
    click.echo(
        f"Built and verified {built.students} {built.medium}s of {built.parts} parts, "
        f"{built.points:g} points."
    )


def _tell_imported(folder: Path, found: "Imported") -> None:
    click.echo(f"Imported {found.tests} tests, {found.points:g} points, into {folder}.")
    click.echo(
        f"{found.protected_cases} of {found.cases} cases are protected: "
        "they are judged outside the notebook's process."
    )
    if found.notes:
        click.echo("Not as in otter:", err=True)
    for note in found.notes:
        click.echo(f"  {note}", err=True)
    click.echo(f"A {folder / 'roster.csv'} is optional. Next, run:")
    click.echo(f"  gramian grade {folder} SUBMISSIONS")


@gramian.command()
@folder_argument
@click.option("--template", metavar="NAME", help="A ready assignment.  [default: starter]")
@click.option("--from-otter", "otter", type=PATH, metavar="ZIP", help="An otter autograder zip.")
@click.option(
    "--from-notebook", "notebook", type=PATH, metavar="FILE", help="An otter-assign master."
)
def new(folder: Path, template: str | None, otter: Path | None, notebook: Path | None) -> None:
    """Start an assignment: a ready one, your own notebook, or one imported from otter."""
    from ..assignment.new import new

    started = new(folder, template, otter, notebook)
    if not isinstance(started, list):
        return _tell_imported(folder, started)
    for line in started:
        click.echo(line)
    click.echo(f"Started {folder / 'assignment.toml'}. Put your class in {folder / 'roster.csv'},")
    click.echo("as your LMS saves it (or in roster.xlsx), then run:")
    return click.echo(f"  gramian build {folder}")


@gramian.command()
@folder_argument
@click.option(
    "--renamed", multiple=True, metavar="OLD=NEW", help="An exercise, a part or the assignment."
)
@click.option("--dropped", multiple=True, metavar="OLD", help="It was replaced, and not renamed.")
@click.option("--afresh", is_flag=True, help="Make a copied folder an assignment of its own.")
def build(folder: Path, renamed: tuple[str, ...], dropped: tuple[str, ...], afresh: bool) -> None:
    """Draw and verify every student's notebook, into DIR/release."""
    from ..assignment.afresh import how_to_undo
    from ..release.build import build

    if any(pair.count("=") != 1 for pair in renamed):
        raise click.UsageError("--renamed takes the old name and the new one, as in OLD=NEW")
    names = dict(pair.split("=") for pair in renamed)
    built = build(folder, renamed=names, dropped=dropped, afresh=afresh)
    if built.set_aside:
        click.echo(how_to_undo(built.set_aside))
    if built.imported:
        zipped = built.release / "staff" / "gradescope.zip"
        return click.echo(f"Upload {zipped} to Gradescope. It is worth {built.points:g} points.")
    for remark in built.remarks:
        click.echo(remark)
    tell_built(built)
    if built.without_email:
        click.echo(
            f"Note: {built.without_email} of {built.students} students have no email in the "
            "roster, so Gradescope can match them only if their id is their SID there."
        )
    for step, path in built.next_steps.items():
        click.echo(f"{step:<23} {built.release / path}")
    return click.echo(f"Back up the secret      gramian pack {folder}")


@gramian.command()
@folder_argument
@click.option("--out", required=True, type=PATH, metavar="FOLDER", help="Where to write them.")
@click.option("--seed", default=0, help="Another seed gives another class.")
@click.option(
    "--as",
    "platform",
    type=click.Choice([*names_in(platforms)], False),
    help="Lay them out as this platform's download.",
)
def simulate(folder: Path, out: Path, seed: int, platform: str | None) -> None:
    """Write a class's submissions, with realistic mistakes."""
    from ..release.simulate import simulate

    click.echo(f"Wrote {simulate(folder, out, seed, platform)} submissions to {out}.")
    click.echo(f"Try: gramian grade {folder} {out}   (and --start-over when the real ones come)")


@gramian.command()
@folder_argument
@click.argument("submission", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--as", "submitters", multiple=True, metavar="EMAIL", help="The submitter, or an SID."
)
def rehearse(folder: Path, submission: Path, submitters: tuple[str, ...]) -> None:
    """Show what Gradescope would show for a notebook."""
    from ..gradescope.rehearse import rehearse

    click.echo(rehearse(folder, submission, list(submitters)))


@gramian.command()
@folder_argument
@click.argument("file", type=PATH, required=False)
def pack(folder: Path, file: Path | None) -> None:
    """Put the secret, roster, keys and results in one file."""
    from ..gradebook.pack import pack

    click.echo(
        f"Wrote {pack(folder, file)}. It holds the keys and grades: share it with staff only."
    )


@gramian.command()
@folder_argument
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Set aside DIR's own work and marks, and not merge.")
def unpack(folder: Path, file: Path, replace: bool) -> None:
    """Restore a pack into a clone of the assignment, keeping what the clone has too."""
    from ..gradebook.pack import unpack

    click.echo("\n".join(unpack(folder, file, replace=replace)))
