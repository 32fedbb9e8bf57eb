"""Marking one part of a paper. `gramian grade` and the hidden otter tests both come here."""

from ..answers.calls import Answer
from ..authoring.marks import Mark, Outcome
from ..authoring.part import Earlier
from .paper import Item, Section


def mark_item(section: Section, item: Item, answer: Answer, earlier: Earlier) -> Mark:
    """Whatever goes wrong on our side leaves the credit unknown, on this part alone."""
    if item.part is None:
        return Mark(Outcome.GRADER_FAULT, None, item.fault)
    try:
        return item.part.mark(answer, earlier)
    except Exception as error:
        return Mark(Outcome.GRADER_FAULT, None, section.exercise.blame(error))
