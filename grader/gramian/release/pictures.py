"""Drawing a class's pictures on every core, since one costs several times the rest of a paper."""

from collections.abc import Iterable, Iterator

from ..cores import on_every_core
from ..errors import GramianError
from ..people.roster import Student
from ..variants.paper import Paper

# Papers are held back until they have this many pictures, which is worth a few forks.
TOGETHER = 200
OwnedPaper = tuple[Student, Paper]


def _draw(held: list[OwnedPaper]) -> None:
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

    # The first is drawn here, so that the forks find matplotlib loaded.
    address(0)
    addresses = on_every_core(address, range(len(wanted)))
    for (*_, picture), drawn in zip(wanted, addresses, strict=True):
        vars(picture)["address"] = drawn


def _batches(papers: Iterable[OwnedPaper]) -> Iterator[list[OwnedPaper]]:
    held, pictures = [], 0
    for student, paper in papers:
        held.append((student, paper))
        pictures += sum(len(section.pictures) for section in paper.sections)
        if not 0 < pictures < TOGETHER:
            yield held
            held, pictures = [], 0
    yield held


def illustrated(papers: Iterable[OwnedPaper]) -> Iterator[OwnedPaper]:
    """The papers in the same order, with their pictures drawn."""
    for held in _batches(papers):
        _draw(held)
        yield from held
