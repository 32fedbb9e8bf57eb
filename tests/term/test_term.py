"""Whole terms, against a model. `make term` plays many more; TERMS and SEED choose which."""

import os

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis.stateful import run_state_machine_as_test

from term.machine import Term, played

TERMS, SEED = int(os.environ.get("TERMS", "2")), int(os.environ.get("SEED", "0"))


def test_every_output_shows_what_each_student_should_have():
    settings = hypothesis.settings(
        max_examples=TERMS,
        stateful_step_count=40,
        # To shrink a failure would take hundreds of terms. Its steps are printed as they were.
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(hypothesis.seed(SEED)(lambda: Term()), settings=settings)
    print(*(f"{count:7} {what}" for what, count in played.most_common()), sep="\n")
