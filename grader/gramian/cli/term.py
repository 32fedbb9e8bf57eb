"""Commands for the rest of the term: regrades, people's marks and extensions."""

import getpass
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .grading import (
    jobs_option,
    say,
    scheduler_option,
    tell_changes,
    tell_graded,
    times_option,
    unconfined_option,
)
from .group import PATH, folder_argument, gramian

if TYPE_CHECKING:
    from ..grading.pipeline import Graded

MAX_CHANGES = 50


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "staff"


by_option = click.option("--by", default=_login, metavar="NAME", help="[default: your login]")


def _tell_moved(graded: "Graded") -> None:
    count = len(graded.changes)
    results = "result" if count == 1 else "results"
    click.echo(f"{count} {results} changed:" if count else "No score changed.")
    tell_changes(graded, MAX_CHANGES)
    click.echo(f"Brought {graded.results} up to date.")


@gramian.command()
@folder_argument
@jobs_option
@scheduler_option
@times_option
@unconfined_option
def regrade(folder: Path, unconfined: bool, **options: Any) -> None:
    """Mark the stored answers again, and list what moved and why."""
    from ..grading.grade import regrade

    tell_graded(graded := regrade(folder, confined=not unconfined, **options))
    _tell_moved(graded)
    sys.exit(int(any(row.status.value == "error" for row in graded.standings)))


@gramian.command()
@folder_argument
@click.argument("student", metavar="[ID]", required=False)
@click.argument("part", required=False)
@click.argument("score", required=False)
@click.option("--reason", default="", help="Why. The student sees it.")
@click.option("--csv", "table", type=PATH, metavar="FILE", help="Rows of id,part,score,reason.")
@click.option("--accept", is_flag=True, help="Settle a review case as it is marked.")
@click.option("--accept-variant", is_flag=True, help="Mark it on the variant it was made for.")
@click.option("--notebook", metavar="NAME", help="Count this one of several notebooks.")
@click.option("--belongs-to", metavar="ID", help="Whose work this unmatched sender's is.")
@click.option("--give-back", is_flag=True, help="Undo --belongs-to.")
@click.option("--clear", is_flag=True, help="Withdraw PART's mark or, with no PART, an acceptance.")
@by_option
def override(
    folder: Path,
    student: str | None,
    part: str | None,
    score: str | None,
    reason: str,
    table: Path | None,
    accept: bool,
    accept_variant: bool,
    notebook: str | None,
    belongs_to: str | None,
    give_back: bool,
    clear: bool,
    by: str,
) -> None:
    """Set the score of a PART or of the "total", or settle a review case."""
    from ..grading import override as staff

    accepts = accept or accept_variant or notebook
    if belongs_to or give_back:
        if not student or table or part or accepts or clear or (belongs_to and give_back):
            raise click.UsageError("give one of: SENDER --belongs-to ID; SENDER --give-back")
        graded = staff.belongs_to(folder, student, belongs_to, reason, by)
    elif table and not (student or accepts or clear):
        graded = staff.override_table(folder, table, by)
    elif student and accepts and not (table or part or clear):
        graded = staff.accept(folder, student, notebook, accept_variant, reason, by)
    elif student and clear and not (table or score or accepts):
        graded = staff.clear(folder, student, part, reason, by)
    elif student and part and score and not (table or accepts or clear):
        graded = staff.override(folder, student, part, score, reason, by)
    else:
        raise click.UsageError(
            "give one of: ID PART SCORE --reason TEXT; ID --accept; ID [PART] --clear; --csv FILE"
        )
    _tell_moved(graded)
    for remark in graded.remarks:
        say(f"Warning: {remark}")


@gramian.command()
@folder_argument
@click.argument("student", metavar="ID")
@click.argument("until", nargs=-1, metavar="[UNTIL]")
@click.option("--waive", is_flag=True, help="No penalty, however late.")
@click.option("--clear", is_flag=True, help="Withdraw the extension.")
@click.option("--reason", default="", help="For the history. The student does not see it.")
@by_option
def extend(
    folder: Path,
    student: str,
    until: tuple[str, ...],
    waive: bool,
    clear: bool,
    reason: str,
    by: str,
) -> None:
    """Give a student until a later time, such as 2027-02-03 23:59."""
    from ..gradebook.decisions import WAIVED
    from ..grading.override import extend

    if bool(until) + waive + clear != 1:
        raise click.UsageError("give one of: a time such as 2027-02-03 23:59; --waive; --clear")
    said, graded = extend(folder, student, None if clear else " ".join(until) or WAIVED, reason, by)
    say(said)
    if graded:
        _tell_moved(graded)
    click.echo("If you use Gradescope, extend there too, or build and upload its zip again.")


@gramian.command()
@folder_argument
@click.argument("student", metavar="ID")
def history(folder: Path, student: str) -> None:
    """Show a student's submissions, decisions and scores, in order."""
    from ..reports.history import history

    for line in history(folder, student):
        say(line)


@gramian.command()
@folder_argument
@click.option("--anonymous", is_flag=True, help="Hide who the students are.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@by_option
def review(folder: Path, anonymous: bool, port: int, by: str) -> None:
    """Mark written answers and settle review cases in a browser."""
    from ..review.serve import review

    def announce(address: str) -> None:
        click.echo(f"Open {address}\nEach mark is saved at once. Press Ctrl-C to finish.")

    waiting = review(folder, port, anonymous, by, announce)
    click.echo(f"\nThe results are up to date. Awaiting a person: {waiting}.")
