"""Work in forked processes."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from gramian.commands.spread import in_forks
from gramian.errors import GramianError
from gramian.running.runner import CannotConfineError


def test_each_item_is_done_once_and_not_in_this_process():
    with in_forks(lambda item: (item, os.getpid(), bytes(300_000)), range(50), 3) as results:
        items, processes, _ = zip(*results, strict=True)
    assert sorted(items) == list(range(50))
    assert os.getpid() not in processes


@pytest.mark.parametrize("error", [CannotConfineError("no"), OSError(28, "No space", "a.html")])
def test_an_error_comes_back_as_it_was_raised_and_ends_the_rest(error):
    def work(item):
        if item:
            raise error
        signal.pause()

    before = psutil.Process().children()
    with pytest.raises(type(error)) as raised, in_forks(work, range(2), 2) as results:
        list(results)
    assert str(raised.value) == str(error)
    assert psutil.Process().children() == before


def test_a_process_that_is_killed_is_reported_and_not_waited_for():
    with (
        pytest.raises(GramianError, match="ended with code -9"),
        in_forks(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4), 2) as results,
    ):
        list(results)


def test_forks_can_be_made_from_a_pool_of_threads():
    def spread():
        with in_forks(abs, [-1, -2], 2) as results:
            return sorted(results)

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(spread).result() == [1, 2]
