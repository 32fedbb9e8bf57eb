"""A part with lettered options, one of them right."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...answers.calls import Answer
from ...answers.forms import Form, WrongFormError, usual_signs
from ...answers.values import Plain
from .. import lettering
from ..marks import CORRECT, WRONG, Mark, Mistake
from ..part import AnswerSpec, Attempt, Earlier, Part, Sample
from ..typeset import show

MISCHOSEN = Mistake("another option", "The explanation comes with the solutions.")


class Option(NamedTuple):
    role: str
    text: str
    mark: Mark


def read_letter(value: Plain, letters: str) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    written = usual_signs(value).strip().strip("'\"").upper() if isinstance(value, str) else ""
    typed = re.fullmatch(r"[(\[]?([A-Z])[)\].:]*", written)
    if not typed or typed[1] not in letters:
        raise WrongFormError(f'should be one letter in quotes, from "A" to "{letters[-1]}"')
    return typed[1]


@dataclass(frozen=True, eq=False)
class Choice(Part):
    """Multiple choice: `answer` is right, and `mistakes` and the unnamed `others` are wrong."""

    answer: str
    _: KW_ONLY
    mistakes: Mapping[Mistake, str] = field(default_factory=dict)
    others: Sequence[str] = ()
    options: Mapping[str, Option] = field(default_factory=dict, repr=False)

    def _declared(self) -> list[Option]:
        options = [Option("", self.answer, CORRECT)]
        # Redrawing when a mistake gives the key could remove a whole family of variants.
        options += [
            Option(mistake.name, text, Mark.of(mistake))
            for mistake, text in self.mistakes.items()
            if text != self.answer
        ]
        options += [Option(str(i), text, WRONG) for i, text in enumerate(self.others)]
        lettering.check_options(self.name, [option[:2] for option in options], fewest=2)
        return options

    def lay_out(self, stream: Callable[[], np.random.Generator]) -> Plain:
        return lettering.shuffled([option[:2] for option in self._declared()], stream())

    def laid_out(self, layout: Plain) -> "Choice":
        declared = self._declared()
        found = lettering.positions(self.name, [option[:2] for option in declared], layout)
        return replace(self, options={letter: declared[i] for letter, i in found.items()})

    @property
    def form(self) -> Form:
        return {"reader": read_letter, "letters": "".join(self.options)}

    @property
    def answer_spec(self) -> AnswerSpec:
        return AnswerSpec({letter: option.text for letter, option in self.options.items()})

    def _lettered(self, letter: str) -> str:
        return lettering.lettered(letter, self.options[letter].text)

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in self.mistakes}

    @property
    def chance(self) -> float:
        return sum(self.credit_by_wording.values()) / len(self.options)

    @property
    def credit_by_wording(self) -> Mapping[str, float]:
        return {option.text: option.mark.credit or 0 for option in self.options.values()}

    @property
    def key(self) -> str:
        return next(letter for letter, option in self.options.items() if option.mark is CORRECT)

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        return self.options[read_letter(answer.value, "".join(self.options))].mark

    def discreetly(self, mistake: Mistake) -> Mistake:
        """One mistake for all, since "only the sign is wrong" would leave one option standing."""
        return MISCHOSEN

    def samples(self) -> Iterator[Sample]:
        for letter in sorted(self.options, key=lambda letter: letter != self.key):
            mistake = self.options[letter].mark.mistake
            yield Sample(f"option {letter}", Answer(letter), letter == self.key, mistake)

    def attempts(self) -> Iterator[Attempt]:
        yield Attempt(f'{self.name} = "{self.key}"')
        yield Attempt(f"{self.name} = '{self.key.lower()}'")
        for letter, option in self.options.items():
            if option.mark.mistake:
                yield Attempt(f'{self.name} = "{letter}"', option.mark.mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        try:
            given = self._lettered(read_letter(answer.value, "".join(self.options)))
        except WrongFormError:
            given = show(answer.value)
        return {"You gave": given, "Expected": self._lettered(self.key)}
