"""A part that is judged by probes, whose values are compared with the solution's own."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from ...answers.calls import Answer, Call
from ...answers.probes import ANSWERED, PRINTED, Header
from ...answers.snapshots import kind, restore
from ...answers.values import TOO_LARGE, Plain
from ..as_numbers import copyable_snapshot
from ..cases import CaseOutline
from ..checks import OPAQUE, ROUND_OFF, USUAL_TOLERANCE, Check
from ..comparing import difference, is_zeros, shown
from ..marks import CORRECT, Mark, Mistake, Outcome
from ..part import Attempt, Copyable, Earlier, Part, Sample
from ..quoting import quoted
from ..typeset import verbatim

Records = list[list[Any]]
ASTRAY = "The test did not go as it does for the solution."
A_SLIP = Mistake("a slip in one answer", "")


class ProbedCase(NamedTuple):
    """One test of a question. Without a probe, it compares the `names` themselves."""

    outline: CaseOutline
    probe: str
    checks: Sequence[Check]
    # The question's answers that it reads.
    names: Sequence[str]
    prints: bool = False
    # The test as its author wrote it, which a handout may carry.
    as_written: str = ""
    # Whether that gives a key away or cannot stand alone, and so is never handed out.
    tells: bool = False


class Key(NamedTuple):
    """What the solution gave on one student's data. It is the part's layout."""

    # Of the part's calls, so that a key is never used with other probes.
    digest: str = ""
    names: Mapping[str, Any] = {}
    # For each case. One that cannot be converted on this data has None, and compares its names.
    records: Sequence[Records | None] = ()
    # The cases that the solution passes as they were written, and those that a handout carries.
    passed: Sequence[int] = ()
    public: Sequence[int] = ()
    quotes: Mapping[str, str] = {}
    # Why the solution gives no key here.
    fault: str = ""


def result_of(call: Call | None, wanted: type) -> Any:
    """A call's result from its JSON, or an empty one if it is anything else."""
    with suppress(ValueError, RecursionError):
        found = json.loads(call.value) if call and isinstance(call.value, str) else None
        if isinstance(found, wanted):
            return found
    return wanted()


def usable_records(case: ProbedCase, call: Call | None, *, has_names: bool) -> Records | None:
    """What the solution's call recorded, if that gives every check something to judge by.

    Where the case `has_names` to compare instead, a check that is in doubt has not.
    """
    records = result_of(call, list)
    checked = [(case.checks[n], values) for n, *values in records if n != PRINTED]
    is_usable = all(check.can_use(values) for check, values in checked)
    is_in_doubt = has_names and any(check.is_in_doubt(values) for check, values in checked)
    return records if records and case.probe and is_usable and not is_in_doubt else None


def _is_trivial(records: Records) -> bool:
    return all(is_zeros(values[0]) for n, *values in records if n != PRINTED)


def _by_check(records: Records) -> dict[int, Records]:
    found: dict[int, Records] = {}
    for number, *values in records:
        found.setdefault(number, []).append(values)
    return found


def _on_check(check: Check, given: Records, key: Records, *, beside: bool) -> str | None:
    """The first thing wrong with the values that one check recorded, each time that it ran."""
    # An answer of another length may be right, where the test only says what each entry has to be.
    if given and len(given) != len(key) and check.form != "same" and all(map(check.holds, key)):
        key = key[:1] * len(given)
    if len(given) != len(key):
        return ASTRAY
    for values, wanted in zip(given, key, strict=True):
        follows = beside and check.form == "same" and len(wanted) > 1 and not check.differs(*values)
        if not follows and (said := check.complaint(values, wanted)):
            return f"{check.text}: {said}."
    return None


def _complaint(case: ProbedCase, given: Any, key: Records, *, beside: bool) -> str | None:
    """The first thing wrong with a case's records. `beside` accepts a check's second value."""
    try:
        mine, theirs = _by_check(given), _by_check(key)
        [[printed]], [[wanted]] = mine.pop(PRINTED), theirs.pop(PRINTED)
        # A branch that the solution does not take is judged as it was written.
        other = [(case.checks[n], values) for n in mine.keys() - theirs for values in mine[n]]
        if any(check.varies or not check.holds(values) for check, values in other):
            return ASTRAY
        for number in (number for number in theirs if number in mine or not other):
            records = mine.get(number, []), theirs[number]
            if said := _on_check(case.checks[number], *records, beside=beside):
                return said
        said = difference(printed, wanted) if case.prints and restore(wanted) else None
    except (TypeError, ValueError, LookupError):
        return "The test's values could not be read."
    return said and f"What is printed: {said}."


def names_of(calls: Sequence[Call]) -> dict[str, Any]:
    """The snapshots of the names that a part shows."""
    return dict(result_of(next(iter(calls), None), dict))


@dataclass(frozen=True, eq=False)
class Probed(Part):
    """A question of an instructor's notebook. Its name need not be a variable's.

    `builds_on` names the earlier parts that it depends on.
    """

    header: Header
    cases: Sequence[ProbedCase]
    solution: str = ""
    all_or_nothing: bool = False
    builds_on: Sequence[str] = ()
    key: Key = field(default_factory=Key)

    def __post_init__(self) -> None:
        pass

    def laid_out(self, layout: Plain) -> "Probed":
        key = Key(*layout)
        texts = {"prompt": quoted(self.prompt, key.quotes), "why": quoted(self.why, key.quotes)}
        return replace(self, key=key, **texts)  # type: ignore[arg-type]

    @cached_property
    def calls(self) -> Sequence[str]:
        return [self.header.source, *(case.probe for case in self.cases)]

    @property
    def digest(self) -> str:
        return sha256(json.dumps(self.calls).encode()).hexdigest()[:16]

    @property
    def reads(self) -> Sequence[str]:
        return [*self.header.asked, *self.header.read]

    @cached_property
    def _shares(self) -> list[float]:
        """Of each case. Where none has points, all count alike."""
        points = [case.outline.points for case in self.cases]
        return [(p if any(points) else 1) / (sum(points) or len(points)) for p in points]

    @property
    def credits(self) -> set[float]:
        sums = {0.0}
        for share in () if self.all_or_nothing else self._shares:
            sums |= {round(total + share, 9) for total in sums}
        return {total for total in sums if total < 1 - 1e-6}

    def comparable(self, case: ProbedCase, key: Key) -> list[str]:
        """Those of a case's names whose values in the solution can be compared."""
        return [name for name in case.names if kind(key.names.get(name)) not in OPAQUE]

    def can_judge(self, key: Key) -> bool:
        """Whether any case has something to judge by. If none has, a person marks the answer."""
        judged = zip(self.cases, key.records, strict=True)
        return any(records or self.comparable(case, key) for case, records in judged)

    def _against(self, place: int, answer: Answer, key: Key, *, beside: bool = False) -> str | None:
        """What is wrong in one case, beside one key."""
        case, records = self.cases[place], key.records[place]
        names = names_of(answer.calls)
        for name in self.comparable(case, key):
            is_opaque = kind(names.get(name)) in OPAQUE and kind(key.names[name]) != "model"
            if records is None or (is_opaque and name in self.header.asked):
                said = difference(names.get(name), key.names[name], USUAL_TOLERANCE)
                if said:
                    return f"{name}: {said}."
        if records is None:
            return None
        call = answer.calls[min(place + 1, len(answer.calls) - 1)] if answer.calls else Call()
        if call.fault or call.value == TOO_LARGE:
            return call.fault.message if call.fault else "A value is too large."
        return _complaint(case, result_of(call, list), records, beside=beside)

    def key_from(self, calls: Sequence[Call]) -> Key:
        """The key that a run of the solution gives."""
        made = [*calls, *[None] * len(self.calls)]
        key = Key(self.digest, result_of(made[0], dict))
        records = [
            usable_records(case, call, has_names=bool(self.comparable(case, key)))
            for case, call in zip(self.cases, made[1:], strict=False)
        ]
        return key._replace(records=records)

    def _repeats(self, place: int, answer: Answer, slipped: Sequence[Answer]) -> bool:
        """Whether a case is given nothing but values of earlier answers that were wrong."""
        asked = [name for name in self.cases[place].names if name in self.header.asked]
        own = names_of(answer.calls)
        slips = [value for slip in slipped for value in names_of(slip.calls).values()]
        return all(
            any(not difference(own.get(name), slip, ROUND_OFF) for slip in slips)
            for name in asked or self.header.asked
        )

    def _misses_a_bound(self, place: int, answer: Answer) -> bool:
        case, key = self.cases[place], self.key.records[place] or []
        bounds = {n for n, check in enumerate(case.checks) if check.form == "within"}
        given = result_of(next(iter(answer.calls[place + 1 :]), None), list)
        try:
            own, wanted = ([r for r in of if r[0] in {*bounds, PRINTED}] for of in (given, key))
        except (TypeError, LookupError):
            return True
        return bool(key and _complaint(case._replace(prints=False), own, wanted, beside=False))

    def _follows(self, place: int, answer: Answer, earlier: Earlier) -> bool:
        """Whether a case is right on the student's own earlier answers."""
        before = [earlier[name] for name in self.builds_on if name in earlier]
        sound = Outcome.CORRECT, Outcome.NOT_ATTEMPTED, Outcome.AWAITING
        slipped = [given for given, mark in before if mark.outcome not in sound]
        if self._repeats(place, answer, slipped):
            return False
        if slipped and not self._against(place, answer, self.key, beside=True):
            return True
        # A bound is there to judge an earlier choice that cost nothing, such as of features.
        if not slipped and self._misses_a_bound(place, answer):
            return False
        key = self.key_from(answer.followed)
        records = key.records[place]
        is_alike = (records is None) == (self.key.records[place] is None)
        if (not key.names and self.header.shown) or not answer.followed or not is_alike:
            return False
        named = [[0, key.names[name]] for name in self.comparable(self.cases[place], key)]
        return not _is_trivial(records or named) and not self._against(place, answer, key)

    def complaints(self, answer: Answer) -> list[str | None]:
        """What is wrong in each case, beside the key."""
        found = [self._against(place, answer, self.key) for place in range(len(self.cases))]
        # A case that has nothing to judge by on this data goes the way of the others.
        first = next(filter(None, found), None)
        is_empty = [
            records is None and not self.comparable(case, self.key)
            for case, records in zip(self.cases, self.key.records, strict=True)
        ]
        return [first if empty else said for empty, said in zip(is_empty, found, strict=True)]

    @property
    def fault(self) -> str:
        """Why it has no key to mark by, if it has none."""
        is_stale = self.key.digest != self.digest
        return self.key.fault or ("its key is out of date; run `gramian build`" if is_stale else "")

    def mark(self, answer: Answer, earlier: Earlier) -> Mark:
        """Without a key, not even a blank can be told, since it may lie under another name."""
        if self.fault:
            return Mark(Outcome.GRADER_FAULT, None, self.fault)
        return super().mark(answer, earlier)

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        wrong = [place for place, said in enumerate(self.complaints(answer)) if said]
        if not self.can_judge(self.key):
            return Mark(Outcome.AWAITING, None)
        failed = [place for place in wrong if not self._follows(place, answer, earlier)]
        counted = self.all_or_nothing or any(self._shares[place] for place in failed)
        if not (failed and counted):
            follows = Mark(Outcome.FOLLOWS, 1.0, "It is right for your own earlier answers.")
            return follows if any(self._shares[place] for place in wrong) else CORRECT
        lost = 1 if self.all_or_nothing else sum(self._shares[place] for place in failed)
        credit, case = max(round(1 - lost, 9), 0.0), self.cases[failed[0]]
        fault = next((call.fault for call in answer.calls[failed[0] + 1 :][:1]), None)
        if fault:
            return Mark(Outcome.OVER_LIMIT if fault.limit else Outcome.RAISED, credit)
        if not case.probe:
            return Mark(Outcome.WRONG, credit)
        return Mark(Outcome.MISTAKE, credit, mistake=case.outline.mistake)

    def copyable(self, marked: Earlier) -> Mapping[str, Copyable]:
        answer, mark = marked.get(self.name, (Answer(ANSWERED), CORRECT))
        calls = () if mark.credit == 1 else answer.calls
        sides = self.key.names, names_of(calls), names_of(answer.followed)
        found = {
            name: copyable_snapshot(*(s.get(name) for s in sides)) for name in self.header.asked
        }
        return {f"{self.name}: {name}": each for name, each in found.items() if each}

    def samples(self) -> Iterator[Sample]:
        results = [self.key.names, *self.key.records]
        calls = tuple(Call(json.dumps(result)) for result in results)
        yield Sample("the solution", Answer(ANSWERED, calls), right=True)

    def attempts(self) -> Iterator[Attempt]:
        yield Attempt(self.solution)
        for name in self.header.asked:
            slips = {"number": "* 1.5 + 1", "text": '+ "s"'}
            slips |= dict.fromkeys(("sequence", "series", "table"), "[1:]")
            if slip := slips.get(kind(self.key.names.get(name))):
                yield Attempt(
                    f"{self.solution}\n{name} = {name} {slip}".replace(" [1:]", "[1:]"), A_SLIP
                )

    def compare(self, answer: Answer) -> dict[str, str]:
        names, found = names_of(answer.calls), {}
        said = self.complaints(answer) if answer.value == ANSWERED else []
        if any(said):
            found["What differs"] = verbatim("\n".join(dict.fromkeys(filter(None, said))))
        for name in self.header.asked:
            if name in self.key.names and kind(self.key.names[name]) not in OPAQUE:
                found[f"Your {name}"] = shown(names[name]) if name in names else "Nothing."
                found[f"Expected {name}"] = shown(self.key.names[name])
        return found
