"""Per-student notebook assignments, and their grading.

A public name is imported only on first use, so that the command starts quickly and the process
that runs students' code never imports the marking.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# By module, the names that an exercise can use wherever it is marked, also under stock otter.
FOR_EXERCISES = {
    "answers.calls": "Answer",
    "answers.forms": "WrongFormError",
    "authoring.cells": "Code Text",
    "authoring.claim_pairs": "ClaimPair claims_from draw_claims draw_verdicts",
    "authoring.exercise": "Problem exercise require",
    "authoring.kinds.behaviour": "Behaviour ValueFunction",
    "authoring.kinds.choice": "Choice",
    "authoring.kinds.claims": "Claim",
    "authoring.kinds.dimensions": "Dimensions",
    "authoring.kinds.expression": "Expression",
    "authoring.kinds.function": "Function",
    "authoring.kinds.numeric": "Numeric",
    "authoring.kinds.plot": "Plot",
    "authoring.kinds.property": "Condition Property",
    "authoring.kinds.select_all": "SelectAll",
    "authoring.kinds.true_false": "TrueFalse",
    "authoring.kinds.value": "Value",
    "authoring.kinds.written": "Written",
    "authoring.marks": "Mark Mistake Outcome",
    "authoring.part": "Attempt Part Sample",
    "authoring.picture": "Picture",
    "authoring.sketch": "Sketch",
    "authoring.small_numbers": "distinct nonzero pick",
    "authoring.typeset": "fill show tex",
}
_PUBLIC = FOR_EXERCISES | {
    "api": "accept belongs_to build exercises export extend grade history new override pack "
    "practice preview regrade rehearse simulate unpack verify",
    "errors": "GramianError",
    "variants.stress": "verify_exercise",
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}

if TYPE_CHECKING:
    from .answers.calls import Answer as Answer
    from .answers.forms import WrongFormError as WrongFormError
    from .api import accept as accept
    from .api import belongs_to as belongs_to
    from .api import build as build
    from .api import exercises as exercises
    from .api import export as export
    from .api import extend as extend
    from .api import grade as grade
    from .api import history as history
    from .api import new as new
    from .api import override as override
    from .api import pack as pack
    from .api import practice as practice
    from .api import preview as preview
    from .api import regrade as regrade
    from .api import rehearse as rehearse
    from .api import simulate as simulate
    from .api import unpack as unpack
    from .api import verify as verify
    from .authoring.cells import Code as Code
    from .authoring.cells import Text as Text
    from .authoring.claim_pairs import ClaimPair as ClaimPair
    from .authoring.claim_pairs import claims_from as claims_from
    from .authoring.claim_pairs import draw_claims as draw_claims
    from .authoring.claim_pairs import draw_verdicts as draw_verdicts
    from .authoring.exercise import Problem as Problem
    from .authoring.exercise import exercise as exercise
    from .authoring.exercise import require as require
    from .authoring.kinds.behaviour import Behaviour as Behaviour
    from .authoring.kinds.behaviour import ValueFunction as ValueFunction
    from .authoring.kinds.choice import Choice as Choice
    from .authoring.kinds.claims import Claim as Claim
    from .authoring.kinds.dimensions import Dimensions as Dimensions
    from .authoring.kinds.expression import Expression as Expression
    from .authoring.kinds.function import Function as Function
    from .authoring.kinds.numeric import Numeric as Numeric
    from .authoring.kinds.plot import Plot as Plot
    from .authoring.kinds.property import Condition as Condition
    from .authoring.kinds.property import Property as Property
    from .authoring.kinds.select_all import SelectAll as SelectAll
    from .authoring.kinds.true_false import TrueFalse as TrueFalse
    from .authoring.kinds.value import Value as Value
    from .authoring.kinds.written import Written as Written
    from .authoring.marks import Mark as Mark
    from .authoring.marks import Mistake as Mistake
    from .authoring.marks import Outcome as Outcome
    from .authoring.part import Attempt as Attempt
    from .authoring.part import Part as Part
    from .authoring.part import Sample as Sample
    from .authoring.picture import Picture as Picture
    from .authoring.sketch import Sketch as Sketch
    from .authoring.small_numbers import distinct as distinct
    from .authoring.small_numbers import nonzero as nonzero
    from .authoring.small_numbers import pick as pick
    from .authoring.typeset import fill as fill
    from .authoring.typeset import show as show
    from .authoring.typeset import tex as tex
    from .errors import GramianError as GramianError
    from .variants.stress import verify_exercise as verify_exercise
else:
    __all__ = [name for name, module in _HOMES.items() if module in FOR_EXERCISES]

    # Out of a type checker's sight, which would otherwise accept any misspelt name.
    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'gramian' has no attribute {name!r}")
        return getattr(import_module(f"gramian.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
