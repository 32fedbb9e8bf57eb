"""The notebook's words, from the data that kinds give."""

import numpy as np

from gramian import Choice, Numeric
from gramian.media.notebook.wording import instructions
from one_part import issued


def test_a_choice_gives_its_options_as_data_and_the_notebook_lists_them():
    part = issued(Choice("pick", "Which?", "this", others=["that"]))
    options = part.answer_spec.options
    assert options[part.key] == "this" and sorted(options.values()) == ["that", "this"]
    assert instructions(part) == (
        f"- **A.** {options['A']}\n- **B.** {options['B']}\n\n"
        "*Set `pick` to the letter of your choice, in quotes.*"
    )


def test_a_numeric_gives_its_shape_and_tolerance_as_data_and_the_notebook_states_them():
    part = issued(Numeric("w", "Find it.", np.array([1.0, 2.0]), tolerance=0.01))
    assert (part.answer_spec.shape, part.answer_spec.tolerance) == ((2,), 0.01)
    assert instructions(part) == (
        "*Set `w` to a vector (a list or an array). Each entry must be within 1% of the exact value "
        "(or 0.000001, if that is more), so 3 significant digits are enough.*"
    )


def test_a_subclass_of_a_kind_keeps_that_kinds_words_unless_it_has_its_own():
    class Plain(Numeric):
        pass

    class Worded(Numeric):
        @property
        def instructions(self):
            return "*In metres.*"

    assert instructions(issued(Plain("x", "", 2))) == instructions(issued(Numeric("x", "", 2)))
    assert instructions(issued(Worded("x", "", 2))) == "*In metres.*"
