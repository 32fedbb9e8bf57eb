"""Commands about the exercises themselves."""

import json
import sys
from itertools import groupby
from pathlib import Path

import click

from ..choices import MAX_PREVIEWED, MAX_VERIFIED, VERIFIED, VERIFIED_APART
from .group import PATH, gramian


@gramian.command("list")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects.")
def list_exercises(targets: tuple[str, ...], as_json: bool) -> None:
    """Show the bank's exercises, by topic.

    With a TARGET, show those of a Python file or an assignment's folder.
    """
    from ..exercise_tools.listing import select

    chosen = sorted(select(targets), key=lambda found: found.exercise.topic)
    if as_json:
        exercises = [found.exercise for found in chosen]
        fields = ("name", "title", "topic", "parameters")
        click.echo(json.dumps([{f: getattr(e, f) for f in fields} for e in exercises], indent=2))
        return
    for topic, group in groupby(chosen, lambda found: found.exercise.topic):
        click.echo(topic or "other")
        for found in group:
            exercise = found.exercise
            settable = f" [{', '.join(exercise.parameters)}]" if exercise.parameters else ""
            click.echo(f"  {exercise.name:<30}{exercise.title}{settable}")
            for name, points in found.parts.items():
                click.echo(f"    {name:<28}{points:g} point{'' if points == 1 else 's'}")


@gramian.command()
@click.argument("targets", metavar="[EXERCISE]...", nargs=-1)
@click.option(
    "--variants",
    type=click.IntRange(1, MAX_VERIFIED),
    help=f"[default: {VERIFIED}, or {VERIFIED_APART} of a notebook]",
)
def verify(targets: tuple[str, ...], variants: int | None) -> None:
    """Try exercises on many variants.

    An EXERCISE is a name, a Python file or an assignment's folder. The default is the whole bank.
    """
    from ..exercise_tools.listing import in_words, verifications

    passed = True
    for verification in verifications(targets, variants):
        click.echo(in_words(verification))
        passed &= verification.passed
    sys.exit(not passed)


@gramian.command()
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--variants", type=click.IntRange(1, MAX_PREVIEWED), default=3, show_default=True)
@click.option("--out", type=PATH, metavar="FILE", help="[default: a private temporary file]")
def preview(targets: tuple[str, ...], variants: int, out: Path | None) -> None:
    """Show variants side by side, with keys and mistakes.

    A TARGET is an exercise's name, a Python file or an assignment's folder.
    """
    import webbrowser

    from ..exercise_tools.preview import preview

    path = preview(targets, variants, out)
    click.echo(f"Wrote {path}. It holds keys: share it with staff only.")
    if sys.stdin.isatty() and sys.stdout.isatty():
        webbrowser.open(path.resolve().as_uri())


@gramian.command()
@click.argument("words", metavar="TOPIC", nargs=-1, required=True)
@click.option("--out", type=PATH, metavar="FILE", help="[default: practice-TOPIC.ipynb]")
def practice(words: tuple[str, ...], out: Path | None) -> None:
    """Write a fresh notebook whose checks explain mistakes.

    TOPIC is a topic or an exercise from `gramian list`.
    """
    from ..exercise_tools.practice import practice

    click.echo(f"Wrote {practice(' '.join(words), out)}. Open it in Jupyter, VS Code or Colab.")
