"""Drawing pairs of claims, and the worked solution that their reasons make."""

import numpy as np
import pytest

from gramian import Claim, ClaimPair, Mistake, SelectAll, TrueFalse, claims_from, draw_claims
from one_part import feedback, issued

SLIP = Mistake("slip", "Count again.")
PAIRS = {
    "the order": ClaimPair("<n> > 0.", "<n> < 0.", "<n> is positive."),
    "shared": ClaimPair("Yes.", "No.", "Because.", Mistake("slip", "Count to <n>.")),
    "refuted": ClaimPair("Right.", "Wrong.", "A proof.", fallacy=SLIP),
}
CLAIMS = [Claim("One.", True, reason="First."), Claim("Two.", False, SLIP, SLIP.feedback)]
REVERSED = [["1", "Two."], ["0", "One."]]


def test_a_draw_has_any_pattern_with_both_verdicts():
    draws = [draw_claims(np.random.default_rng(seed), PAIRS, 3) for seed in range(99)]
    assert len({tuple(drawn.values()) for drawn in draws}) == 6
    assert all(set(drawn.values()) == {True, False} for drawn in draws)


@pytest.mark.parametrize(("count", "said"), [(1, "at least two claims"), (4, "from 3 pairs")])
def test_a_draw_of_too_few_or_too_many_claims_is_refused(count, said):
    with pytest.raises(ValueError, match=said):
        draw_claims(np.random.default_rng(0), PAIRS, count)


def test_values_go_into_every_text_and_the_reason_is_the_usual_feedback():
    assert claims_from(PAIRS, {"the order": False, "shared": True}, n=4) == [
        Claim("4 < 0.", False, Mistake("misjudged the order", "4 is positive."), "4 is positive."),
        Claim("Yes.", True, Mistake("slip", "Count to 4."), "Because."),
    ]


def test_a_fallacy_belongs_to_the_false_claim_alone():
    right, wrong = (claims_from(PAIRS, {"refuted": true}) for true in (True, False))
    assert right == [Claim("Right.", True, None, "A proof.")]
    assert wrong == [Claim("Wrong.", False, SLIP, "Count again.")]


def test_the_worked_solution_gives_the_reasons_in_the_students_order_after_why():
    part = SelectAll("q", "", CLAIMS, why="In short.", verdict_words=("So", "Not so"))
    assert part.laid_out(REVERSED).why == (
        "In short.\n\n- **A.** Two. **Not so.** Count again.\n- **B.** One. **So.** First."
    )


def test_a_lone_claim_has_no_letter_in_the_worked_solution():
    assert issued(TrueFalse("q", "", CLAIMS[:1])).why == "- One. **True.** First."


def test_without_reasons_the_worked_solution_is_as_the_author_wrote_it():
    why = "- One. **True.**\n- Two. **False.**"
    part = TrueFalse("q", "", [Claim("One.", True), Claim("Two.", False)], why=why)
    assert part.laid_out(REVERSED).why == why


def test_feedback_does_not_repeat_a_reason_that_the_worked_solution_gives():
    shown = feedback(TrueFalse("q", "", CLAIMS).laid_out(REVERSED), "TT")["Misjudged"]
    assert "Two." in shown
    assert SLIP.feedback not in shown
