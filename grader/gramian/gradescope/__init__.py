"""Grading one submission inside Gradescope's container, from the files of gradescope.zip."""

USER = "gramian-student"
VENV = "/opt/gramian"
SETTINGS_FILE, ROSTER_FILE, SELF_TEST = "settings.json", "roster.json", "self-test.ipynb"
EXTENSIONS_FILE = "extensions.json"


def last_second(minutes: float) -> int:
    """When the grader is ended, ahead of Gradescope's own limit, which would score zero."""
    return int(minutes * 60 * 0.93)
