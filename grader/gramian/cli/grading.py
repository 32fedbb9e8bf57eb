"""Commands that make grades."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..choices import MAX_JOBS
from .group import PATH, folder_argument, gramian
from .preparing import tell_built

if TYPE_CHECKING:
    from ..grading.pipeline import Graded

MAX_LISTED = 10

times_option = click.option(
    "--times", type=PATH, metavar="FILE", help="A table of students and when each submitted."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="[default: all cores]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the notebooks on this Dask cluster."
)
unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run students' code as you, with your files open."
)


def say(line: str) -> None:
    """Students' text cannot steer the terminal."""
    click.echo("".join(sign if sign.isprintable() else " " for sign in line))


def tell_changes(graded: "Graded", most: int | None = None) -> None:
    for change in graded.changes[:most]:
        say(f"  {change}")
    if most and len(graded.changes) > most:
        click.echo(f"  and {len(graded.changes) - most} more, in {graded.results / 'changes.csv'}")


def tell_graded(graded: "Graded") -> None:
    from ..gradebook.flags import Flag
    from ..gradebook.standing import Status

    rows = graded.standings
    counts = Counter(row.status.value for row in rows)
    final = [row for row in rows if row.status is Status.GRADED and row.max_score]
    shares = [(row.score or 0) / row.max_score for row in final]
    mean = f" Mean of the graded: {sum(shares) / len(shares):.0%}." if shares else ""
    click.echo(
        ", ".join(f"{count} {status}" for status, count in counts.most_common()) + f".{mean}"
    )
    waiting = [row for row in rows if row.awaits_a_person]
    # A written answer that awaits its mark is routine, and would crowd out the rest.
    troubled = [
        row
        for row in waiting
        if row.status is not Status.REVIEW
        or any(note.review and note.flag is not Flag.AWAITING for note in row.notes)
    ]
    for row in troubled[:MAX_LISTED]:
        said = " ".join(n.staff or n.text for n in row.notes if n.flag is not Flag.SIMULATED)
        say(f"  {row.student.id} ({row.status.value}): {said}")
    if len(troubled) > MAX_LISTED:
        click.echo(f"  and {len(troubled) - MAX_LISTED} more, in the report")
    if waiting:
        folder = graded.results.parent
        click.echo(f"Awaiting a person: {len(waiting)}. To settle them: gramian review {folder}")
    for remark in graded.remarks:
        say(remark)


@gramian.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="demo")
def demo(folder: Path) -> None:
    """Build, simulate and grade a sample class of 30."""
    from ..demo import demo

    built, graded = demo(folder)
    tell_built(built)
    tell_graded(graded)
    sample = min(graded.standings, key=lambda row: abs((row.score or 0) - 0.65 * row.max_score))
    [handout] = (built.release / "students" / sample.student.file_name).glob("*.ipynb")
    click.echo(f"\nOpen the class report   {graded.results / 'report.html'}")
    click.echo(
        f"a student's feedback    {graded.results / 'feedback' / sample.student.file_name}.html"
    )
    click.echo(f"or their notebook       {handout}")


@gramian.command()
@folder_argument
@click.argument("submissions", type=PATH)
@jobs_option
@scheduler_option
@click.option(
    "--cell-timeout",
    type=click.FloatRange(0.1, 86_400),
    metavar="SECONDS",
    help="The time that one cell may take, in place of the assignment's limit.",
)
@times_option
@unconfined_option
@click.option("--start-over", is_flag=True, help="Set earlier submissions aside first.")
def grade(folder: Path, submissions: Path, unconfined: bool, **options: Any) -> None:
    """Grade a folder or a zip of submissions, into DIR/results."""
    from ..grading.grade import grade

    tell_graded(graded := grade(folder, submissions, confined=not unconfined, **options))
    if graded.changes:
        click.echo("Changed since the last time:")
        tell_changes(graded, MAX_LISTED)
    click.echo(f"Wrote grades.csv, marks.csv, report.html and feedback pages to {graded.results}")
    sys.exit(int(any(row.status.value == "error" for row in graded.standings)))
