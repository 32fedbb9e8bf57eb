"""Bringing issued.sqlite from each released format to the next."""

from ..database import Database


def _from_format_1(issued: Database) -> None:
    for statement in (
        "ALTER TABLE handouts ADD COLUMN variables TEXT NOT NULL DEFAULT '{}'",
        "CREATE TABLE pictures (variant TEXT, key TEXT, pictures TEXT NOT NULL, "
        "PRIMARY KEY (variant, key))",
        "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ):
        issued.run(statement)
    # Only the release says what the assignment was called when it was built.
    folder = issued.path.resolve().parent
    for solution in sorted(folder.glob("release/staff/solutions/*/*.ipynb"))[:1]:
        issued.keep_fact("name", solution.stem)
    issued.keep_fact("folder", folder.name)


STEPS = {1: _from_format_1}
