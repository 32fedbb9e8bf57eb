"""Knowing a student again when the roster is swapped for another platform's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..errors import GramianError
from ..variants.issued import Issued
from .roster import Student, words


def _keys(student: Student) -> set[str]:
    return {name.casefold() for name in student.names}


def _same_name(now: Student, was: Student) -> bool:
    return bool(now.name) and sorted(words(now.name)) == sorted(words(was.name))


def _could_be(now: Student, was: Student) -> bool:
    """Whether they may be one person.

    One shared id is not enough where the names differ: ids get reused.
    """
    shared = _keys(now) & _keys(was)
    if was.is_sample or len(shared) > 1 or any("@" in key or ":" in key for key in shared):
        return True
    # The record may have a name whose UTF-8 was once read as Windows-1252.
    if words(now.name.encode().decode("cp1252", "ignore")) == words(was.name):
        return True
    fewer, more = sorted((set(words(now.name)), set(words(was.name))), key=len)
    # With two different emails as well, a shared surname is not enough either.
    return fewer <= more or (bool(fewer & more) and not (now.email and was.email))


def _told(student: Student) -> str:
    about = ", ".join(filter(None, (student.name, student.email)))
    return f'"{student.id}"' + (f" ({about})" if about else "")


def _owners(roster: Sequence[Student], known: dict[str, Student], file: str) -> dict[str, Student]:
    """The student of each variant. Where ids and emails disagree, only the full name settles it."""
    holders = defaultdict(list)
    for variant, was in known.items():
        for key in _keys(was):
            holders[key].append(variant)
    claims = defaultdict(list)
    for now in roster:
        linked = sorted({variant for key in _keys(now) for variant in holders[key]})
        linked = [variant for variant in linked if _could_be(now, known[variant])]
        if len(linked) > 1:
            linked = [variant for variant in linked if _same_name(now, known[variant])] or linked
        if len(linked) > 1:
            first, second, *_ = (_told(known[variant]) for variant in linked)
            raise GramianError(
                f"{file}: {_told(now)} has ids of two students who were issued notebooks, "
                f"{first} and {second}; correct the id or the email"
            )
        if linked:
            claims[linked[0]].append(now)
    owners = {}
    for variant, rivals in claims.items():
        was = known[variant]
        if len(rivals) > 1:
            rivals = [now for now in rivals if _same_name(now, was)] or rivals
        if len(rivals) > 1:
            raise GramianError(
                f"{file}: {_told(rivals[0])} and {_told(rivals[1])} both have an id or email of "
                f"{_told(was)}, who was issued a notebook; correct one of them"
            )
        owners[variant] = rivals[0]
    return owners


def _record(issued: Issued, students: dict[str, Student]) -> None:
    issued.keep_people({variant: vars(student) for variant, student in students.items()})


def recognise(roster: Sequence[Student], issued: Issued, file: str, graded: bool) -> list[Student]:
    """The roster, each student with their variant and with the ids that earlier rosters gave."""
    known = {variant: Student(**person) for variant, person in issued.people().items()}
    owners = _owners(roster, known, file)
    variants = {student: variant for variant, student in owners.items()}
    earlier = {was.id.casefold(): variant for variant, was in known.items()}
    for now in roster:
        holder = earlier.get(now.id.casefold())
        # Marks are filed under ids, and a student who has left keeps theirs.
        if holder and holder != variants.get(now) and (graded or holder not in owners):
            raise GramianError(
                f"{file}: {_told(now)} has the id of {_told(known[holder])}, who was issued a "
                "notebook; use another id or, if they are one person, build once without the name"
            )
    in_use = {key for student in roster for key in _keys(student)}
    fuller, changed = {}, {}
    for variant, now in owners.items():
        was = known[variant]
        former = [name for name in was.names if name.casefold() not in in_use]
        fuller[now] = replace(now, other_ids=(*now.other_ids, *former))
        if now != was or fuller[now].names != was.names:
            changed[variant] = fuller[now]
    if changed:
        _record(issued, changed)
        issued.commit()
    return [fuller.get(student, student) for student in roster]


def remember(roster: Sequence[Student], issued: Issued) -> None:
    """Record who everybody is, once they are enrolled."""
    _record(issued, {issued.enrol(student.id): student for student in roster})
