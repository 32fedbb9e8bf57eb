"""One otter test file as a part. Its cases pass or fail in the notebook, and are added up here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...answers.calls import Answer, Case
from ...authoring.cases import CaseOutline
from ...authoring.marks import CORRECT, Mark, Mistake, Outcome
from ...authoring.part import Attempt, Earlier, Part, Sample
from ...authoring.typeset import verbatim


@dataclass(frozen=True, eq=False)
class OtterTest(Part):
    """A test file, whose own code stands for a part's key, form and solution."""

    cases: Sequence[CaseOutline]
    all_or_nothing: bool
    show_hidden: bool

    def __post_init__(self) -> None:
        """Its name need not be a variable's."""

    @property
    def credits(self) -> set[float]:
        return set()

    def samples(self) -> Iterator[Sample]:
        return iter(())

    def attempts(self) -> Iterator[Attempt]:
        yield Attempt("")

    def for_staff(self) -> Part:
        return self if self.show_hidden else replace(self, show_hidden=True)

    def outcomes(self, answer: Answer) -> list[tuple[CaseOutline, Case]]:
        """A case that was never reached has failed, for the reason that the last one did."""
        last = answer.cases[-1] if answer.cases else Case(False)
        rest = Case(False, "" if last.passed else last.message, last.limit)
        return list(zip(self.cases, [*answer.cases, *[rest] * len(self.cases)], strict=False))

    def mistakes_in(self, answer: Answer, mark: Mark) -> list[Mistake]:
        failed = [case.mistake for case, seen in self.outcomes(answer) if not seen.passed]
        return failed if mark.mistake else []

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        outcomes = self.outcomes(answer)
        if not (failed := [(case, seen) for case, seen in outcomes if not seen.passed]):
            return CORRECT
        earned = sum(case.points for case, seen in outcomes if seen.passed)
        credit = earned / self.points if self.points and not self.all_or_nothing else 0
        if stopped := [seen.message for _, seen in failed if seen.limit]:
            return Mark(Outcome.OVER_LIMIT, credit, f"{stopped[0]}.")
        rule = "Every case has to pass." if self.all_or_nothing and len(outcomes) > 1 else ""
        return Mark(Outcome.MISTAKE, credit, rule, failed[0][0].mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        shown = {}
        for case, seen in self.outcomes(answer):
            is_open = self.show_hidden or not case.hidden
            said = [case.success] if seen.passed else [case.failure, seen.message.strip()]
            texts = [verbatim(text) for text in said if text and is_open]
            if texts or not seen.passed:
                name = f": {case.name}" if case.name and is_open else ""
                worth = "1 point" if case.points == 1 else f"{case.points:.4g} points"
                heading = (
                    f"{'Hidden case' if case.hidden else 'Case'} {case.number}{name} ({worth})"
                )
                shown[heading] = "\n\n".join(texts) or "Failed."
        return shown
