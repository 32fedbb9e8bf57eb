"""Ten times the class."""

import shutil
from functools import partial

from course import Course
from measure import expect
from notebooks import own_cells, part_of, rewrite, solve
from rows import duration, verdict

MOST_TIMES, MOST_MEGABYTES = 11, 1024


def _type_in(keys, cells):
    for cell in cells:
        if (part := part_of(cell)) in ("w_star", "best_mse", "prediction"):
            cell["source"] = f"{part} = {keys[part].tolist()}"


def _plant_copies(course):
    """One in 50 types in the keys of the first student."""
    *_, (_, keys) = solve(own_cells(course.solution()))
    for path in course.submissions()[1::50]:
        rewrite(path, partial(_type_in, keys))


def _term(folder, students):
    course, results = Course(folder, students), folder / "results"
    costs = {"`build`": course.run("build", memory=True)}
    course.simulate()
    _plant_copies(course)
    costs["`grade`"] = course.grade(memory=True)
    course.change_points()
    costs["`regrade`, after a change of points"] = course.run("regrade", memory=True)
    shutil.rmtree(results)
    costs["Report, copy evidence and feedback"] = course.run("regrade", memory=True)
    expect('id="copying"' in (results / "report.html").read_text("utf-8"), "no copy was reported")
    costs["`export --to canvas`"] = course.run(
        "export", "--to", "canvas", "--rehearsal", memory=True
    )
    shutil.rmtree(folder)
    return costs


def run(trial):
    students = trial.size(1000)
    small, large = (_term(trial.folder / f"hw{n}", n) for n in (students, 10 * students))
    for work, cost in large.items():
        times = cost.cpu / small[work].cpu
        yield {
            "Work": work,
            f"CPU for {students:,}": duration(small[work].cpu),
            f"CPU for {10 * students:,}": duration(cost.cpu),
            "Wall time": f"{duration(small[work].wall)}, {duration(cost.wall)}",
            "Ratio of CPU": f"{times:.1f}",
            "Target": verdict(str(MOST_TIMES), times <= MOST_TIMES),
            "Peak memory": f"{small[work].megabytes:,.0f} MB, {cost.megabytes:,.0f} MB",
            "Limit": verdict("1 GB", cost.megabytes < MOST_MEGABYTES),
        }
