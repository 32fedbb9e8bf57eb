"""Rows of figures, keyed by their columns' headings, and the tables that they make."""

from itertools import groupby

from measure import Cost

Row = dict[str, str]


def duration(seconds: float) -> str:
    if seconds >= 10:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def _share(times: float) -> str:
    return f"1/{times:.{0 if times >= 20 else 1}f}" if times > 1 else f"{1 / times:.2f}"


def against(work: str, ours: float, peer: str, theirs: float, target: int | None = None) -> Row:
    """The target is how many times less CPU than the peer the work may take."""
    goal = f"1/{target}" if target != 1 else "1"
    return {
        "Work": work,
        "CPU": duration(ours),
        "Beside": peer,
        "Its CPU": duration(theirs),
        "Ratio": _share(theirs / ours),
        "Target": verdict(goal, ours * target <= theirs) if target else "",
    }


def timing(work: str, cost: Cost) -> Row:
    memory = {"Peak memory": f"{cost.megabytes:,.0f} MB"} if cost.megabytes else {}
    return {"Work": work, "CPU": duration(cost.cpu), "Wall time": duration(cost.wall)} | memory


def table(rows: list[Row]) -> list[str]:
    """Lines of Markdown. A change of columns starts another table."""
    lines = []
    for headings, alike in groupby(rows, list):
        body = [headings, ["---"] * len(headings), *(row.values() for row in alike)]
        lines += ["", *(f"| {' | '.join(cells)} |" for cells in body)]
    return lines[1:]
