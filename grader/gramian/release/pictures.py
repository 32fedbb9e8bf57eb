"""Drawing a class's pictures on every core, since one costs several times the rest of a paper."""

from collections.abc import Iterable, Iterator

from ..cores import on_every_core
from ..errors import GramianError
from ..people.roster import Student
from ..variants.paper import Paper

# Papers are held back until they have this many pictures, which is worth a few forks.
TOGETHER = 200
Issue = tuple[Student, Paper]


def _draw(held: list[Issue]) -> None:
    wanted = [(who, s, p) for who, paper in held for s in paper.sections for p in s.pictures]
    if not wanted:
        return

    def address(number: int) -> str:
        student, section, picture = wanted[number]
        try:
            return picture.address
        except Exception as error:
            where = f'exercise "{section.exercise.name}", variant of {student.id}'
            raise GramianError(f"{where}: {section.exercise.blame(error)}") from error

    # Here, so that the forks find matplotlib loaded.
    address(0)
    for (*_, picture), drawn in zip(
        wanted, on_every_core(address, range(len(wanted))), strict=True
    ):
        vars(picture)["address"] = drawn


def _batches(issues: Iterable[Issue]) -> Iterator[list[Issue]]:
    held, pictures = [], 0
    for issue in issues:
        held.append(issue)
        pictures += sum(len(section.pictures) for section in issue[1].sections)
        if not 0 < pictures < TOGETHER:
            yield held
            held, pictures = [], 0
    yield held


def illustrated(issues: Iterable[Issue]) -> Iterator[Issue]:
    """The same, in order, with their pictures drawn."""
    for held in _batches(issues):
        _draw(held)
        yield from held
