"""Variants of an exercise, for tests that look at keys and marks without a notebook."""

import zlib

import numpy as np

from gramian.variants.draw import draw_question
from gramian.variants.frozen import thaw
from gramian.variants.question import Question
from one_part import seen


class Variant:
    """`givens` are the draw's, `data` is the notebook's, and `variant["name"]` is a part."""

    def __init__(self, exercise, seed, **parameters):
        def streams(*names):
            return np.random.default_rng([seed, zlib.crc32(repr(names).encode())])

        question = Question(exercise.name, parameters=parameters)
        draw, self.section, _ = draw_question(question, exercise, streams)
        self.givens, self.data = thaw(draw.givens), self.section.given

    def __getitem__(self, name):
        return next(part for part in self.section.parts if part.name == name)

    def marks(self, **values):
        """Mark these answers in the order given, as a notebook's would be."""
        earlier = {}
        for name, value in values.items():
            answer = seen(value)
            earlier[name] = answer, self[name].mark(answer, earlier)
        return {name: mark for name, (_, mark) in earlier.items()}

    def mark(self, name, value):
        return self.marks(**{name: value})[name]


def variants(exercise, count=30, **parameters):
    return [Variant(exercise, seed, **parameters) for seed in range(count)]
