"""`gramian list`, `verify` and `preview`: choosing exercises by name, file or assignment."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..authoring.bank import installed_banks, load_bank
from ..authoring.exercise import Exercise
from ..choices import VERIFIED, VERIFIED_APART
from ..cores import on_every_core
from ..errors import GramianError, suggest
from ..variants.question import Question
from ..variants.stress import Verification, verify_exercise
from .trial_class import verify_apart

if TYPE_CHECKING:
    from ..sources import Source


class Chosen(NamedTuple):
    question: Question
    exercise: Exercise
    # Its assignment's source, if that makes the exercise's draws.
    drawn_by: "Source | None" = None

    @property
    def parts(self) -> dict[str, float]:
        """The points of each part, where they are known without a draw."""
        outline = self.drawn_by.outlines.get(self.exercise.name, ()) if self.drawn_by else ()
        return {part["name"]: part["points"] for part in outline}


def select(targets: Sequence[str]) -> list[Chosen]:
    """The exercises of these names, Python files or assignments' folders, or else the bank's."""
    bank, chosen = load_bank(installed_banks()), []
    for target in targets or bank:
        path = Path(target)
        if target in bank:
            chosen.append(Chosen(Question(target), bank[target]))
        elif path.suffix == ".py":
            if not path.is_file():
                near = map(str, path.parent.glob("*.py"))
                raise GramianError(f'there is no file "{path}"{suggest(target, near)}')
            if not (own := load_bank([], [path])):
                raise GramianError(f"{path} defines no @exercise")
            chosen += [Chosen(Question(name), exercise) for name, exercise in own.items()]
        elif (path / "assignment.toml").is_file():
            from ..sources import read_source

            source = read_source(path)
            if not source.questions:
                raise GramianError(f"{path} has no exercises: its questions were imported")
            for question in source.questions:
                exercise = source.bank[question.exercise]
                chosen.append(
                    Chosen(question, exercise, source if exercise.is_drawn_apart else None)
                )
        else:
            raise GramianError(f'no exercise is called "{target}"{suggest(target, bank)}')
    return chosen


def verifications(targets: Sequence[str], variants: int | None) -> Iterator[Verification]:
    """One for each exercise in order, then one for each assignment that `build` would refuse."""

    def tried(chosen: Chosen) -> Verification:
        question, exercise, source = chosen
        if source:
            return verify_apart(source, question, variants or VERIFIED_APART)
        return verify_exercise(exercise, variants or VERIFIED, **question.parameters)

    for is_apart, group in groupby(select(targets), lambda chosen: bool(chosen.drawn_by)):
        # A source spreads its own draws over the cores.
        yield from on_every_core(tried, list(group), 1 if is_apart else None)
    for target in targets:
        if Path(target, "assignment.toml").is_file():
            from ..release.build import try_build

            try:
                try_build(Path(target))
            except GramianError as error:
                yield Verification(target, 1, [f"trial build: {error}"], 0, 0, None)


def in_words(verification: Verification) -> str:
    lines = [
        f"{'ok  ' if verification.passed else 'FAIL'} {verification.exercise:<28}"
        f"{verification.distinct:>6} distinct {verification.redraw_rate:>4.0%} redrawn"
    ]
    if guess := verification.best_guess:
        lines[0] += f"   best guess {guess.earns:>4.0%}, chance {guess.chance:.0%}"
        if verification.is_guessable:
            lines.append(f'     "{guess.part}" can be guessed: always answer {guess.answer}')
    if verification.failures:
        count = f"{len(verification.failures)} of {verification.variants}"
        lines.append(f"     {count} failed, first {verification.failures[0]}")
    lines += [f"     {remark}" for remark in verification.remarks]
    return "\n".join(lines)
