"""What must hold of every exercise in the bank."""

from collections import Counter

import pytest

from gramian.authoring.bank import installed_banks, load_bank
from gramian.reports.markup import markdown
from gramian.variants.stress import verify_exercise
from posing import variants

BANK = load_bank(installed_banks())


@pytest.mark.parametrize("name", BANK)
def test_variants_verify_and_differ(name):
    verdict = verify_exercise(BANK[name], 40)
    assert verdict.failures == []
    assert verdict.passed
    assert verdict.distinct >= 20


@pytest.mark.parametrize("name", BANK)
def test_all_mathematics_is_typeset_and_every_part_has_a_worked_solution(name):
    for variant in variants(BANK[name], 3):
        texts = [variant.section.story]
        for part in variant.section.parts:
            assert part.why
            mistakes = [sample.mistake for sample in part.samples() if sample.mistake]
            texts += [part.prompt, part.instructions, part.why, *(m.feedback for m in mistakes)]
        for text in texts:
            assert "\\" not in markdown(text).striptags()
            assert "$" not in markdown(text)


def test_any_exercises_can_share_a_notebook():
    names = Counter()
    for exercise in BANK.values():
        drawn = variants(exercise, 3)
        names.update(
            {name for v in drawn for name in [*v.data, *(p.name for p in v.section.parts)]}
        )
    assert [name for name, count in names.items() if count > 1] == []
