"""Grading one submission inside Gradescope's container, from the files of gradescope.zip."""

USER = "gramian-student"
VENV = "/opt/gramian"
SETTINGS_FILE, ROSTER_FILE, SELF_TEST = "settings.json", "roster.json", "self-test.ipynb"
EXTENSIONS_FILE = "extensions.json"


def last_second(minutes: float) -> int:
    """The second at which the grader is ended, before Gradescope's own limit scores zero."""
    return int(minutes * 60 * 0.93)
