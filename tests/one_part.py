"""A single part, posed and marked without an exercise around it."""

import numpy as np

from gramian.answers.calls import Answer
from gramian.answers.forms import complaint
from gramian.answers.values import labels_of, plain
from gramian.reports.markup import markdown
from gramian.variants.verify import verify_parts


def issued(part, seed=0):
    """The part as a student would get it, verified."""
    part = part.laid_out(part.lay_out(lambda: np.random.default_rng(seed)))
    verify_parts([part], fresh=True)
    return part


def seen(value):
    return Answer(plain(value), labels=labels_of(value))


def mark(part, value):
    return part.mark(seen(value), {})


def public_check(part, value):
    return complaint(part.name, Answer(plain(value)), part.form)


def feedback(part, value):
    """The HTML under each heading of the comparison."""
    return {heading: markdown(text) for heading, text in part.compare(seen(value)).items()}


def marked_attempts(part):
    """Each attempt's declared mistake, with the mark that running its code earns."""
    for attempt in part.attempts():
        exec(attempt.code, namespace := {"np": np})
        yield attempt.mistake, mark(part, namespace[part.name])
