"""Statements that are each true or false, and how a set of verdicts on them is scored."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np

from ...answers.calls import Answer
from ...answers.forms import WrongFormError
from ...answers.values import Plain
from .. import lettering
from ..exercise import require
from ..marks import CORRECT, Mark, Mistake, Outcome
from ..part import AnswerSpec, Attempt, Earlier, Part, Sample
from ..typeset import show

# None is a verdict that was left blank.
Verdicts = Sequence[bool | None]

MISJUDGED = Mistake(
    "misjudged a statement",
    "A statement is true only if it holds in every case that the question allows. "
    "One counterexample makes it false.",
)
LEFT_BLANK = Mistake("left a statement blank", "A blank counts as a wrong verdict.")


class Opposite(NamedTuple):
    """The other half of a pair: its wording as the author wrote it, and how to make its claim."""

    wording: str
    claim: Callable[[], "Claim"]


@dataclass(frozen=True)
class Claim:
    """A statement in Markdown. `mistake` is that of a student who judges it wrongly.

    `reason` says why it is true or false, in the worked solution.
    """

    text: str
    true: bool
    mistake: Mistake | None = None
    reason: str = ""
    # A ClaimPair fills it in.
    opposite: Opposite | None = field(default=None, kw_only=True, repr=False, compare=False)


def _half_issued(claim: Claim, texts: set[str]) -> Claim:
    """The claim, or the other half of its pair if that has one of the `texts`."""
    if not claim.opposite:
        return claim
    opposite = claim.opposite.claim()
    return opposite if opposite.text in texts else claim


def _is_rewording(claim: Claim, text: str, true: bool | None = None, other: str = "") -> bool:
    """Whether the claim can stand for a `text` that was issued and has gone.

    `true` and `other` are its verdict and its opposite's wording then, if the layout has them.
    """
    if true is not None and true != bool(claim.true):
        return lettering.is_typo(text, claim.text)
    if not claim.opposite or claim.opposite.wording == other:
        return True
    opposite = claim.opposite.claim()
    is_turned_round = opposite.opposite and opposite.opposite.wording == other
    return not is_turned_round and not lettering.is_nearer(text, opposite.text, claim.text)


def _credit(true: int, false: int, hits: int, false_alarms: int) -> float:
    """The share of true claims that are accepted, less the share of false ones."""
    found = Fraction(hits, true) if true else Fraction(1)
    return max(float(found - Fraction(false_alarms, false or 1)), 0.0)


@cache
def _guessing(true: int, false: int, known: bool | None = None, accepted: bool = False) -> float:
    """What tossing coins earns, perhaps with the verdict fixed on one claim of the `known` truth.

    Nobody gives several claims the same verdict, since the instructions say that it cannot pay.
    """
    free_true, free_false = true - (known is True), false - (known is False)
    earned = answers = 0.0
    for hits, alarms in product(range(free_true + 1), range(free_false + 1)):
        ways = comb(free_true, hits) * comb(free_false, alarms)
        hits, alarms = hits + (accepted and known is True), alarms + (accepted and known is False)
        if true + false == 1 or 0 < hits + alarms < true + false:
            earned += ways * _credit(true, false, hits, alarms)
            answers += ways
    return earned / answers


@dataclass(frozen=True, eq=False)
class Claims(Part):
    """A kind that asks for a verdict on each of its `statements`, shown in a shuffled order.

    If they have reasons, its worked solution is `why` and then each statement with its verdict
    and its reason. `verdict_words` are what it calls a true statement and a false one there.
    """

    statements: Sequence[Claim]
    _: KW_ONLY
    verdict_words: tuple[str, str] = ("True", "False")
    claims: Mapping[str, Claim] = field(default_factory=dict, repr=False)

    @abstractmethod
    def read(self, value: Plain) -> Verdicts:
        """The student's verdicts, in the order shown."""

    @abstractmethod
    def written(self, verdicts: Verdicts) -> Plain:
        """The answer that gives these verdicts."""

    def _declared(self, statements: Sequence[Claim]) -> lettering.Declared:
        declared = [(str(i), claim.text) for i, claim in enumerate(statements)]
        lettering.check_options(self.name, declared, fewest=1)
        return declared

    def lay_out(self, stream: Callable[[], np.random.Generator]) -> Plain:
        """Each statement's role, text and verdict, and the wording of its opposite."""
        layout = lettering.shuffled(self._declared(self.statements), stream())
        for entry in layout:
            claim = self.statements[int(entry[0])]
            entry += [bool(claim.true), claim.opposite.wording if claim.opposite else ""]
        return layout

    def laid_out(self, layout: Plain) -> "Claims":
        """The layout decides which text a letter has, and today's statements whether it is true."""
        texts = {text for _, text, *_ in layout}
        gone = texts - {claim.text for claim in self.statements}
        statements = [c if c.text in texts else _half_issued(c, gone) for c in self.statements]
        found = lettering.positions(self.name, self._declared(statements), layout)
        claims = {letter: statements[i] for letter, i in found.items()}
        for claim, (_, text, *then) in zip(claims.values(), layout, strict=True):
            if claim.text != text and not _is_rewording(claim, text, *then):
                raise lettering.lost(self.name, text)
        return replace(self, claims=claims, why=self._worked_solution(claims))

    def _worked_solution(self, claims: Mapping[str, Claim]) -> str:
        """`why`, followed by the claims' reasons in the student's order."""
        if not any(claim.reason for claim in claims.values()):
            return self.why
        if_true, if_false = self.verdict_words
        lines = [self.why, ""] if self.why else []
        for letter, claim in claims.items():
            text = lettering.lettered(letter, claim.text) if len(claims) > 1 else claim.text
            verdict = if_true if claim.true else if_false
            lines.append(f"- {text} **{verdict}.** {claim.reason}".rstrip())
        return "\n".join(lines)

    @property
    def answer_spec(self) -> AnswerSpec:
        return AnswerSpec({letter: claim.text for letter, claim in self.claims.items()})

    @property
    def truths(self) -> list[bool]:
        """Whether each claim is true, in the order shown."""
        return [bool(claim.true) for claim in self.claims.values()]

    @property
    def key(self) -> Plain:
        return self.written(self.truths)

    @property
    def _counts(self) -> tuple[int, int]:
        """How many claims are true, and how many false."""
        return self.truths.count(True), self.truths.count(False)

    @property
    def credits(self) -> set[float]:
        true, false = self._counts
        tallies = product(range(true + 1), range(false + 1))
        return {_credit(true, false, *tally) for tally in tallies} - {1}

    @property
    def chance(self) -> float:
        return _guessing(*self._counts)

    @property
    def credit_by_wording(self) -> Mapping[str, float]:
        return {
            f"{verdict}: {claim.text}": _guessing(*self._counts, bool(claim.true), verdict)
            for claim in self.claims.values()
            for verdict in (True, False)
        }

    def _misjudged(self, verdicts: Verdicts) -> dict[str, Claim]:
        """The claims with a wrong verdict, by letter."""
        pairs = zip(self.claims.items(), verdicts, strict=True)
        return {letter: claim for (letter, claim), said in pairs if said == (not claim.true)}

    def _blank(self, verdicts: Verdicts) -> dict[str, Claim]:
        """The claims with no verdict, by letter."""
        pairs = zip(self.claims.items(), verdicts, strict=True)
        return {letter: claim for (letter, claim), said in pairs if said is None}

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        verdicts = self.read(answer.value)
        missed, blank = self._misjudged(verdicts), self._blank(verdicts)
        lost = missed | blank
        if not lost:
            return CORRECT
        true, false = self._counts
        overlooked = sum(bool(claim.true) for claim in lost.values())
        credit = _credit(true, false, true - overlooked, len(lost) - overlooked)
        unnamed = MISJUDGED if missed else LEFT_BLANK
        mistake = next((claim.mistake for claim in missed.values() if claim.mistake), unnamed)
        said = []
        if missed and len(self.claims) > 1:
            said.append(f"You misjudged {', '.join(missed)}.")
        if blank:
            said.append(f"You left {', '.join(blank)} blank.")
        return Mark(Outcome.MISTAKE, credit, " ".join(said), mistake)

    def discreetly(self, mistake: Mistake) -> Mistake:
        return mistake if mistake == LEFT_BLANK else MISJUDGED

    def mistakes_in(self, answer: Answer, mark: Mark) -> list[Mistake]:
        if not mark.mistake:
            return []
        missed = self._misjudged(self.read(answer.value)).values()
        return list(dict.fromkeys([mark.mistake, *(c.mistake for c in missed if c.mistake)]))

    def _slips(self) -> Iterator[tuple[str, Plain, Mistake]]:
        """Each answer that is wrong about one claim alone."""
        for place, (letter, claim) in enumerate(self.claims.items()):
            verdicts = [truth != (i == place) for i, truth in enumerate(self.truths)]
            yield letter, self.written(verdicts), claim.mistake or MISJUDGED

    def samples(self) -> Iterator[Sample]:
        yield Sample("the key", Answer(self.key), right=True)
        mixed = len(self.claims) == 1 or all(self._counts)
        require(mixed, f'"{self.name}" needs both a true claim and a false one')
        for letter, value, mistake in self._slips():
            yield Sample(f"misjudging {letter}", Answer(value), mistake=mistake)

    def attempts(self) -> Iterator[Attempt]:
        yield Attempt(self._cell(self.key))
        for _, value, mistake in self._slips():
            yield Attempt(self._cell(value), mistake)

    def _cell(self, value: Plain) -> str:
        """The answer cell that gives this value."""
        return f"{self.name} = " + repr(value).replace("'", '"').replace("None", "...")

    def compare(self, answer: Answer) -> dict[str, str]:
        def listed(letter: str, verdict: str) -> str:
            claim = self.claims[letter]
            text = lettering.lettered(letter, claim.text) if len(self.claims) > 1 else claim.text
            return f"- {text} **({verdict})**"

        words = {
            k: ("true", "false") if c.true else ("false", "true") for k, c in self.claims.items()
        }
        expected = {"Expected": "\n".join(listed(k, right) for k, (right, _) in words.items())}
        try:
            verdicts = self.read(answer.value)
        except WrongFormError:
            return {"You gave": show(answer.value), **expected}
        missed: list[str] = []
        for letter, claim in self._misjudged(verdicts).items():
            line = listed(letter, "{}, but you took it as {}".format(*words[letter]))
            # Claims may share a mistake, and the worked solution may give the same reason.
            reason = claim.mistake.feedback if claim.mistake else ""
            is_said = any(reason in text for text in (self.why, *missed))
            missed.append(line if is_said else f"{line}\n\n  {reason}")
        given = {"You gave": f"`{self._cell(self.written(verdicts))}`"}
        return given | expected | ({"Misjudged": "\n".join(missed)} if missed else {})
