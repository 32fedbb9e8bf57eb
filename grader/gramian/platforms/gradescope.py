"""Gradescope's "Export Submissions": a folder for each, and one YAML file about them all."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timezone
from typing import Any

import yaml

from ..intake.archive import UnreadableError
from ..intake.parcel import Batch, Envelope, FolderEntry, Parcel, Upload, by_name
from ..people.roster import Directory, Student

METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 1 << 30
# This loader leaves every value as text, so that an SID keeps its leading zeros.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _field(record: Any, key: str, kind: type = str) -> Any:
    found = record.get(f":{key}", record.get(key)) if isinstance(record, dict) else None
    return found if isinstance(found, kind) and found not in ("~", "null") else kind()


def _records(entry: FolderEntry) -> Iterator[tuple[str, Any]]:
    """The metadata's records, one at a time, since with their histories they can be very large."""
    [file] = entry.files()
    if file.size > MAX_METADATA_BYTES or file.is_link:
        raise UnreadableError(f"{METADATA} is a link, or over the limit of 1 GB")
    # An entry is called submission_<number> or, for a single upload, after its file.
    for piece in re.split(rb"(?m)^(?=[^\s#].*:[ \r]*$)", file.read().removeprefix(BOM_UTF8))[1:]:
        try:
            [record] = yaml.load(re.sub(rb"(?m)^(\.\.\.|---)\s*$", b"", piece), LOADER).items()
        except yaml.composer.ComposerError:
            # Ruby may point at an equal value in an earlier entry.
            unshared = re.sub(rb"(?m)(?<=[:-] )\*\d+$", b"", piece)
            [record] = yaml.load(unshared, LOADER).items()
        yield record


def _time(written: str) -> str:
    found = re.match(r"(?:&\d+ )?(\S{10})[ T](\d\d:\d\d:\d\d)[.\d]* ?(Z|[+-][\d:]+)?$", written)
    if not found:
        return ""
    # In YAML, a time without a zone is in UTC.
    moment = datetime.strptime(" ".join(found.groups("Z")), "%Y-%m-%d %H:%M:%S %z")
    return moment.astimezone(timezone.utc).isoformat()


def _parcels(entry: FolderEntry, record: Any, directory: Directory) -> Iterator[Parcel]:
    senders, doubtful = {}, []
    names: list[str] = []
    for person in _field(record, "submitters", list):
        name, email, sid = (_field(person, key) for key in ("name", "email", "sid"))
        if len(found := directory.matching([email, sid])) > 1:
            doubtful += [student.id for student in found]
        else:
            names += filter(None, (email, sid))
            unmatched = Student(email or sid or entry.name, name, email)
            senders[found[0] if found else unmatched] = unmatched.id
    results = _field(record, "results", dict)
    parts = [_field(test, "extra_data", dict) for test in _field(results, "tests", list)]
    uploads = [record, *_field(record, "history", list)]
    times = [_time(_field(upload, "created_at")) for upload in uploads]
    envelope = Envelope(
        names,
        times[0],
        [_field(part, "part") for part in parts if _field(part, "status") == "grader fault"],
        _field(_field(results, "extra_data", dict), "over_limit") == "true",
        due=_time(_field(_field(results, "extra_data", dict), "extension")),
        as_of=max(times),
    )
    if senders:
        yield Parcel(list(senders), [entry], envelope, senders)
    if doubtful or not senders:
        yield Parcel(
            [Student(entry.name)], [entry], replace(envelope, names=[], ambiguous=doubtful)
        )


def read(entries: list[FolderEntry], directory: Directory) -> Batch | None:
    named = {entry.name: entry for entry in entries}
    if METADATA not in named or named[METADATA].inside:
        return None
    parcels: list[Parcel] = []
    try:
        for name, record in _records(named.pop(METADATA)):
            parcels += _parcels(named.pop(name, FolderEntry(name, list)), record, directory)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UnreadableError(f"{METADATA} is damaged: {error}") from None
    parcels.sort(key=lambda parcel: parcel.envelope.time)
    added = by_name(named.values(), directory)
    return Batch([*parcels, *added.parcels], added.ignored)


def download(uploads: Iterable[Upload]) -> Iterator[tuple[str, bytes]]:
    home, records = "assignment_1_export", {}
    for count, upload in enumerate(uploads, 9_000_001):
        student, folder = upload.student, f"submission_{count}"
        sid = None if student.id == student.email else student.id
        records[folder] = {
            ":submitters": [{":name": student.name, ":sid": sid, ":email": student.email}],
            ":created_at": f"{upload.time.astimezone(timezone.utc):%Y-%m-%d %H:%M:%S}.000000000 Z",
            ":history": [],
        }
        yield f"{home}/{folder}/{upload.name}", upload.data
    yield (
        f"{home}/{METADATA}",
        yaml.safe_dump(records, explicit_start=True, sort_keys=False).encode(),
    )
