"""Value, ValueFunction and Behaviour, on values."""

import numpy as np
import pandas as pd
import pytest

from gramian import Answer, Behaviour, Mistake, Numeric, Outcome, Problem, Value, ValueFunction
from gramian.answers.forms import complaint
from gramian.authoring.exercise import RedrawError
from gramian.media.notebook.wording import instructions
from gramian.variants.practice import evidence
from gramian.variants.verify import verify_parts

TABLE = pd.DataFrame({"n": [3, 1, 2, 5], "word": list("cabd")}, list("wxyz"))
SLIP = Mistake("slip", "A slip.", credit=0.5)


def outcome(part, value, earlier=None):
    return part.mark(part.seen(value), earlier or {}).outcome


@pytest.mark.parametrize(
    ("match", "shuffled", "relabelled", "both"),
    [
        ("labels", True, False, False),
        ("order", False, True, False),
        ("labels and order", False, False, False),
        ("any order", True, True, True),
    ],
)
@pytest.mark.parametrize("key", [TABLE, TABLE["n"]], ids=["table", "series"])
def test_match_says_whether_order_and_labels_count(key, match, shuffled, relabelled, both):
    part = Value("t", "", key, match=match)
    given = key, key[::-1], key.reset_index(drop=True), key[::-1].reset_index(drop=True), key[1:]
    right = [outcome(part, value) is Outcome.CORRECT for value in given]
    assert right == [True, shuffled, relabelled, both, False]


def test_a_list_in_any_order_can_be_a_set_but_keeps_its_repeats():
    part = Value("t", "", ["b", 10, 9], match="any order")
    assert outcome(part, {9.0, 10, "b"}) is Outcome.CORRECT
    assert outcome(part, ["b", 9, 9, 10]) is Outcome.WRONG


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (..., Outcome.NOT_ATTEMPTED),
        ({"year": 2020.0, "best": ["a"]}, Outcome.CORRECT),
        ({"year": 2019, "best": ["a"]}, Outcome.WRONG),
        ({"year": 2020}, Outcome.MISTAKE),
        ([2020, ["a"]], Outcome.WRONG_FORM),
        (None, Outcome.WRONG_FORM),
    ],
)
def test_each_sort_of_answer_has_its_outcome(value, expected):
    part = Value("t", "", {"year": 2020, "best": ("a",)}, mistakes={SLIP: {"year": 2020}})
    assert outcome(part, value) is expected


def test_nothing_that_a_student_sees_early_tells_of_the_key():
    part = Value("t", "", pd.DataFrame({"secret": [8675309]}, ["hidden"]))
    wrong = part.seen(pd.DataFrame({"other": [1, 2]}))
    assert complaint("t", wrong, part.form) is None
    early = repr([part.form, instructions(part), part.mark(wrong, {}), evidence(part, wrong)])
    assert not any(word in early for word in ("secret", "8675309", "hidden"))


@pytest.mark.parametrize(
    ("own", "expected"),
    [(TABLE[:3], Outcome.FOLLOWS), (TABLE[:1], Outcome.WRONG), (TABLE.assign(n=0), Outcome.WRONG)],
    ids=["a slip", "a scrap", "zeros"],
)
def test_work_is_followed_through_only_from_a_serious_table(own, expected):
    parts = [
        Value("t", "", TABLE),
        Value("doubled", "", lambda t: 2 * t["n"]),
        Numeric("total", "", lambda t: t["n"].sum()),
    ]
    first, doubled, total = Problem("", parts).parts
    earlier = {"t": (first.seen(own), first.mark(first.seen(own), {}))}
    assert outcome(doubled, 2 * own["n"], earlier) is expected
    assert total.mark(Answer(float(own["n"].sum())), earlier).outcome is expected


def test_a_rule_that_changes_its_table_changes_nothing_else():
    given = {"table": TABLE.copy()}
    [part] = Problem("", [Value("n", "", lambda table: table.pop("n"))], given).parts
    assert outcome(part, TABLE["n"]) is Outcome.CORRECT
    assert list(given["table"]) == ["n", "word"]


def test_a_mistake_that_gives_the_key_is_drawn_again():
    with pytest.raises(RedrawError):
        verify_parts([Value("t", "", [1, 2], mistakes={SLIP: (1, 2)})], fresh=True)


def test_a_key_that_cannot_be_compared_is_refused():
    with pytest.raises(ValueError, match='on "t", the key gives something that cannot be compared'):
        verify_parts([Value("t", "", [object()])], fresh=True)


def test_text_as_a_numeric_key_is_told_of_value():
    with pytest.raises(ValueError, match="use a Value"):
        verify_parts([Numeric("t", "", "mint")], fresh=True)


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda text: tuple(text.split()), "correct"),
        (lambda text: ["a", "b"], "wrong"),
        (lambda text: print(text.split()), "printed, not returned"),
        (lambda text: text, "wrong form"),
        (lambda text: text.splat(), Outcome.RAISED.value),
        (lambda text: ..., "not attempted"),
    ],
)
def test_a_function_is_judged_on_its_hidden_inputs(function, said):
    part = ValueFunction("f", "", lambda text: text.split(), example=("a b",), inputs=[("c",)])
    mark = part.mark(part.seen(function), {})
    assert (mark.mistake.name if mark.mistake else mark.outcome.value) == said


def test_the_public_check_of_a_function_looks_at_its_result():
    part = ValueFunction("f", "", lambda t: t[1:], example=(TABLE,), inputs=[(TABLE[1:],)])
    assert complaint("f", part.seen(lambda t: t), part.form) is None
    assert complaint("f", part.seen(list), part.form).startswith(
        "f should return a table, and not a list"
    )


class Line:
    def __init__(self, slope):
        self.slope = slope

    def predict(self, X):
        return self.slope * np.asarray(X)


def test_a_model_is_judged_by_its_predictions_which_its_prompt_keeps_back():
    part = Behaviour("model", "", Line(8675), example=([1],), inputs=[([2, 3],)])
    assert [outcome(part, Line(slope)) for slope in (8675.0, 8676)] == [
        Outcome.CORRECT,
        Outcome.WRONG,
    ]
    assert "8675" not in instructions(part) + repr(part.form)


def test_marking_leaves_the_global_random_source_alone():
    before = np.random.get_state()[1].tolist()
    outcome(Value("t", "", [1], match="order"), [1])
    assert np.random.get_state()[1].tolist() == before
