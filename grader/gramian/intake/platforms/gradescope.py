"""Gradescope's "Export Submissions": a folder for each, and one YAML file about them all."""

import re
from collections.abc import Iterator
from datetime import datetime, timezone
from typing import Any

import yaml

from ...assignment.roster import Directory, Student
from ..archive import UnreadableError
from ..parcel import Batch, Entry, Envelope, Parcel

METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 1 << 30
# This loader leaves every value as text, so that an SID keeps its leading zeros.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _field(record: Any, key: str, kind: type = str) -> Any:
    found = record.get(f":{key}", record.get(key)) if isinstance(record, dict) else None
    return found if isinstance(found, kind) and found not in ("~", "null") else kind()


def _records(entry: Entry) -> Iterator[tuple[str, Any]]:
    """One at a time, since together with their results and histories they can be very large."""
    [file] = entry.files()
    if file.size > MAX_METADATA_BYTES or file.is_link:
        raise UnreadableError(f"{METADATA} is a link, or over the limit of 1 GB")
    for piece in re.split(rb"(?m)^(?=submission_\d+:)", file.read())[1:]:
        try:
            [record] = yaml.load(re.sub(rb"(?m)^(\.\.\.|---)\s*$", b"", piece), LOADER).items()
        except yaml.composer.ComposerError:
            # Ruby may point at an equal value in an earlier entry.
            unshared = re.sub(rb"(?m)(?<=[:-] )\*\d+$", b"", piece)
            [record] = yaml.load(unshared, LOADER).items()
        yield record


def _time(written: str) -> str:
    found = re.match(r"(?:&\d+ )?(\S{10})[ T](\d\d:\d\d:\d\d)\S*? ?(Z|[+-]\d\d:?\d\d)$", written)
    if not found:
        return ""
    moment = datetime.strptime(" ".join(found.groups()), "%Y-%m-%d %H:%M:%S %z")
    return moment.astimezone(timezone.utc).isoformat()


def _parcel(entry: Entry, record: Any, directory: Directory) -> Parcel:
    senders = []
    names: list[str] = []
    for person in _field(record, "submitters", list):
        name, email, sid = (_field(person, key) for key in ("name", "email", "sid"))
        names += filter(None, (email, sid))
        by_email, by_sid = directory.find(email), directory.find(sid)
        senders.append(by_email or by_sid or Student(email or sid or entry.name, name, email))
    results = _field(record, "results", dict)
    parts = [_field(test, "extra_data", dict) for test in _field(results, "tests", list)]
    envelope = Envelope(
        names,
        _time(_field(record, "created_at")),
        [_field(part, "part") for part in parts if _field(part, "status") == "grader fault"],
        _field(_field(results, "extra_data", dict), "over_limit") == "true",
        due=_time(_field(_field(results, "extra_data", dict), "extension")),
    )
    return Parcel(senders or [Student(entry.name)], [entry], envelope)


def read(entries: list[Entry], directory: Directory) -> Batch | None:
    named = {entry.name: entry for entry in entries}
    if METADATA not in named or named[METADATA].inside:
        return None
    parcels = []
    try:
        for name, record in _records(named.pop(METADATA)):
            parcels.append(_parcel(named.pop(name, Entry(name, list)), record, directory))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UnreadableError(f"{METADATA} is damaged: {error}") from None
    parcels += [Parcel([Student(name)], [entry]) for name, entry in named.items() if entry.inside]
    parcels.sort(key=lambda parcel: parcel.envelope.time)
    return Batch(parcels, [name for name, entry in named.items() if not entry.inside])
