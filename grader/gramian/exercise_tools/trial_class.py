"""Trial variants of an exercise that its source draws, for a made-up class that is thrown away."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from ..errors import GramianError
from ..variants.draw import issue_papers
from ..variants.frozen import Draw
from ..variants.issued import Issued
from ..variants.paper import Section
from ..variants.question import Question
from ..variants.stress import Verification

if TYPE_CHECKING:
    from ..sources import Source

# So that a trial variant is the same every time, in `preview` and in `verify`.
SECRET = b"trial variants"


class TrialClass(NamedTuple):
    remarks: list[str]
    # Each is verified as it is read.
    variants: Iterator[tuple[Draw, Section]]


@contextmanager
def trial_class(source: "Source", question: Question, size: int) -> Iterator[TrialClass]:
    students = [f"trial-{number}" for number in range(size)]

    def variants(issued: Issued) -> Iterator[tuple[Draw, Section]]:
        for paper in issue_papers([question], source.bank, issued, students):
            draw = issued.draw(paper.handout.variant, question.draw_key)
            assert draw
            yield draw, paper.sections[0]

    with TemporaryDirectory() as home, Issued(Path(home, "class"), create=True) as issued:
        issued.start_class(SECRET)
        yield TrialClass(source.prepare(issued, students), variants(issued))


def verify_apart(source: "Source", question: Question, size: int) -> Verification:
    """It stops at the first failure, as `build` does. A key that never varies is only a remark."""
    redraws, seen = 0, set()
    try:
        with trial_class(source, question, size) as trial:
            for draw, _ in trial.variants:
                redraws += draw.redraws
                seen.add(hash(draw.givens))
    except GramianError as error:
        return Verification(question.exercise, 1, [str(error)], 0, 0, None)
    return Verification(question.exercise, size, [], redraws, len(seen), None, trial.remarks)
