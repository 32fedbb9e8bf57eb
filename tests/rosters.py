"""One class as each platform saves it. Two of its students have the same name."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (77),HW1 (812),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,22.00,(read only)
"Quill, Ada",501,0042,ada,Lab A,EX,,80.00
"Müller, José",502,0043,jose,Lab A,4.00,,80.00
"Lee, Sam",503,0044,sam1,Lab B,N/A,,
"Lee, Sam",504,0045,sam2,Lab B,3.50,,70.00
"Student, Test",999,,5f2b7c1d9e8a4b3c6d0e1f2a3b4c5d6e7f8a9b0c,Lab A and Lab B,,,
"""
GRADESCOPE = """\
First Name,Last Name,SID,Email,Role,Section
Pat,Prof,,pat@example.edu,Instructor,
Ada,Quill,0042,ada@example.edu,Student,A
José,Müller,0043,jose@example.edu,Student,A
Tom,Aide,0001,tom@example.edu,TA,
Sam,Lee,0044,sam1@example.edu,Student,B
Sam,Lee,0045,sam2@example.edu,Student,B
"""
PARTICIPANTS = """\
\ufeff"First name","Last name","Email address",Groups
Ada,Quill,ada@example.edu,"Lab A, Team 1"
José,Müller,jose@example.edu,Team 1
Sam,Lee,sam1@example.edu,
Sam,Lee,sam2@example.edu,
"""
WORKSHEET = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 314","Ada Quill",ada@example.edu,"Submitted for grading",,100.00,Yes,"Monday, 1 February 2027, 5:00 PM",-,"Good, clear,
and on time, too"
"Participant 315","José Müller",jose@example.edu,"No submission",,100.00,Yes,-,-,
"Participant 316","Sam Lee",sam1@example.edu,"No submission",,100.00,Yes,-,-,
"Participant 317","Sam Lee",sam2@example.edu,"No submission",,100.00,Yes,-,-,
"""


def enrol(course, roster):
    (course.folder / "roster.csv").write_text(roster, "utf-8")
    return course
