"""Running an imported otter assignment's tests, which need the notebook's own process.

Otter's package would import nbconvert and much else, so only its test classes are loaded, beneath
the stand-in that notebooks are given.
"""

import sys
from importlib.machinery import PathFinder

from ..otter_stand_in import OTTER

_real = PathFinder.find_spec("otter")
assert _real, "otter-grader is not installed"
vars(OTTER)["__path__"] = _real.submodule_search_locations
sys.modules["otter"] = OTTER
