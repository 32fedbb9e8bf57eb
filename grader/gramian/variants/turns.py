"""Several tasks of one kind, advanced a step at a time in turn.

A variant passes once through a great deal of numpy and pandas, and so never finds that code in the
processor's caches. When several variants take each step together, all but the first do.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

Done = TypeVar("Done")
# A task yields between its steps, and returns its result.
Task = Generator[None, None, Done]


def in_turns(tasks: Iterable[Task[Done]]) -> list[Done]:
    """Their results, in order."""
    running, done = dict(enumerate(tasks)), {}
    while running:
        for number, task in list(running.items()):
            try:
                next(task)
            except StopIteration as end:
                done[number] = end.value
                del running[number]
    return [done[number] for number in sorted(done)]


def alone(task: Task[Done]) -> Done:
    return in_turns([task])[0]
