"""Commands about the exercises themselves."""

import json
import sys
from itertools import groupby

import click

from .group import gramian


@gramian.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects.")
def list_exercises(as_json: bool) -> None:
    """Show the bank's exercises, by topic."""
    from ..commands.browse import select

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
    from ..commands.browse import in_words, select
    from ..variants.stress import verify_exercise

    passed = True
    for question, exercise in select(targets):
        click.echo(in_words(verdict := verify_exercise(exercise, variants, **question.parameters)))
        passed &= verdict.passed
    sys.exit(not passed)
