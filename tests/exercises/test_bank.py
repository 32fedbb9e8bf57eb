"""What must hold of every exercise in the bank, and of the page that lists them."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from gramian import Written
from gramian.assignment.new import ready_assignments
from gramian.authoring.bank import installed_banks, load_bank
from gramian.media.notebook import wording
from gramian.reports.markup import markdown
from gramian.variants import stress
from gramian.variants.draw import draw_question

BANK = load_bank(installed_banks())
PAGE = Path(__file__).parents[2] / "docs" / "bank.md"


@cache
def trial(name):
    """The verdict on 30 variants, and the first three of them, kept for the other checks."""
    sections = []

    def keeping(*arguments):
        drawn = draw_question(*arguments)
        sections.append(drawn[1])
        return drawn

    with patch.multiple(stress, draw_question=keeping, DRAWN_TWICE=2):
        return stress.verify_exercise(BANK[name], 30), sections[:3]


def sections(name):
    _, kept = trial(name)
    assert kept
    return kept


def listed(heading):
    """The rows of the table under a heading of the page."""
    text = PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^\| `(.+?)` \| (.*?) \| (.*?) ?\|$", text, re.M)


@pytest.mark.parametrize("name", BANK)
def test_variants_verify_and_differ(name):
    verdict, _ = trial(name)
    assert verdict.failures == []
    assert verdict.passed
    assert verdict.distinct >= 20


@pytest.mark.parametrize("name", BANK)
def test_all_mathematics_is_typeset_and_every_part_has_a_worked_solution(name):
    for section in sections(name):
        texts = [section.story]
        for part in section.parts:
            assert part.why
            mistakes = [sample.mistake for sample in part.samples() if sample.mistake]
            texts += [
                part.prompt,
                wording.instructions(part),
                part.why,
                *(m.feedback for m in mistakes),
            ]
        for text in texts:
            assert "\\" not in markdown(text).striptags()
            assert "$" not in markdown(text)


def test_any_exercises_can_share_a_notebook():
    names = Counter()
    for exercise in BANK:
        drawn = sections(exercise)
        names.update({name for s in drawn for name in [*s.given, *(p.name for p in s.parts)]})
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("topic", sorted({exercise.topic for exercise in BANK.values()}))
def test_the_page_lists_each_exercise_with_its_title_and_written_parts(topic):
    def written(name):
        return ", ".join(f"`{p.name}`" for p in sections(name)[0].parts if isinstance(p, Written))

    rows = [(name, e.title, written(name)) for name, e in BANK.items() if e.topic == topic]
    assert sorted(listed(topic.capitalize())) == sorted(rows)


def test_the_page_lists_each_ready_assignment_with_its_number_of_questions():
    opening = r"\n\[\[question]]|# BEGIN QUESTION"
    ready = ready_assignments().items()
    counts = {name: len(re.findall(opening, path.read_text("utf-8"))) for name, path in ready}
    assert {name: int(count) for name, _, count in listed("Ready assignments")} == counts
