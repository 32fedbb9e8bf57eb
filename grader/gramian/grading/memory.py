"""What was worked out about each student's questions, so that a regrade redoes only what changed.

It is no part of the record, and its file can be deleted at any time.
"""

import json
import secrets
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache
from hashlib import sha256
from typing import Any, cast

from ..assignment.folder import MEMORY, Assignment
from ..authoring.exercise import Exercise
from ..database import Database
from ..errors import GramianError
from ..variants.frozen import Draw
from ..variants.paper import Item, Section, pose_section
from ..variants.question import Question
from .sources import fingerprint, reads, surroundings

# How many of each exercise's remembered sections are worked out again, to test the rest.
SAMPLE = 5
# A row of the table.
Memo = tuple[str, str, str, str]


class _StandIn:
    """It has the fields that are known, and makes the real thing if any other is asked for."""

    def __init__(self, real: Callable[[], object], **known: object) -> None:
        vars(self).update(known, _real=real)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)


class Memory(Database):
    FORMAT = 1
    SCHEMA = """
        CREATE TABLE sections (
            variant TEXT, exercise TEXT, stamp TEXT NOT NULL, memo TEXT NOT NULL,
            PRIMARY KEY (variant, exercise)
        );
    """

    def __init__(self, assignment: Assignment) -> None:
        path = assignment.folder / MEMORY
        try:
            super().__init__(path, create=True)
            self.run("SELECT count(*) FROM sections")
        except GramianError:
            path.unlink()
            super().__init__(path, create=True)
        exercises = [assignment.bank[q.exercise] for q in assignment.settings.question]
        around = surroundings(assignment)
        self._code = {exercise.name: fingerprint(exercise, around) for exercise in exercises}
        self._reads = reads().count

    @property
    def is_reliable(self) -> bool:
        """Not once any exercise has read outside data, which it may have passed to the others."""
        return reads().count == self._reads

    def sample(self) -> set[str]:
        """Variants, different each time. Their names are random, so any run of them will do."""
        chosen = """SELECT variant FROM sections WHERE exercise = ? AND instr(stamp, ?) = 1
            ORDER BY variant < ?, variant LIMIT ?"""
        start = secrets.token_hex(8)
        found = (self.run(chosen, *exercise, start, SAMPLE) for exercise in self._code.items())
        return {variant for rows in found for (variant,) in rows}

    def forget(self) -> None:
        self.run("DELETE FROM sections")
        self.commit()

    def pose(
        self,
        question: Question,
        exercise: Exercise,
        draw: Draw,
        variant: str,
        printed: Collection[str],
    ) -> Section:
        real = cache(lambda: pose_section(question, exercise, draw, variant, printed))
        if not (code := self._code[exercise.name]):
            return real()
        stamp = code + sha256(json.dumps(vars(draw)).encode()).hexdigest()
        lookup = "SELECT memo FROM sections WHERE variant = ? AND exercise = ? AND stamp = ?"
        if not (stored := self.value(lookup, variant, exercise.name, stamp)):
            if not (section := real()).parts:
                return section
            outline = section.usual, [item.name for item in section.items], section.family
            return replace(section, memo={"stamp": stamp, "outline": outline, "kept": 0})
        usual, names, family = (memo := json.loads(stored))["outline"]
        points = question.points_for(usual)

        def item(name: str) -> Item:
            known = {"name": name, "points": points[name], "in_handout": name in printed}
            return cast(Item, _StandIn(lambda: real().items[names.index(name)], **known))

        known = {"question": question, "exercise": exercise, "family": family, "variant": variant}
        return cast(Section, _StandIn(real, items=list(map(item, names)), memo=memo, **known))

    def learnt(self, sections: Iterable[Section]) -> list[Memo]:
        """Of those about which there is something new to keep."""
        rows = []
        for section in sections if self.is_reliable else ():
            if "stamp" in (memo := section.memo) and memo["kept"] != len(memo):
                memo["kept"] = len(memo)
                name = section.exercise.name
                rows.append((section.variant, name, memo["stamp"], json.dumps(memo)))
        return rows

    def keep(self, memos: Iterable[Memo]) -> None:
        for memo in memos:
            self.run("REPLACE INTO sections VALUES (?, ?, ?, ?)", *memo)
        self.commit()
