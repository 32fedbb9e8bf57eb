"""A part that is answered in words, and marked by a person."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...answers.calls import Answer
from ...answers.forms import Form, read_text
from ...answers.values import is_blank
from ..marks import Mark, Outcome
from ..part import Attempt, Earlier, Part, Sample
from ..typeset import show, verbatim

MODEL_ANSWER = "Model answer"


@dataclass(frozen=True, eq=False)
class Written(Part):
    """An answer in words. `answer` is the model one, so its attempts are Markdown, not code."""

    answer: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.starter:
            raise ValueError(f'"{self.name}" is answered in words, so it cannot have starter code')

    @property
    def form(self) -> Form:
        return {"reader": read_text}

    @property
    def credits(self) -> set[float]:
        return set()

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        if isinstance(answer.value, str) and not answer.value.strip():
            return Mark(Outcome.NOT_ATTEMPTED)
        read_text(answer.value)
        return Mark(Outcome.AWAITING, None)

    def samples(self) -> Iterator[Sample]:
        yield Sample("the model answer", Answer(self.answer), right=True)

    def attempts(self) -> Iterator[Attempt]:
        yield Attempt(self.answer.strip())

    def compare(self, answer: Answer) -> dict[str, str]:
        typed = answer.value
        has_words = isinstance(typed, str) and not is_blank(typed)
        given = verbatim(typed.strip()) if has_words else show(typed)
        return {"You wrote": given, MODEL_ANSWER: self.answer}
