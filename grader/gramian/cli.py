"""The `gramian` command. Each subcommand imports what it needs, so that --help is instant."""

import io
import json
import os
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .errors import GramianError

if TYPE_CHECKING:
    from .commands.build import Built
    from .commands.grade import Graded

PATH = click.Path(path_type=Path)
folder_argument = click.argument("folder", metavar="DIR", type=PATH)
MAX_LISTED = 10


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gramian")
def gramian() -> None:
    """Give every student their own notebook, and grade the class in seconds.

    Start with `gramian demo`. The usual order is new, build, grade.
    """


def _tell_built(built: "Built") -> None:
    click.echo(
        f"Built and verified {built.students} notebooks of {built.parts} parts, "
        f"{built.points:g} points."
    )


def _tell_graded(graded: "Graded") -> None:
    counts = Counter(row.status.value for row in graded.rows)
    scores = [row.score or 0 for row in graded.rows if row.status.value == "graded"]
    mean = f" Mean score {sum(scores) / len(scores):.1f}." if scores else ""
    click.echo(
        ", ".join(f"{count} {status}" for status, count in counts.most_common()) + f".{mean}"
    )
    troubled = [row for row in graded.rows if row.status.value not in ("graded", "missing")]
    for row in troubled[:MAX_LISTED]:
        said = " ".join(n.staff or n.text for n in row.notes if n.flag != "simulated")
        line = f"  {row.student.id} ({row.status.value}): {said}"
        click.echo("".join(sign if sign.isprintable() else " " for sign in line))
    if len(troubled) > MAX_LISTED:
        click.echo(f"  and {len(troubled) - MAX_LISTED} more, in the report")
    if graded.ignored:
        click.echo(f"Not taken as submissions: {', '.join(map(repr, graded.ignored[:MAX_LISTED]))}")


@gramian.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="demo")
def demo(folder: Path) -> None:
    """Build, simulate and grade a sample class of 30."""
    from .commands.demo import demo

    built, graded = demo(folder)
    _tell_built(built)
    _tell_graded(graded)
    sample = min(graded.rows, key=lambda row: abs((row.score or 0) - 0.65 * row.max_score))
    [handout] = (built.release / "students" / sample.student.id).glob("*.ipynb")
    click.echo(f"\nOpen the class report   {graded.results / 'report.html'}")
    click.echo(f"a student's feedback    {graded.results / 'feedback' / sample.student.id}.html")
    click.echo(f"or their notebook       {handout}")


@gramian.command()
@folder_argument
@click.option("--template", default="starter", show_default=True, help="A ready assignment.")
def new(folder: Path, template: str) -> None:
    """Start an assignment, with a sample roster."""
    from .assignment.new import new_assignment

    new_assignment(folder, template)
    click.echo(f"Started {folder / 'assignment.toml'}. Put your class in {folder / 'roster.csv'},")
    click.echo(f"then run: gramian build {folder}")


@gramian.command()
@folder_argument
def build(folder: Path) -> None:
    """Draw and verify every student's notebook, into DIR/release."""
    from .commands.build import build

    _tell_built(built := build(folder))
    if built.without_email:
        click.echo(
            f"Note: {built.without_email} of {built.students} students have no email in the "
            "roster, so Gradescope can match them only if their id is their SID there."
        )
    click.echo(f"Publish for the class   {built.release / 'students' / 'class-handout.zip'}")
    click.echo(f"Upload to Gradescope    {built.release / 'staff' / 'gradescope.zip'}")
    click.echo(f"Back up the secret      gramian pack {folder}")


@gramian.command()
@folder_argument
@click.option("--out", required=True, type=PATH, metavar="FOLDER", help="Where to write them.")
@click.option("--seed", default=0, help="Another seed gives another class.")
def simulate(folder: Path, out: Path, seed: int) -> None:
    """Write a class's submissions, with realistic mistakes."""
    from .commands.simulate import simulate

    click.echo(f"Wrote {simulate(folder, out, seed)} submissions to {out}.")
    click.echo(f"Try: gramian grade {folder} {out}   (and --start-over when the real ones come)")


@gramian.command()
@folder_argument
@click.argument("submissions", type=PATH)
@click.option("--jobs", type=click.IntRange(1, 512), metavar="N", help="[default: all cores]")
@click.option(
    "--cell-timeout",
    type=click.FloatRange(0.1, 86_400),
    metavar="SECONDS",
    help="The time that one cell may take, in place of the assignment's limit.",
)
@click.option("--unconfined", is_flag=True, help="Run students' code as you, with your files open.")
@click.option("--start-over", is_flag=True, help="Set earlier submissions aside first.")
def grade(
    folder: Path,
    submissions: Path,
    jobs: int | None,
    cell_timeout: float | None,
    unconfined: bool,
    start_over: bool,
) -> None:
    """Grade a folder or a zip of submissions, into DIR/results."""
    from .commands.grade import grade

    options = {"confined": not unconfined, "start_over": start_over}
    _tell_graded(
        graded := grade(folder, submissions, jobs=jobs, cell_timeout=cell_timeout, **options)
    )
    click.echo(f"Wrote grades.csv, report.html and feedback pages to {graded.results}")
    sys.exit(int(any(row.status.value == "error" for row in graded.rows)))


@gramian.command()
@folder_argument
@click.argument("submission", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--as", "submitters", multiple=True, metavar="EMAIL", help="The submitter, or an SID."
)
def rehearse(folder: Path, submission: Path, submitters: tuple[str, ...]) -> None:
    """Show what Gradescope would show for a notebook."""
    from .commands.rehearse import rehearse

    click.echo(rehearse(folder, submission, list(submitters)))


@gramian.command()
@folder_argument
@click.argument("file", type=PATH, required=False)
def pack(folder: Path, file: Path | None) -> None:
    """Put the secret, roster, keys and results in one file."""
    from .assignment.pack import pack

    click.echo(
        f"Wrote {pack(folder, file)}. It holds the keys and grades: share it with staff only."
    )


@gramian.command()
@folder_argument
@click.argument("file", type=PATH)
def unpack(folder: Path, file: Path) -> None:
    """Restore a pack into a clone of the assignment."""
    from .assignment.pack import unpack

    aside = unpack(folder, file)
    click.echo(f"Restored {folder}." + (f" What was there before is in {aside}." if aside else ""))


@gramian.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects.")
def list_exercises(as_json: bool) -> None:
    """Show the bank's exercises, by topic."""
    from .commands.browse import select

    exercises = sorted((exercise for _, exercise in select([])), key=lambda found: found.topic)
    if as_json:
        fields = ("name", "title", "topic", "parameters")
        click.echo(json.dumps([{f: getattr(e, f) for f in fields} for e in exercises], indent=2))
        return
    for topic, group in groupby(exercises, lambda found: found.topic):
        click.echo(topic or "other")
        for exercise in group:
            settable = f" [{', '.join(exercise.parameters)}]" if exercise.parameters else ""
            click.echo(f"  {exercise.name:<30}{exercise.title}{settable}")


@gramian.command()
@click.argument("targets", metavar="[EXERCISE]...", nargs=-1)
@click.option("--variants", type=click.IntRange(1, 100_000), default=200, show_default=True)
def verify(targets: tuple[str, ...], variants: int) -> None:
    """Try exercises on many variants.

    An EXERCISE is a name, a Python file or an assignment's folder. The default is the whole bank.
    """
    from .commands.browse import in_words, select
    from .variants.stress import verify_exercise

    passed = True
    for question, exercise in select(targets):
        click.echo(in_words(verdict := verify_exercise(exercise, variants, **question.parameters)))
        passed &= verdict.passed
    sys.exit(not passed)


def main() -> None:
    # The matrices are tiny, and idle BLAS threads would only burn processor time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        gramian(prog_name="gramian")
    except GramianError as error:
        sys.exit(f"error: {' '.join(str(error).splitlines())}")
    except OSError as error:
        sys.exit(
            f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
        )
    except UnicodeEncodeError as error:
        sys.exit(f"error: {error.object[:200]!a} needs a UTF-8 locale; set PYTHONUTF8=1")
