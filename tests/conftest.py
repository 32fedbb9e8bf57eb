import os

import pytest
from hypothesis import settings

from classroom import Course
from warm_server import warm_server

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def course(tmp_path):
    """The starter for three students, not yet built."""
    return Course(tmp_path)


@pytest.fixture
def warm():
    """For tests that call the API, and so would start a fork server for each call."""
    with warm_server():
        yield
