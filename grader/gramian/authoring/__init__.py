"""What exercises are made of, and how each kind of part is marked."""

from .exercise import Problem, exercise, require
from .kinds.choice import Choice
from .kinds.claims import Claim
from .kinds.dimensions import Dimensions
from .kinds.expression import Expression
from .kinds.function import Function
from .kinds.numeric import Numeric
from .kinds.plot import Plot
from .kinds.property import Condition, Property
from .kinds.select_all import SelectAll
from .kinds.true_false import TrueFalse
from .kinds.written import Written
from .marks import Mistake
from .picture import Picture
from .sketch import Sketch
from .typeset import tex

__all__ = [
    "Choice",
    "Claim",
    "Condition",
    "Dimensions",
    "Expression",
    "Function",
    "Mistake",
    "Numeric",
    "Picture",
    "Plot",
    "Problem",
    "Property",
    "SelectAll",
    "Sketch",
    "TrueFalse",
    "Written",
    "exercise",
    "require",
    "tex",
]
