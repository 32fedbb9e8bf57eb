"""Correcting an exercise whose options and statements have been issued."""

import json
import re

import numpy as np
import pytest

from gramian import Choice, Claim, ClaimPair, SelectAll, TrueFalse, claims_from
from gramian.authoring.exercise import GivensError
from gramian.variants.frozen import freeze, thaw
from one_part import feedback, mark

SAME, LARGER = "The constant is the same.", "The constant is <c> times as large."


def layout_of(part):
    return json.loads(json.dumps(part.lay_out(lambda: np.random.default_rng(0))))


def as_first_released(part):
    return [entry[:2] for entry in layout_of(part)]


STORED = pytest.mark.parametrize("stored", [layout_of, as_first_released])


def pair(true, false, shown=True):
    pairs = {"const": ClaimPair(true, false, "Not <c> times.")}
    return TrueFalse("q", "", claims_from(pairs, {"const": shown}, c=3))


@STORED
@pytest.mark.parametrize(("shown", "text"), [(True, "3 times as large"), (False, "the same")])
def test_a_pair_put_right_way_round_is_marked_on_the_wording_issued(stored, shown, text):
    part = pair(SAME, LARGER, shown).laid_out(stored(pair(LARGER, SAME, shown)))
    assert [mark(part, said).credit for said in (not shown, shown)] == [1, 0]
    assert text in feedback(part, shown)["Expected"]
    assert part.why == f"- The constant is {text}. **{not shown}.** Not 3 times."


@STORED
def test_a_pair_is_put_right_among_other_statements(stored):
    def part(*wordings):
        pairs = {"const": ClaimPair(*wordings, ""), "other": ClaimPair("Yes.", "No.", "")}
        return SelectAll("q", "", claims_from(pairs, {"const": False, "other": True}, c=3))

    assert part(SAME, LARGER).laid_out(stored(part(LARGER, SAME))).key == "A, B"


@STORED
@pytest.mark.parametrize("shown", [True, False])
def test_typos_in_a_pair_can_be_mended(stored, shown):
    misspelt = (text.replace("constant", "cosntnat") for text in (SAME, LARGER))
    assert pair(SAME, LARGER, shown).laid_out(stored(pair(*misspelt, shown))).key is shown


def test_one_wording_of_a_pair_can_be_rewritten():
    assert pair("Stiffness stays.", LARGER).laid_out(layout_of(pair(SAME, LARGER))).key is True


@STORED
def test_a_pair_that_is_both_turned_round_and_mended_is_refused(stored):
    layout = stored(pair(LARGER, "The constant is the saem.", False))
    with pytest.raises(ValueError, match=r'"The constant is the saem\.".*restore'):
        pair(SAME, LARGER, False).laid_out(layout)


def test_a_pair_that_is_both_turned_round_and_rewritten_is_refused():
    with pytest.raises(ValueError, match="restore"):
        pair("Stiffness stays.", LARGER, False).laid_out(layout_of(pair(LARGER, SAME, False)))


def test_the_wording_that_is_not_shown_needs_no_values():
    part = pair(SAME, "It is <other>.")
    assert part.laid_out(layout_of(part)).key is True


@pytest.mark.parametrize("text", ["3 > 4 is not so", "3 < 4 is so", "5 > 4 is so", "Snow is cold"])
def test_a_statement_replaced_by_one_of_the_other_verdict_is_refused(text):
    layout = layout_of(TrueFalse("q", "", [Claim("3 > 4 is so", False)]))
    with pytest.raises(ValueError, match=r'"3 > 4 is so".*restore'):
        TrueFalse("q", "", [Claim(text, True)]).laid_out(layout)


@STORED
@pytest.mark.parametrize("text", ["Two is evne", "Two is evn", "Too is even", "Two is even."])
def test_a_verdict_and_a_typo_can_be_corrected_together(stored, text):
    layout = stored(TrueFalse("q", "", [Claim(text, False)]))
    assert TrueFalse("q", "", [Claim("Two is even", True)]).laid_out(layout).key is True


@pytest.mark.parametrize(
    ("key", "other", "gone"),
    [("Sydney", "Canbera", "Canbera"), ("Sydny", "Canberra", "Sydny"), ("Sydny", "Canbera", "")],
)
def test_a_key_and_a_typo_corrected_together_name_the_text_to_restore(key, other, gone):
    layout = layout_of(Choice("q", "", key, others=[other, "Perth"]))
    with pytest.raises(ValueError, match=f'issued with "{gone}.*restore'):
        Choice("q", "", "Canberra", others=["Sydney", "Perth"]).laid_out(layout)


def test_an_added_option_is_named():
    layout = layout_of(Choice("q", "", "Canberra", others=["Perth"]))
    with pytest.raises(ValueError, match=r'without "Hobart".*remove'):
        Choice("q", "", "Canberra", others=["Perth", "Hobart"]).laid_out(layout)


def test_a_renamed_pair_asks_for_its_name_back():
    with pytest.raises(ValueError, match=r'no pair is called "const".*restore'):
        claims_from({"constant": ClaimPair(SAME, LARGER, "")}, {"const": True})


@pytest.mark.parametrize(
    ("value", "said"),
    [(np.nan, "NaN"), (np.array([[1, -np.inf]]), "-Infinity"), ({"a": [np.float32("nan")]}, "NaN")],
)
def test_a_given_that_is_not_finite_is_named_with_its_value(value, said):
    with pytest.raises(GivensError, match=re.escape(f'the given "y" holds {said}')):
        freeze({"x": "NaN", "y": value})


def test_a_missing_value_is_drawn_as_none_and_made_in_the_pose():
    sold = thaw(freeze({"sold": [3, None, 5]}))["sold"]
    assert np.isnan(np.array(sold, dtype=float)).tolist() == [False, True, False]
