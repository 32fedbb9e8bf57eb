"""What was worked out about each student's questions, so that a regrade redoes only what changed.

It is no part of the record, and its file can be deleted at any time.
"""

import json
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
from .sources import Sources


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
        sources, names = Sources(assignment), [q.exercise for q in assignment.settings.question]
        self._code = {name: sources.fingerprint(assignment.bank[name]) for name in names}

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
        stamp = sha256(json.dumps([code, vars(draw)]).encode()).hexdigest()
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

    def keep(self, sections: Iterable[Section]) -> None:
        """Those about which something has been learnt."""
        for section in sections:
            if "stamp" in (memo := section.memo) and memo["kept"] != len(memo):
                memo["kept"] = len(memo)
                row = section.variant, section.exercise.name, memo["stamp"], json.dumps(memo)
                self.run("REPLACE INTO sections VALUES (?, ?, ?, ?)", *row)
