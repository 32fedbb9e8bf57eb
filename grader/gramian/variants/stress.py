"""Trying an exercise on many variants before any student meets it."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ..answers.values import text
from ..authoring.exercise import Exercise
from ..authoring.kinds.value import Value
from ..authoring.part import Part
from ..errors import GramianError
from .draw import POSED_AGAIN, as_seen, check_thoroughly, draw_question
from .question import Question
from .repeatable import Posed, needs_second_process, require_repeatable

DRAWN_TWICE = 10
CANDIDATE_GUESSES = 6
# A fixed guess may earn this much more of a part's points than chance does.
MAX_EDGE = 0.1
# Guesses are tried on variants that are all in memory at once: no more than this much in givens.
MOST_KEPT = 50 * 2**20


class Guess(NamedTuple):
    """One answer given to every variant of a part, with the credit that it and chance earn."""

    part: str
    answer: str
    earns: float
    chance: float
    tried_on: int

    @property
    def edge(self) -> float:
        """How much more than chance it earns."""
        return self.earns - self.chance


@dataclass(frozen=True)
class Verification:
    """What `verify_exercise` found."""

    exercise: str
    variants: int
    failures: list[str]
    redraws: int
    distinct: int
    best_guess: Guess | None
    # What `build` would say of an exercise that its source draws.
    remarks: Sequence[str] = ()

    @property
    def redraw_rate(self) -> float:
        return self.redraws / (self.redraws + self.variants)

    @property
    def is_guessable(self) -> bool:
        """Whether the best guess beats chance by more than luck would on so few variants."""
        if not (guess := self.best_guess):
            return False
        return bool(guess.edge > MAX_EDGE + max(0.0, 2 / guess.tried_on**0.5 - 2 / 1000**0.5))

    @property
    def passed(self) -> bool:
        return not self.failures and not self.is_guessable


def trial_stream(number: int, *names: str) -> np.random.Generator:
    """The random source of a numbered trial variant, the same one every time."""
    return np.random.default_rng([number, zlib.crc32(repr(names).encode())])


def _guesses(name: str, parts: Sequence[Part], variants: int) -> list[Guess]:
    """The guesses to try on a part: each of its commonest keys, and each wording of an option."""
    chance = fmean(part.chance for part in parts)
    keys = [
        next(part.samples()).answer for part in parts if not part.calls or isinstance(part, Value)
    ]
    written = [key.calls[0].value if key.calls else repr(key.value) for key in keys]
    answers = dict(zip(written, keys, strict=True))
    earnings = [
        (key, fmean(part.mark(answers[key], {}).credit or 0 for part in parts))
        for key, _ in Counter(written).most_common(CANDIDATE_GUESSES)
    ]
    gains: dict[str, float] = defaultdict(float)
    for part in parts:
        for wording, credit in part.credit_by_wording.items():
            gains[wording] += (credit - part.chance) / len(parts)
    earnings += [(wording, chance + gain) for wording, gain in gains.items()]
    return [Guess(name, text(answer, 40), earns, chance, variants) for answer, earns in earnings]


def verify_exercise(exercise: Exercise, variants: int = 200, **parameters: Any) -> Verification:
    """Draw and verify variants as `build` does. In a test, assert that the result `passed`."""
    question, failures, redraws, seen = Question(exercise.name, None, parameters), [], 0, set()
    parts: dict[str, list[Part]] = defaultdict(list)
    room, kept = MOST_KEPT, 0
    posed: list[Posed] = []
    for number in range(variants):
        try:
            if number < DRAWN_TWICE:
                check_thoroughly(question, exercise, partial(trial_stream, number))
            draw, section, wasted = draw_question(question, exercise, partial(trial_stream, number))
            if number == 0:
                # Pictures are drawn only on demand, and one is enough to show a fault in them.
                _ = section.illustrated
            seen.add(hash(repr(as_seen(section, in_any_order=True))))
        except Exception as error:
            failures.append(f"variant {number}: {exercise.blame(error)}")
            continue
        redraws += wasted
        if len(posed) < POSED_AGAIN and needs_second_process(exercise):
            posed.append(Posed(draw, section))
        if room > 0:
            room, kept = room - len(draw.givens), kept + 1
            for part in section.parts:
                parts[part.name].append(part)
    try:
        require_repeatable(posed)
    except GramianError as error:
        failures.append(str(error))
    guesses = [guess for name, alike in parts.items() for guess in _guesses(name, alike, kept)]
    best = max(guesses, key=lambda guess: guess.edge, default=None)
    return Verification(exercise.name, variants, failures, redraws, len(seen), best)
