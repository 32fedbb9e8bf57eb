"""The decoder, fuzzed."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from gramian.answers.values import TOO_LARGE, Bounds, plain
from gramian.running.protocol import PREFIX
from gramian.running.wire import decode
from posing import variants

BOUNDS = Bounds(200, 5)
WORDS = st.sampled_from(
    ["answers", "value", "calls", "fault", "message", "cell", "line", "type", "f"]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=20,
)
FAULTS = st.fixed_dictionaries({"message": st.text(), "cell": st.integers(), "line": st.integers()})
CALLS = st.lists(st.fixed_dictionaries({"value": ANYTHING}, optional={"fault": FAULTS}), max_size=5)
ANSWERS = st.fixed_dictionaries({"value": ANYTHING | st.just({"type": "function"}), "calls": CALLS})


def decoded(message):
    return decode(PREFIX + json.dumps(message).encode(), {"f": 2}, 3, BOUNDS)


@given(st.binary(max_size=60) | ANYTHING.map(lambda value: json.dumps(value).encode()))
@settings(max_examples=300)
def test_any_line_is_a_report_on_known_parts_or_nothing(line):
    report = decode(PREFIX + line, {"f": 2}, 3, BOUNDS)
    assert report is None or set(report.answers) <= {"f"}


def starter_parts():
    from gramian_exercises.best_line import best_line
    from gramian_exercises.length import vector_length
    from gramian_exercises.toolkit import regression_functions

    exercises = best_line, vector_length, regression_functions
    return [part for exercise in exercises for part in variants(exercise, 1)[0].section.parts]


PARTS = starter_parts()


@given(ANSWERS, st.dictionaries(st.integers(-2, 9), FAULTS))
@settings(max_examples=200)
def test_whatever_is_decoded_is_bounded_and_can_be_marked_and_shown(answer, errors):
    report = decoded({"answers": {"f": answer, "other": answer}, "errors": errors})
    [seen] = report.answers.values()
    assert len(seen.calls) <= 2
    assert repr(plain(seen.value, BOUNDS)) == repr(seen.value)
    assert all(
        0 <= cell < 3 and fault.cell in (None, 0, 1, 2) for cell, fault in report.errors.items()
    )
    for part in PARTS:
        assert part.mark(seen, {}).credit == 0 or isinstance(seen.value, str | list)
        assert part.compare(seen)


def test_answers_past_the_bounds_are_cut_off():
    for value in (list(range(500)), "x" * 500, [[[[[[[1]]]]]]]):
        assert decoded({"answers": {"f": {"value": value}}}).answers["f"].value == TOO_LARGE
    for flood in (b"[" * 100_000, b"[" + b"[]," * 200_000 + b"[]]", b"9" * 5_000_000):
        assert (
            decode(PREFIX + b'{"answers":{"f":{"value":' + flood + b"}}}", {"f": 2}, 3, BOUNDS)
            is None
        )
