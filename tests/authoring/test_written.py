import pytest

from gramian import Written
from gramian.authoring.marks import Outcome
from gramian.media.notebook import wording
from one_part import feedback, issued, mark, public_check

PART = issued(Written("why", "Explain.", r"Because $X^T \vec{e} = \vec{0}$."))


@pytest.mark.parametrize("text", ["No.", wording.stub(PART) + "It is orthogonal."])
def test_an_answer_awaits_a_person(text):
    assert (mark(PART, text).outcome, mark(PART, text).credit) == (Outcome.AWAITING, None)
    assert public_check(PART, text) is None


@pytest.mark.parametrize("value", [..., "", " \n", "...", wording.stub(PART)])
def test_a_blank_or_the_placeholder_is_not_attempted(value):
    assert (mark(PART, value).outcome, mark(PART, value).credit) == (Outcome.NOT_ATTEMPTED, 0)
    assert public_check(PART, value) == "why is not answered yet."


def test_only_text_is_an_answer():
    assert mark(PART, 3).outcome is Outcome.WRONG_FORM


@pytest.mark.parametrize("model", [PART.answer, 'It ends in "quotes"', 'a """ b', "a \\"])
def test_the_solution_cell_holds_the_model_answer_exactly(model):
    assert next(Written("why", "", model).attempts()).code == model


def test_the_students_text_stays_text_and_the_model_answer_is_typeset():
    shown = feedback(PART, "```\n<b>bold</b> ![a](picture.png) $x$")
    assert "&lt;b&gt;bold&lt;/b&gt; ![a](picture.png) $x$" in shown["You wrote"]
    assert "<math" in shown["Model answer"]
