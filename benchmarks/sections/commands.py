"""Every other command, and the review pages, on the starter."""

import statistics
import subprocess
import time
from urllib.request import ProxyHandler, Request, build_opener

from course import GRAMIAN, Course, gramian
from measure import expect
from rows import duration, timing

PAGE_LOADS = 5


def _review_pages(course):
    opener, began = build_opener(ProxyHandler({})), time.monotonic()

    def load(path, form=None):
        began = time.monotonic()
        origin = {"Origin": "/".join(address.split("/")[:3])}
        opener.open(Request(address + path, form, origin)).read()
        return time.monotonic() - began

    command = [GRAMIAN, "review", course.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            said = server.stdout.readline()
            expect(said.startswith("Open "), "`gramian review` did not start")
            address = said.split()[1]
            load("")
            times = {"From the command to the first page": time.monotonic() - began}
            for work, path, form in (
                ("The overview", "", None),
                ("A submission", "{}", None),
                ("An answer", "{}/w_star", None),
                ("Saving a mark, and the page after it", "{}/w_star", b"score=1&comment=Seen"),
            ):
                loads = (load(path.format(n + 1), form) for n in range(PAGE_LOADS))
                times[work] = statistics.median(loads)
            began = time.monotonic()
        finally:
            # It is taken as Ctrl-C is, which a job in the background would ignore.
            server.terminate()
            server.communicate()
    times["Ctrl-C, which brings the results up to date"] = time.monotonic() - began
    return [{"`gramian review`": work, "Wall time": duration(t)} for work, t in times.items()]


def run(trial):
    def timed(line):
        return timing(f"`gramian {line}`", gramian(*line.split(), cwd=trial.folder, memory=True))

    course = Course(trial.folder / "hw", trial.size(500, least=PAGE_LOADS))
    for line in (
        "demo",
        "new hw2",
        "list",
        "verify hw",
        f"verify --variants {trial.size(10, least=1)}",
        "preview hw --out preview.html",
        "practice best_line",
    ):
        yield timed(line)
    course.run("build")
    yield timing(
        f"`gramian build hw`, again, for {course.students}", course.run("build", memory=True)
    )
    yield timed("simulate hw --out hw-inbox")
    course.grade()
    yield timing("`gramian grade hw hw-inbox`, again", course.grade(memory=True))
    for line in (
        "rehearse hw hw/release/staff/solutions/s01/hw.ipynb --as s01",
        "regrade hw",
        "override hw s01 w_star 1.5 --reason Seen",
        "history hw s01",
        "export hw --to canvas --rehearsal",
        "export hw --to parts --rehearsal",
        "export hw --to feedback --rehearsal --keys",
        "pack hw hw.pack",
        "unpack hw hw.pack",
    ):
        yield timed(line)
    yield from _review_pages(course)
