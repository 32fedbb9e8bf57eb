"""Only final scores go out, in files that the platforms take, and keys only when it is safe."""

import csv
import zipfile

import pytest
import yaml

from classroom import Course, gramian, in_process
from gramian.errors import GramianError
from gramian.exports.write import export
from gramian.release.simulate import simulate
from rosters import CANVAS, GRADESCOPE, WORKSHEET, enrol


def exported(course, to, **options):
    """What the command says, and the file's rows or, for a zip, its pages."""
    out = course.inbox.with_name("out")
    out.unlink(missing_ok=True)
    said = "\n".join(export(course.folder, to, out=out, **options))
    if to == "feedback":
        with zipfile.ZipFile(out) as pack:
            return said, {name: pack.read(name).decode() for name in pack.namelist()}
    with out.open(encoding="utf-8", newline="") as file:
        return said, list(csv.reader(file))


def sheet(course, text):
    (path := course.inbox.with_name("sheet.csv")).write_text(text, "utf-8")
    return path


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """One final score, beside a review, an unreadable file, an absence and a stranger."""
    course = enrol(Course(tmp_path_factory.mktemp("export")), GRADESCOPE.replace("Ada,", "=Ada,"))
    course.build().submit("0042", course.solution("0042").answer(prediction="prediction = 0"))
    course.submit("0043", course.solution("0044"))
    course.submit("stranger", course.solution("0045"))
    (course.inbox / "0044.ipynb").write_text("{")
    course.grade()
    return course


def test_canvas_gets_its_own_column_ids_and_maximum(graded):
    said, rows = exported(graded, "canvas", sheet=sheet(graded, CANVAS))
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW1 (812)"],
        ["    Points Possible", "", "", "", "", "22"],
        ["Quill, Ada", "501", "0042", "ada", "Lab A", "20"],
    ]
    for words in ("scaled from 11", "a person: 0043, stranger", "unreadable: 0044", "ted: 0045"):
        assert words in said
    with pytest.raises(GramianError, match=r'did you mean "Quiz 1 \(77\)"'):
        exported(graded, "canvas", sheet=sheet(graded, CANVAS), column="Quiz 11")


def test_without_a_sheet_students_go_by_id_and_email_and_formulas_stay_text(graded):
    assert exported(graded, "canvas")[1][2:] == [["'=Ada Quill", "", "0042", "ada@example.edu", "", "10"]]  # fmt: skip
    assert exported(graded, "moodle")[1][1:] == [["ada@example.edu", "0042", "'=Ada Quill", "10"]]


def test_moodle_gets_its_worksheet_back_and_feedback_in_its_folders(graded):
    _, (header, row) = exported(graded, "moodle", sheet=sheet(graded, WORKSHEET))
    filled = dict(zip(header, row, strict=True))
    assert [filled[h] for h in ("Identifier", "Grade", "Last modified (grade)")] == ["Participant 314", "90.9091", "-"]  # fmt: skip
    assert "Feedback comments" not in filled
    _, pages = exported(graded, "feedback", sheet=sheet(graded, WORKSHEET))
    assert list(pages) == ["Ada Quill_314_assignsubmission_file/feedback.html"]


def test_the_table_of_parts_lists_everybody_but_has_figures_only_where_final(graded):
    _, (header, *rows) = exported(graded, "parts")
    final, *others = (dict(zip(header, row, strict=True)) for row in rows)
    assert [final[h] for h in ("score", "w_star", "prediction")] == ["10", "2", "0"]
    assert [row["id"] for row in others] == ["0043", "0044", "0045", "stranger"]
    assert {row[h] for row in others for h in ("score", "raw_score", "w_star")} == {""}


def test_the_command_overwrites_nothing_but_its_own_file(graded):
    assert gramian("export", graded.folder, "--to", "parts").returncode == 0
    assert (graded.folder / "exports/hw1-parts.csv").stat().st_mode & 0o077 == 0
    done = in_process(
        "export", graded.folder, "--to", "parts", "--out", graded.folder / "roster.csv"
    )
    assert (done.returncode, "exists already" in done.stderr) == (1, True)


def test_keys_wait_for_a_deadline_that_has_passed(course):
    course.build().submit("s01", course.solution("s01").answer(design_matrix="design_matrix = 0"))
    course.grade()

    def has_keys(**options):
        return "def design_matrix" in exported(course, "feedback", **options)[1]["s01.html"]

    assert (has_keys(), has_keys(keys=True)) == (False, True)
    course.add("assignment.toml", '\n[late]\ndue = "2999-02-01T17:00:00Z"\n').grade()
    assert not has_keys()
    with pytest.raises(GramianError, match="still open"):
        has_keys(keys=True)
    course.edit("assignment.toml", "2999", "2020").grade()
    assert has_keys()


@pytest.mark.parametrize(
    ("platform", "roster"), [("canvas", CANVAS), ("gradescope", GRADESCOPE), ("moodle", WORKSHEET)]
)
def test_a_rehearsal_reaches_every_student_and_is_not_exported_as_real(course, platform, roster):
    enrol(course, roster).build()
    simulate(course.folder, course.inbox)
    plain = course.grade()
    simulate(course.folder, course.inbox, platform=platform)
    assert course.grade(start_over=True) == plain
    assert [row["status"] for row in plain.values()] == ["graded"] * 4
    said, rows = exported(course, "canvas")
    assert (rows[2:], "No score for 4, simulated" in said) == ([], True)
    _, rows = exported(course, "canvas", rehearsal=True)
    assert rows[0][-1].startswith("REHEARSAL")
    assert [row[-1] for row in rows[2:]] == [row["score"] for row in plain.values()]


def test_penalties_are_declared_and_can_be_left_to_the_lms(course):
    enrol(course, CANVAS).build()
    course.add("assignment.toml", '\n[late]\ndue = "2020-02-01T17:00:00Z"\npercent_per_day = 10\n')
    course.submit("quillada_LATE_501_1_hw1", course.solution("0042"))
    course.submit("leesam_LATE_503_2_hw1", course.solution("0044"))
    times = sheet(course, "id,time\n0042,2020-02-01T18:00Z\n")
    assert in_process("grade", course.folder, course.inbox, "--times", times).returncode == 0
    said, rows = exported(course, "canvas")
    assert ([row[-1] for row in rows[2:]], "are included, for 1" in said) == (["19.8"], True)
    said, rows = exported(course, "canvas", penalties=False)
    assert ([row[-1] for row in rows[2:]], "are not included" in said) == (["22", "22"], True)
    assert "penalty" not in exported(course, "feedback", penalties=False)[1]["0042.html"]
    assert "Keys and solutions are left out" not in exported(course, "feedback")[0]
    assert in_process("extend", course.folder, "0045", "2999-01-01 12:00Z").returncode == 0
    assert "Keys and solutions are left out" in exported(course, "feedback")[0]


def test_a_name_that_two_students_share_is_listed_and_counts_for_neither(course):
    enrol(course, GRADESCOPE).build()
    course.submit("Sam Lee_7_assignsubmission_file/hw1", course.solution("0044"))
    grades = course.grade()
    assert [grades[name]["status"] for name in ("0044", "0045", "Sam Lee_7")] == ["missing", "missing", "review"]  # fmt: skip
    assert "0044 or 0045" in (course.folder / "results/report.html").read_text("utf-8")
    in_process("override", course.folder, "Sam Lee_7", "--belongs-to", "0044").check_returncode()
    grades = course.grade()
    assert (grades["0044"]["score"], len(grades)) == ("11", 4)


def test_an_extension_on_gradescope_holds_the_keys_and_a_doubtful_partner_stays_listed(course):
    enrol(course, GRADESCOPE).build().add(
        "assignment.toml", '\n[late]\ndue = "2020-02-01T17:00Z"\n'
    )
    course.submit("submission_1/hw1", course.solution("0042"))
    record = {
        ":submitters": [{":sid": "0042"}, {":sid": "0043", ":email": "sam1@example.edu"}],
        ":results": {"extra_data": {"extension": "2999-01-01T00:00:00+00:00"}},
    }
    (course.inbox / "submission_metadata.yml").write_text(yaml.dump({"submission_1": record}))
    assert "ambiguous-sender" in course.grade()["submission_1"]["flags"]
    assert "extension is still open" in exported(course, "feedback")[0]
