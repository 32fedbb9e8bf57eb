import pytest


@pytest.fixture(scope="module")
def warm():
    """Here the fork server is under test, so each runner starts its own."""
