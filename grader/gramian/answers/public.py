"""The `public_checks` package of a handout: its checks, and finding its file for export."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .calls import observe
from .forms import Form, complaint
from .hand_in import this_notebook

__all__ = ["TESTS", "check_form", "this_notebook"]

TESTS = str(Path(__file__).parent.parent / "tests")


def check_form(namespace: Mapping[str, Any], name: str, form: Form) -> None:
    if "probes" in form:
        # Only a handout that has such a check carries this module.
        from .probes import probe

        answer = probe(namespace, form["probes"])
    else:
        answer = observe(namespace, name, [form["example"]] if "example" in form else [])
    if problem := complaint(name, answer, form):
        raise AssertionError(problem)
