"""SelectAll and TrueFalse."""

from dataclasses import replace
from itertools import product
from statistics import fmean

import numpy as np
import pytest

from gramian import Claim, Mistake, Problem, SelectAll, TrueFalse, exercise
from gramian.authoring.exercise import RedrawError
from gramian.authoring.kinds.claims import MISJUDGED
from gramian.authoring.marks import Outcome
from gramian.media.notebook import wording
from gramian.variants.stress import verify_exercise
from one_part import feedback, issued, mark, marked_attempts, public_check

ROWS, SIGN = Mistake("rows", "Think of columns."), Mistake("sign", "Mind the sign.")
CLAIMS = [
    Claim("one", True, ROWS),
    Claim("two", False, SIGN),
    Claim("three", np.True_),
    Claim("four", False),
    Claim("five", False),
]
IN_ORDER = [[str(i), claim.text] for i, claim in enumerate(CLAIMS)]
SELECT = SelectAll("q", "Which?", CLAIMS).laid_out(IN_ORDER)
JUDGE = TrueFalse("q", "Which?", CLAIMS).laid_out(IN_ORDER)
EVERY = list(product((True, False), repeat=5))


@pytest.mark.parametrize(
    "typed", ["A, C", "ac", " c a ", "A and C", "(a), (c).", "A;C;A", ["a", "C"], {"C", "A"}]
)
def test_letters_are_read_as_students_type_them(typed):
    assert mark(SELECT, typed).outcome is Outcome.CORRECT
    assert public_check(SELECT, typed) is None


@pytest.mark.parametrize("typed", ["A or C", "A, F", "A-C", 3, [0, 2], [["A"], ["C"]], {"A": 1}])
def test_other_things_are_not_letters(typed):
    assert mark(SELECT, typed).outcome is Outcome.WRONG_FORM
    assert 'from "A" to "E"' in public_check(SELECT, typed)


@pytest.mark.parametrize(
    "typed",
    [
        (True, False, True, False, False),
        np.array([1, 0, 1, 0, 0]) > 0,
        [1, 0, 1, 0, 0],
        ["T", "f", "true", " False", np.False_],
        "TFTFF",
        "true, false, true, false, false",
    ],
)
def test_truths_are_read_as_students_type_them(typed):
    assert mark(JUDGE, typed).outcome is Outcome.CORRECT


@pytest.mark.parametrize("typed", [True, "TFTF", "TFTFFT", [True, ..., 1, 0], [2, 0, 1, 0, 0]])
def test_every_statement_needs_exactly_one_verdict(typed):
    assert mark(JUDGE, typed).outcome is Outcome.WRONG_FORM
    assert "a list of 5 entries" in public_check(JUDGE, typed)


def test_the_score_is_the_stated_one_and_every_share_is_listed():
    seen = set()
    for said in EVERY:
        stated = max(0, (said[0] + said[2]) / 2 - (said[1] + said[3] + said[4]) / 3)
        letters = [letter for letter, ticked in zip("ABCDE", said, strict=True) if ticked]
        credit = mark(JUDGE, said).credit
        assert credit == mark(SELECT, letters).credit == pytest.approx(stated)
        seen.add(credit)
    assert seen == {*SELECT.credits, 1}


def test_chance_and_wording_agree_with_trying_every_mixed_answer():
    credits = {said: mark(JUDGE, said).credit for said in EVERY if len(set(said)) > 1}
    assert JUDGE.chance == pytest.approx(fmean(credits.values()))
    for (place, claim), verdict in product(enumerate(CLAIMS), (True, False)):
        mean = fmean(credit for said, credit in credits.items() if said[place] == verdict)
        assert JUDGE.credit_by_wording[f"{verdict}: {claim.text}"] == pytest.approx(mean)


def test_a_lone_claim_takes_a_lone_bool():
    part = issued(TrueFalse("q", "Is it?", [Claim("two", False, SIGN)]))
    assert [mark(part, typed).credit for typed in (False, "f", [False], True)] == [1, 1, 1, 0]
    assert (mark(part, True).mistake, part.chance) == (SIGN, 0.5)
    assert "two" in wording.instructions(part)


def test_feedback_explains_each_misjudged_claim_and_no_other():
    verdict, shown = mark(SELECT, "B, C, D"), feedback(SELECT, "B, C, D")["Misjudged"]
    assert (verdict.detail, verdict.mistake) == ("You misjudged A, B, D.", ROWS)
    assert all(words in shown for words in ("one", "four", ROWS.feedback, SIGN.feedback))
    assert "one <strong>(true, but you took it as false)" in shown
    assert "three" not in shown
    assert mark(SELECT, "A").mistake == MISJUDGED
    assert "Misjudged" not in feedback(SELECT, "AC")


@pytest.mark.parametrize("kind", [SelectAll, TrueFalse])
def test_attempts_are_right_first_and_then_make_each_slip(kind):
    part = issued(kind("q", "Which?", CLAIMS[:2]))
    (_, first), *slips = marked_attempts(part)
    assert first.credit == 1
    assert {mistake for mistake, verdict in slips if verdict.mistake == mistake} == {ROWS, SIGN}
    exec(wording.stub(part), namespace := {})
    assert mark(part, namespace["q"]).outcome is Outcome.NOT_ATTEMPTED


@pytest.mark.parametrize(("kind", "truth"), list(product([SelectAll, TrueFalse], [True, False])))
def test_claims_that_are_all_alike_are_redrawn(kind, truth):
    with pytest.raises(RedrawError):
        issued(kind("q", "Which?", [Claim("one", truth), Claim("two", truth)]))


def test_letters_survive_rewording_reordering_and_a_corrected_key():
    def key(claims):
        return SelectAll("q", "Which?", claims).laid_out(IN_ORDER).key

    assert key([replace(CLAIMS[0], text="first"), *CLAIMS[1:]]) == key(CLAIMS[::-1]) == "A, C"
    assert key([*CLAIMS[:4], Claim("five", True)]) == "A, C, E"
    with pytest.raises(ValueError, match='issued with "five"'):
        key(CLAIMS[:4])


def test_a_key_corrected_to_all_true_can_still_be_marked():
    part = SelectAll("q", "", [replace(c, true=True) for c in CLAIMS]).laid_out(IN_ORDER)
    assert [mark(part, typed).credit for typed in ("ABCDE", "AB", "none")] == [1, 0.4, 0]


def test_verification_notices_a_claim_that_is_always_there_and_always_true():
    @exercise(draw=lambda rng: {"n": int(rng.integers(1000))})
    def giveaway(n):
        claims = [Claim("always", True), Claim(f"{n}", False), Claim(f"not {n}", False)]
        return Problem("", [SelectAll("q", "Which?", claims)])

    verdict = verify_exercise(giveaway, 100)
    assert verdict.is_guessable
    assert verdict.best_guess.answer == "True: always"
