"""Writing an assignment, notebooks and downloads from the model, and reading what comes out."""

import csv
import json
import re
from datetime import datetime, timedelta, timezone

import yaml

from term.model import PERCENT_PER_DAY

# Each student's name, and number in Canvas.
PEOPLE = {"s01": ("Ada Quill", 501), "s02": ("Bo Roe", 502), "s03": ("Cy Tan", 503)}
EXERCISE = """
@exercise(draw=lambda rng: {{"{given}": int(rng.integers(10**3, 10**9))}})
def {name}({given}):
    return Problem("Wording {wording}.", [{parts}], {{"{given}": {given}}})
"""
PAGE_SCORE = re.compile(r'class="score">([\d.]+) <small>out of ([\d.]+)(, provisional)?')
REPORT_ROW = re.compile(
    r'feedback/(\w+)\.html.*<td class="whole">(\w+)</td><td class="number">(?:([\d.]+) / )?'
)


def clock(hour):
    return f"{datetime(2027, 2, 1, tzinfo=timezone.utc) + timedelta(hours=hour):%Y-%m-%d %H:%M}"


def _part(part, given):
    if part.key is None:
        return f'Written("{part.name}", "Why?", "Because.")'
    return f'Numeric("{part.name}", "Scale it.", lambda: {part.key} * {given})'


def write_assignment(folder, model):
    """The files that staff keep in git."""
    source = "from gramian import Numeric, Problem, Written, exercise\n"
    settings = f'name = "{model.name}"\nbanks = ["own.py"]\n'
    settings += f'[late]\ndue = "{clock(model.due)}Z"\npercent_per_day = {PERCENT_PER_DAY}\n'
    for question in model.questions:
        parts = ", ".join(_part(part, question.given) for part in question.parts.values())
        source += EXERCISE.format(**vars(question) | {"parts": parts, "wording": model.wording})
        if question.is_set:
            points = ", ".join(f"{part.name} = {part.points}" for part in question.parts.values())
            settings += f'[[question]]\nexercise = "{question.name}"\n'
            settings += f"version = {question.version}\npoints = {{ {points} }}\n"
    (folder / "own.py").write_text(source)
    (folder / "assignment.toml").write_text(settings)


def write_roster(folder, model):
    rows = "".join(f"{PEOPLE[s][0]},{PEOPLE[s][1]},{s},login-{s},A\n" for s in model.roster)
    (folder / "roster.csv").write_text(f"Student,ID,SIS User ID,SIS Login ID,Section\n{rows}")


def notebook(upload, givens):
    """`givens` has the name of each part's given. No two uploads are the same work."""
    document = json.loads(upload.handout.blank)
    for key, answer in upload.answers.items():
        name = upload.handout.names[key]
        [cell] = (c for c in document["cells"] if f"answer:{name}" in c["metadata"].get("tags", ()))
        if isinstance(answer, int):
            cell["source"] = f"{name} = {answer} * {givens[key]}  # at {upload.hour}"
        elif answer:
            cell["source"] = answer
    data = json.dumps(document).encode()
    return data[:100] + b"%d" % upload.hour if upload.is_damaged else data


def _gradescope_time(hour):
    return {":created_at": f"{clock(hour)}:00.000000000 Z"}


def write_batch(folder, arrivals, files):
    """As a platform would have it. Returns its table of times, if it has one."""
    records = {}
    for arrival in arrivals:
        upload, name = arrival.upload, f"{arrival.upload.sender}.ipynb"
        if arrival.is_numbered:
            full_name, number = PEOPLE[upload.sender]
            sortable = "".join(full_name.lower().split()[::-1])
            late = "_LATE" if arrival.marked_late else ""
            name = f"{sortable}{late}_{number}_{upload.hour}_hw.ipynb"
        if arrival.last_hour:
            name = f"submission_{upload.hour}/hw.ipynb"
            records[f"submission_{upload.hour}"] = _gradescope_time(upload.hour) | {
                ":submitters": [{":sid": upload.sender}],
                ":history": [
                    _gradescope_time(hour) for hour in {arrival.last_hour} - {upload.hour}
                ],
            }
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(files[upload])
    if records:
        (folder / "submission_metadata.yml").write_text(yaml.dump(records))
    return write_times(folder, [a for a in arrivals if a.is_timed and not a.last_hour])


def write_times(place, arrivals):
    if not arrivals:
        return None
    times = "".join(f"{a.upload.sender},{clock(a.upload.hour)}Z\n" for a in arrivals)
    place.with_suffix(".csv").write_text(f"id,time\n{times}")
    return place.with_suffix(".csv")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def number(text):
    return float(text) if text else None


def on_page(page):
    """A feedback page's score and maximum, and whether it calls them provisional."""
    found = PAGE_SCORE.search(page)
    return found and (float(found[1]), float(found[2]), bool(found[3]))


def in_report(page):
    return {name: (status, number(score)) for name, status, score in REPORT_ROW.findall(page)}
