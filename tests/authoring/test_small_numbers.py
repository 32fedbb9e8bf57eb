"""Draws of choices and of small numbers."""

import numpy as np

from gramian import distinct, nonzero, pick


def test_pick_gives_each_option_as_it_is():
    rng = np.random.default_rng(0)
    assert {pick(rng, [(1, "a"), None]) for _ in range(30)} == {(1, "a"), None}


def test_nonzero_gives_every_size_in_its_range_with_either_sign():
    drawn = nonzero(np.random.default_rng(0), 4, (50, 2), smallest=3)
    assert (drawn.shape, set(drawn.flat)) == ((50, 2), {-4, -3, 3, 4})


def test_distinct_repeats_no_size():
    draws = [distinct(np.random.default_rng(seed), 4, 3, smallest=2) for seed in range(20)]
    assert all(sorted(abs(drawn)) == [2, 3, 4] for drawn in draws)
    assert set(np.ravel(draws)) == {-4, -3, -2, 2, 3, 4}
