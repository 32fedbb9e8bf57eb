"""`gramian list`, `verify` and `preview`: choosing exercises by name, file or assignment."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..authoring.bank import installed_banks, load_bank
from ..authoring.exercise import Exercise
from ..cores import on_every_core
from ..errors import GramianError, suggest
from ..variants.question import Question
from ..variants.stress import Verification, verify_exercise


def select(targets: Sequence[str]) -> list[tuple[Question, Exercise]]:
    """The exercises of these names, Python files or assignments' folders, or else the bank's."""
    bank, chosen = load_bank(installed_banks()), []
    for target in targets or bank:
        path = Path(target)
        if target in bank:
            chosen.append((Question(target), bank[target]))
        elif path.suffix == ".py":
            if not path.is_file():
                near = map(str, path.parent.glob("*.py"))
                raise GramianError(f'there is no file "{path}"{suggest(target, near)}')
            if not (own := load_bank([], [path])):
                raise GramianError(f"{path} defines no @exercise")
            chosen += [(Question(name), exercise) for name, exercise in own.items()]
        elif (path / "assignment.toml").is_file():
            from ..sources import read_source

            source = read_source(path)
            if not source.questions:
                raise GramianError(f"{path} has no exercises: its questions were imported")
            chosen += [(question, source.bank[question.exercise]) for question in source.questions]
        else:
            raise GramianError(f'no exercise is called "{target}"{suggest(target, bank)}')
    return chosen


def verifications(targets: Sequence[str], variants: int) -> Iterator[Verification]:
    """One for each exercise in order, then one for each assignment that `build` would refuse."""
    chosen = select(targets)

    def tried(number: int) -> Verification:
        question, exercise = chosen[number]
        return verify_exercise(exercise, variants, **question.parameters)

    yield from on_every_core(tried, range(len(chosen)))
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
    return "\n".join(lines)
