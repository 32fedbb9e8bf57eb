"""Whose each file is, in each platform's download, and when it was sent."""

from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import pytest

from gramian.errors import GramianError
from gramian.intake.batch import read_batch
from gramian.intake.times import read_times
from gramian.people.roster import Directory, read_roster
from gramian.platforms import canvas, gradescope, moodle
from gramian.zips import zipped
from rosters import CANVAS, GRADESCOPE, PARTICIPANTS, WORKSHEET

ADA, JOSE, SAM1, SAM2 = (f"{login}@example.edu" for login in ("ada", "jose", "sam1", "sam2"))
READERS = [canvas.read, gradescope.read, moodle.read]


def directory(tmp_path, roster):
    (tmp_path / "roster.csv").write_text(roster, "utf-8")
    return Directory(read_roster(tmp_path / "roster.csv"))


def parcels(tmp_path, roster, files):
    (tmp_path / "all.zip").write_bytes(zipped(files))
    return read_batch(tmp_path / "all.zip", directory(tmp_path, roster), READERS).parcels


def who(parcel):
    return [student.id for student in parcel.senders], parcel.envelope.ambiguous


@pytest.mark.parametrize(
    ("roster", "name", "senders", "ambiguous"),
    [
        (CANVAS, "leesam_504_7731_hw1-1.ipynb", ["0045"], []),
        (CANVAS, "quillada_501_7731_hw1_2027_11_12T10_11_12_13.zip", ["0042"], []),
        (CANVAS, "quillada_501_text.html", ["0042"], []),
        (CANVAS, "quillada_777_7731_hw1.ipynb", ["quillada_777"], []),
        (CANVAS, "quillada_502_7731_hw1.ipynb", ["quillada_502"], ["0043", "0042"]),
        (CANVAS, "anon_502_7731_hw1.ipynb", ["anon_(502)"], []),
        (CANVAS, "LATE_anon_x7Gh2_7731_hw1.ipynb", ["anon_(x7Gh2)"], []),
        (CANVAS, "hw1_2027_11_12T10_11_12_13.zip", ["hw1_2027_11_12T10_11_12_13"], []),
        (GRADESCOPE, "müllerjosé_502_1_hw1.ipynb", ["0043"], []),
        (GRADESCOPE, "leesam_503_1_hw1.ipynb", ["leesam_503"], ["0044", "0045"]),
        ("id,name\n503,Sam Lee\n504,Sam Lee\n", "leesam_503_1_hw1.ipynb", ["503"], []),
        (PARTICIPANTS, "team1_501_1_hw1.ipynb", [ADA, JOSE], []),
        (WORKSHEET, "Sam Lee_317_assignsubmission_file/hw1.ipynb", [SAM2], []),
        (WORKSHEET, "Participant_317_assignsubmission_file_/hw1.ipynb", [SAM2], []),
        (WORKSHEET, "Ada Quill_9000_assignsubmission_file_hw1.ipynb", [ADA], []),
        (WORKSHEET, "Team 3_314_assignsubmission_file/hw1.ipynb", ["Team 3_314"], []),
        (PARTICIPANTS, "Team 1_12_assignsubmission_file/hw1.ipynb", [ADA, JOSE], []),
        (PARTICIPANTS, "Sam Lee_317_assignsubmission_file/hw1.ipynb", ["Sam Lee_317"], [SAM1, SAM2]),
        ("id,name\n314,Bo Lee\n2,Ada Quill\n", "Ada Quill_314_assignsubmission_file/a.py", ["2"], []),
    ],
)  # fmt: skip
def test_a_file_goes_to_its_senders_or_is_listed(tmp_path, roster, name, senders, ambiguous):
    [parcel] = parcels(tmp_path, roster, {name: "x"})
    assert who(parcel) == (senders, ambiguous)


def test_canvas_files_are_gathered_under_their_own_names_with_the_late_ones_last(tmp_path):
    names = ["quillada_LATE_501_9_hw1-1.ipynb", "quillada_501_7_hw1.ipynb", "quillada_501_8_my_code.py", "0043.ipynb"]  # fmt: skip
    first, second, renamed = parcels(tmp_path, CANVAS, dict.fromkeys(names, "x"))
    assert [str(file.path) for file in first.files()] == ["hw1.ipynb", "my_code.py"]
    assert (first.envelope.marked_late, second.envelope.marked_late) == (False, True)
    assert [parcel.envelope.serial for parcel in (first, second, renamed)] == [8, 9, 0]
    assert who(renamed) == (["0043"], [])


def test_a_namesake_who_is_not_on_the_roster_displaces_nobody(tmp_path):
    names = [f"Ada Quill_{number}_assignsubmission_file/hw1.ipynb" for number in (314, 900)]
    files = dict.fromkeys(names, "x")
    assert [p.envelope.ambiguous for p in parcels(tmp_path, PARTICIPANTS, files)] == [[ADA], [ADA]]
    assert [who(p)[0] for p in parcels(tmp_path, WORKSHEET, files)] == [[ADA], ["Ada Quill_900"]]


def test_a_name_in_a_zip_that_does_not_declare_utf8_is_matched(tmp_path):
    data = zipped({"Jos__ M__ller_5_assignsubmission_file/hw1.ipynb": "x"})
    (tmp_path / "all.zip").write_bytes(data.replace(b"Jos__ M__ller", "José Müller".encode()))
    [parcel] = read_batch(tmp_path / "all.zip", directory(tmp_path, PARTICIPANTS), READERS).parcels
    assert who(parcel) == ([JOSE], [])


def test_gradescope_gives_groups_and_times_and_lists_a_contradiction(tmp_path):
    metadata = f"""---
submission_1:
  :submitters:
  - :sid: '0042'
    :email: {SAM1}
  :created_at: 2027-02-01 18:00:00.000000000 Z
...
77.ipynb:
  :submitters:
  - :sid: '0043'
    :email: private@example.com
    section_name: A
  - :sid:
    :email: {SAM2}
  :created_at: 2027-02-01 09:00:00.500000000 -08:00
"""
    files = {"submission_metadata.yml": metadata, "submission_1/a.ipynb": "x", "77.ipynb": "x"}
    group, doubtful = parcels(tmp_path, GRADESCOPE, files)
    assert (who(group), group.envelope.time) == (
        (["0043", "0045"], []),
        "2027-02-01T17:00:00+00:00",
    )
    assert (who(doubtful), doubtful.envelope.names) == ((["submission_1"], ["0044", "0042"]), [])


def test_a_gradescope_export_is_as_late_as_the_last_upload_in_its_history(tmp_path):
    metadata = f"""submission_1:
  :submitters:
  - :email: {ADA}
  :created_at: 2027-02-01 18:00:00.000000000 Z
  :history:
  - :created_at: 2027-02-01 12:00:00.000000000 -08:00
  - :created_at: 2027-02-01 19:00:00.000000000 Z
  - :score: 3
"""
    files = {"submission_metadata.yml": metadata, "submission_1/a.ipynb": "x"}
    [parcel] = parcels(tmp_path, GRADESCOPE, files)
    assert parcel.envelope.time == "2027-02-01T18:00:00+00:00"
    assert parcel.envelope.as_of == "2027-02-01T20:00:00+00:00"


def times(tmp_path, text):
    (tmp_path / "times.csv").write_text(text, "utf-8")
    known = directory(tmp_path, GRADESCOPE)
    return read_times(tmp_path / "times.csv", known, ZoneInfo("America/Los_Angeles"))


@pytest.mark.parametrize(
    "text",
    [
        WORKSHEET,
        f"Name,SID,Email,Status,Submission Time\nAda,0042,{ADA},Graded,2027-02-01 17:00:00 -0800\nX,9,,Missing,\n",
        *(f'id,time\n0042,"{time}"\n' for time in ("2027-02-02T01:00Z", "Feb 1, 2027 5pm PST", "2027-02-02 03:00 UTC+2")),
        "id,time\n0042,2027-02-01 17:00\n0042,1/31/2027 9:00\n",
    ],
)  # fmt: skip
def test_times_are_read_as_platforms_and_people_write_them(tmp_path, text):
    assert times(tmp_path, text) == {"0042": datetime(2027, 2, 2, 1, tzinfo=timezone.utc)}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0042,,01/02/2027 17:00", "day or the month first"),
        ("0042,,2027-02-01", "time of day"),
        ("0042,,Feb 1 17:00", "part of its date"),
        ("0042,,2027-02-01 17:00 IST", "zone IST"),
        ("0042,,9999-12-31 23:59", "year 9999"),
        ("0042,,soon", "not a time"),
        ("42,,2027-02-01 17:00", "not on the roster"),
        (f"0042,{SAM1},2027-02-01 17:00", "different students"),
    ],
)
def test_a_doubtful_time_is_refused(tmp_path, row, message):
    with pytest.raises(GramianError, match=f"^times.csv, line 2: .*{message}"):
        times(tmp_path, f"id,email,time\n{row}\n")


@pytest.mark.parametrize("written", ["2027-11-07 01:30", "2027-03-14 02:30"])
def test_a_time_that_the_clocks_repeat_or_skip_needs_its_offset(tmp_path, written):
    with pytest.raises(GramianError, match=r"^times.csv, line 2: .*needs an offset"):
        times(tmp_path, f"id,time\n0042,{written}\n")
    assert times(tmp_path, f"id,time\n0042,{written} PST\n")["0042"].hour in (9, 10)


@pytest.mark.parametrize(
    ("name", "sender"),
    [
        *((name, "j.py") for name in ("j.py.ipynb", "J.PY.zip", "j.py (1).ipynb", "j.py/a.ipynb")),
        *((name, "j") for name in ("j.py", "j.ipynb.zip", "j (1).ipynb.txt", "j-Copy1.ipynb")),
        *((name, "j copy") for name in ("j copy.ipynb", "j copy (2).ipynb", "j copy copy.zip")),
        ("j-copy-Copy1.ipynb", "j-copy"),
        ("k(1).ipynb", "m"),
        ("k(1) (1).ipynb", "m"),
        ("k(2).ipynb", "k"),
        ("k@uni.py.ipynb", "k"),
        ("con.ipynb", "CON"),
        ("+CON/a.ipynb", "CON"),
    ],
)
def test_a_file_goes_to_the_longest_id_that_its_name_can_hold(tmp_path, name, sender):
    roster = "id,email,username\nj\nj.py\nj copy\nj-copy\nk,k@uni.py\nm,,k(1)\nCON\n"
    [parcel] = parcels(tmp_path, roster, {name: "x"})
    assert who(parcel) == ([sender], [])
