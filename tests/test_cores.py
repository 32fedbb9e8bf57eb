"""Work in forked processes."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from gramian.cores import on_every_core
from gramian.errors import GramianError


def test_each_item_is_done_once_in_order_and_not_in_this_process():
    results = on_every_core(lambda item: (item, os.getpid(), bytes(300_000)), range(50), 3)
    items, processes, _ = zip(*results, strict=True)
    assert list(items) == list(range(50))
    assert os.getpid() not in processes


@pytest.mark.parametrize("error", [GramianError("no"), OSError(28, "No space", "a.html")])
def test_an_error_comes_back_as_it_was_raised_and_ends_the_rest(error, tmp_path):
    def work(item):
        if not item:
            raise error
        (tmp_path / str(item)).touch()
        time.sleep(0.05)

    before = psutil.Process().children()
    with pytest.raises(type(error)) as raised:
        list(on_every_core(work, range(200), 2))
    assert str(raised.value) == str(error)
    assert psutil.Process().children() == before
    assert len(list(tmp_path.iterdir())) < 199


def test_a_process_that_is_killed_is_reported_and_not_waited_for():
    tests = os.getpid()
    with pytest.raises(GramianError, match="was ended"):
        list(on_every_core(lambda _: os.getpid() == tests or os.kill(os.getpid(), signal.SIGKILL), range(4), 2))  # fmt: skip


def test_forks_can_be_made_from_a_pool_of_threads(capfd):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: list(on_every_core(abs, [-1, -2], 2))).result() == [1, 2]
    assert capfd.readouterr().err == ""
