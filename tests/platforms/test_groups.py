"""A group's file on Canvas and Moodle, which name the group and not its members."""

import pytest

from gramian.intake.batch import read_batch
from gramian.people.roster import Directory, read_roster
from gramian.platforms import canvas, moodle
from gramian.zips import zipped
from rosters import enrol

HEADER = "id,name,canvas_user_id,group\n"


def roster(ours, theirs="Other"):
    """Cy's number on Canvas is 1, and Di's is 7."""
    return (
        f'{HEADER}ada,Ada Quill,501,"{ours}"\nbo,Bo Lee,502,"{ours}"\n'
        f'cy,Cy Am,1,"{theirs}"\ndi,Di Roe,7,"{theirs}"\n'
    )


def parcels(tmp_path, text, *names):
    (tmp_path / "roster.csv").write_text(text, "utf-8")
    (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(names, "x")))
    directory = Directory(read_roster(tmp_path / "roster.csv"))
    return read_batch(tmp_path / "all.zip", directory, [canvas.read, moodle.read]).parcels


def who(parcel):
    return " ".join(s.id for s in parcel.senders), " ".join(parcel.envelope.ambiguous)


@pytest.mark.parametrize("late", ["", "_LATE", "_late"])
@pytest.mark.parametrize("file", ["hw1.ipynb", "7_1_hw.ipynb", "hw1_2027_11_12T10_11_12_13.zip"])
@pytest.mark.parametrize(
    ("group", "written"),
    [
        ("Team 1", "team1"),
        ("Team_1", "team_1"),
        ("Team_1_b", "team1b"),
        ("Group 2_b", "group2_b"),
        ("Group_2b", "group_2b"),
        ("7", "7"),
        ("7_1", "7_1"),
        ("Quill, Lee & Co", "quillleeco"),
        ("Never_Late", "never_late"),
    ],
)
def test_a_canvas_group_is_found_whatever_it_is_called(tmp_path, group, written, file, late):
    [parcel] = parcels(tmp_path, roster(group), f"{written}{late}_502_7731_{file}")
    assert (who(parcel), parcel.envelope.names) == (("ada bo", ""), ["ada", "bo"])
    assert (parcel.envelope.serial, parcel.envelope.marked_late) == (7731, bool(late))
    assert [str(sent.path) for sent in parcel.files()] == [file]


@pytest.mark.parametrize(
    ("text", "name", "senders", "ambiguous"),
    [
        (roster(""), "team_1_501_7731_hw1.ipynb", "team_1", "cy ada"),
        (roster(""), "team_1_999_7731_hw1.ipynb", "team_1", "cy"),
        (roster(""), "team_2_501_7731_hw1.ipynb", "ada", ""),
        (roster(""), "7_501_7731_hw1.ipynb", "ada", ""),
        (roster(""), "quillada_501_7_2_hw1.ipynb", "ada", ""),
        (roster(""), "quilladamarie_501_7_2_hw1.ipynb", "ada", ""),
        ("id\n1\n2\n", "team_1_501_7731_hw1.ipynb", "team_1", "1"),
        ("id,group\n1,\n2,Team_1\n3,Team_1\n", "team_1_501_7731_hw1.ipynb", "2 3", ""),
        (roster("Team 1.1", "Team 11"), "team11_502_7731_hw1.ipynb", "ada bo", ""),
        (roster("Team 1.1", "Team 11"), "team11_999_7731_hw1.ipynb", "team11_999", "ada bo cy di"),
        (roster("Team 1.1", "Team 11"), "Team 11_5_assignsubmission_file/a.ipynb", "cy di", ""),
        (roster("Team_1"), "Team 1_1_assignsubmission_file/a.ipynb", "ada bo", ""),
        (roster("7"), "7_7_assignsubmission_file_a.ipynb", "ada bo", ""),
        (roster("Di Roe"), "Di Roe_5_assignsubmission_file/a.ipynb", "Di Roe_5", "ada bo di"),
    ],
)  # fmt: skip
def test_the_roster_settles_a_name_or_it_is_in_doubt(tmp_path, text, name, senders, ambiguous):
    [parcel] = parcels(tmp_path, text, name)
    assert who(parcel) == (senders, ambiguous)


def test_a_students_other_file_settles_a_name_that_starts_with_a_number(tmp_path):
    names = "nickname_501_7_2_data.csv", "nickname_501_8_hw1.ipynb"
    assert list(map(who, parcels(tmp_path, roster(""), *names))) == [("ada", "")]


def test_a_group_does_not_take_the_file_of_another_whose_name_continues_its_own(tmp_path):
    names = "team_1_501_7731_hw1.ipynb", "team_1_7732_hw1.ipynb"
    found = parcels(tmp_path, roster("Team_1", "Team"), *names)
    assert list(map(who, found)) == [("team_1_501", "cy di ada bo"), ("cy di", "")]


def test_a_member_with_work_of_their_own_keeps_it(tmp_path):
    found = parcels(tmp_path, roster("A"), "a_501_9_hw1.ipynb", "leebo_502_8_hw1.ipynb")
    assert list(map(who, found)) == [("ada", ""), ("bo", "")]


def test_two_groups_that_share_a_member_are_in_doubt(tmp_path):
    text = f'{HEADER}ada,,,A\nbo,,,"A, B"\ncy,,,B\n'
    names = [f"{group}_assignsubmission_file/hw1.ipynb" for group in ("A_1", "B_2")]
    assert list(map(who, parcels(tmp_path, text, *names))) == [("A_1", "ada bo"), ("B_2", "bo cy")]


def test_an_older_moodle_gives_each_member_a_copy(tmp_path):
    names = [
        f"A-Team-{name}_assignsubmission_file_/a.ipynb" for name in ("Ada Quill_3", "Bo Lee_4")
    ]
    found = parcels(tmp_path, roster("A-Team"), *names)
    assert list(map(who, found)) == [("ada", ""), ("bo", "")]
    assert [parcel.envelope.names for parcel in found] == [["ada", "bo"]] * 2


def test_a_groups_notebook_counts_for_all_and_a_notebook_sent_alone_for_one(course):
    enrol(course, roster("Team_1") + "ed,Ed Fox,8,M\nflo,Flo Ray,9,M\n").build()
    course.submit("team_1_501_7731_hw1", course.solution("bo"))
    course.submit("roedi_7_7732_hw1", course.solution("cy"))
    grades = course.grade()
    assert [(grades[n]["score"], grades[n]["status"]) for n in ("ada", "bo")] == [
        ("11", "graded")
    ] * 2
    assert (grades["cy"]["status"], grades["di"]["status"]) == ("missing", "review")
    for path in course.inbox.iterdir():
        path.unlink()
    course.submit("M_3_assignsubmission_file_hw1", course.solution("flo"))
    grades = course.grade()
    assert [(grades[n]["score"], grades[n]["status"]) for n in ("ed", "flo")] == [
        ("11", "graded")
    ] * 2
