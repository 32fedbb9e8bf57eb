import gc
import os

import pytest
from hypothesis import settings

from classroom import Course
from warm_server import warm_server

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The folders and files whose tests are of what follows a build.
AFTER_A_BUILD = {
    *("exports", "gradebook", "gradescope", "grading", "intake", "people", "platforms"),
    *("reports", "review", "running", "term"),
    *("test_class_handout.py", "test_hand_in.py", "test_private_files.py"),
}
# A build's checks of itself, which issue nothing, and the zip that only stock otter reads.
LEFT_OUT = (
    "gramian.release.gradescope_zip.prove",
    "gramian.media.notebook.release.run_solutions",
    "gramian.media.notebook.release.otter_zip",
)


def pytest_collection_finish():
    """Collect garbage as seldom as the command does."""
    gc.set_threshold(20_000)


@pytest.fixture
def course(tmp_path):
    """The starter for three students, not yet built."""
    return Course(tmp_path)


@pytest.fixture(autouse=True, scope="module")
def warm():
    """Each build and each grading would otherwise start a fork server."""
    with warm_server():
        yield


@pytest.fixture(autouse=True, scope="module")
def short_builds(request):
    with pytest.MonkeyPatch.context() as patch:
        if AFTER_A_BUILD & {request.path.parent.name, request.path.name}:
            patch.setattr("gramian.release.build.DRAWN_TWICE", 0)
            for step in LEFT_OUT:
                patch.setattr(step, lambda *_: b"")
        yield
