"""docs/performance.md, from its template and the latest full run of each section."""

import json
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import jinja2
import psutil
from peers.environment import VERSIONS
from rows import Row, table

HERE = Path(__file__).parent
FIGURES = HERE / "figures.json"


def _machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = {name: version(name) for name in ("numpy", "pandas")} | VERSIONS
    return (
        f"{len(os.sched_getaffinity(0))} cores ({processor[1] if processor else platform.machine()}"
        f") and {psutil.virtual_memory().total / 2**30:.0f} GB of memory, under Python "
        f"{platform.python_version()}, {', '.join(map(' '.join, libraries.items()))}"
    )


def write(figures: dict[str, dict]) -> None:
    machines: dict[str, list[str]] = {}
    for name, section in figures.items():
        machines.setdefault(section["machine"], []).append(name)
    tables = {name: "\n".join(table(section["rows"])) for name, section in figures.items()}
    source = (HERE / "performance.md.jinja").read_text("utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    text = template.render(machines=machines, tables=tables)
    (HERE.parent / "docs/performance.md").write_text(text, "utf-8")


def record(name: str, rows: list[Row]) -> None:
    figures = json.loads(FIGURES.read_bytes()) if FIGURES.exists() else {}
    figures[name] = {"machine": _machine(), "rows": rows}
    FIGURES.write_text(json.dumps(figures, indent=1) + "\n")
    write(figures)
