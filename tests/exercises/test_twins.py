"""Drawing and explaining pairs of claims."""

import numpy as np

from gramian import Claim, Mistake
from gramian_exercises.twins import Twins, draw_twins, stated

SLIP = Mistake("slip", "Count again.")
POOL = {
    "the order": Twins("<n> > 0.", "<n> < 0.", "It is positive."),
    "shared": Twins("Yes.", "No.", "Because.", SLIP),
    "refuted": Twins("Right.", "Wrong.", "A proof.", fallacy=SLIP),
}


def test_a_draw_has_any_pattern_with_both_verdicts():
    draws = [draw_twins(np.random.default_rng(seed), POOL, 3) for seed in range(99)]
    assert len({tuple(drawn.values()) for drawn in draws}) == 6
    assert all(set(drawn.values()) == {True, False} for drawn in draws)


def test_values_are_filled_in_and_the_reason_is_the_usual_feedback():
    claims, why = stated(POOL, {"the order": False, "shared": True}, ("So", "Not so"), n=4)
    usual = Mistake("misjudged the order", "It is positive.")
    assert claims == [Claim("4 < 0.", False, usual), Claim("Yes.", True, SLIP)]
    assert why == "- 4 < 0. **Not so.** It is positive.\n- Yes. **So.** Because."


def test_a_fallacy_belongs_to_the_false_twin_alone():
    right, wrong = (stated(POOL, {"refuted": true}) for true in (True, False))
    assert right == ([Claim("Right.", True)], "- Right. **True.** A proof.")
    assert wrong == ([Claim("Wrong.", False, SLIP)], "- Wrong. **False.** Count again.")
