"""A term, played through Gramian's public functions and in the model side by side."""

import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import gramian
from term import folders, outputs
from term.model import (
    CASE,
    DUE_DATE,
    HOURS_PER_UPLOAD,
    TOTAL,
    WAIVED,
    Arrival,
    Decision,
    Handout,
    Model,
    Part,
    Question,
    Rehearsal,
    Upload,
)

STUDENTS = list(folders.PEOPLE)
KEYS = 2, 3
# How often each thing has been done, in all terms.
played = Counter()


def first_model():
    questions = [
        Question("scaling", "a", {"a1": Part("double", 2), "a2": Part("triple", 3, points=2)}),
        Question("words", "b", {"b1": Part("reason", None, points=2)}),
        Question("extra", "c", {"c1": Part("more", 2)}, is_set=False),
    ]
    return Model("hw1", questions, STUDENTS[:], due=30)


@dataclass
class Desk:
    """One person's copy of the assignment."""

    folder: Path
    model: Model
    # What its results are to show: the model's grades as of the last command that graded.
    published: dict | None = None


class Term(RuleBasedStateMachine):
    """Hypothesis chooses the steps, and seeds the `random` that fills in their details."""

    def __init__(self):
        super().__init__()
        self.root, self.steps = Path(tempfile.mkdtemp(prefix="term")), count(1)
        self.desk, self.colleague = Desk(self.root / "hw1", first_model()), None
        self.handouts, self.files, self.active, self.batches = [], {}, {}, []
        self.is_edited = False

    def teardown(self):
        shutil.rmtree(self.root)

    @property
    def folder(self):
        return self.desk.folder

    @property
    def model(self):
        return self.desk.model

    def say(self, what, *details):
        played[what] += 1
        note(f"    # {what}: {', '.join(map(str, details))}")

    def new_path(self):
        return self.root / str(next(self.steps))

    def publish(self):
        self.desk.published, self.is_edited = self.model.grades(), False

    @contextmanager
    def refused(self, why):
        """The invariant then finds the results as they were, and later steps the record."""
        with pytest.raises(gramian.GramianError, match=why):
            yield
        self.say("refusal", why)

    @invariant()
    def results_are_the_models(self):
        played["step"] += 1
        if self.desk.published:
            outputs.check_results(self.folder / "results", self.desk.published)

    @initialize(
        platform=st.sampled_from(["canvas", "gradescope", "email"]),
        random=st.randoms(use_true_random=True),
    )
    def start(self, platform, random):
        self.say("term", platform)
        self.platform, self.random = platform, random
        gramian.new(self.folder)
        self.build()
        self.hand_in_and_grade()

    # Staff edit the assignment, though not while a colleague has a copy.

    def save(self):
        folders.write_assignment(self.folder, self.model)
        folders.write_roster(self.folder, self.model)
        self.is_edited = True

    def build(self, **options):
        self.save()
        release, model = gramian.build(self.folder, **options), self.model
        names = {key: part.name for key, part in model.parts.items()}
        versions = {key: q.version for q in model.questions for key in q.parts if key in names}
        for student in model.roster:
            homes = release / "students" / student, release / "staff/solutions" / student
            files = ((home / f"{model.name}.ipynb").read_bytes() for home in homes)
            self.handouts.append(Handout(student, model.name, names, versions, *files))

    @precondition(lambda self: not self.colleague)
    @rule(what=st.sampled_from(["points", "key", "wording", "deadline"]), rebuild=st.booleans())
    def edit(self, what, rebuild):
        part = self.random.choice(list(self.model.parts.values()))
        if what == "points":
            part.points = part.points % 4 + 1
        elif what == "key":
            part.key = part.key and sum(KEYS) - part.key
        elif what == "wording":
            self.model.wording += 1
        else:
            self.model.due = self.random.randrange(10, 100)
        self.say(f"edit {what}", part, self.model.due)
        self.build() if rebuild else self.save()

    @precondition(lambda self: not self.colleague)
    @rule(what=st.sampled_from(["version", "questions", "roster"]))
    def reissue(self, what):
        model = self.model
        question = self.random.choice(model.questions[what == "questions" :])
        if what == "version":
            question.version += 1
        elif what == "questions":
            question.is_set = not question.is_set
        else:
            model.roster = STUDENTS[:2] if model.roster == STUDENTS else STUDENTS[:]
        self.say(f"edit {what}", question, model.roster)
        self.build()

    @precondition(lambda self: not self.colleague)
    @rule(what=st.sampled_from(["rename exercise", "rename part", "replace part"]))
    def rename(self, what):
        question = self.random.choice([q for q in self.model.questions if q.is_set])
        key = self.random.choice(list(question.parts))
        if what == "replace part":
            # The other part of this question stays, so that every notebook has one that counts.
            question = self.model.questions[0]
            key = list(question.parts)[-1]
        named = question if what == "rename exercise" else question.parts[key]
        old, named.name = named.name, f"name{next(self.steps)}"
        self.say(what, old, named.name)
        self.save()
        with self.refused("--renamed"):
            self.random.choice([gramian.build, gramian.regrade])(self.folder)
        if what == "replace part":
            question.parts[question.given + named.name] = question.parts.pop(key)
            self.build(dropped=[old])
        else:
            self.build(renamed={old: named.name})

    @precondition(lambda self: not self.colleague and self.model.name == "hw1" and self.batches[3:])
    @rule()
    def copy_the_folder(self):
        self.say("copy the folder")
        model = replace(self.model, name="hw2", arrivals=[], rehearsals=[], decisions=[])
        self.desk = Desk(shutil.copytree(self.folder, self.root / "hw2"), model)
        self.save()
        with self.refused("--afresh"):
            self.random.choice([gramian.build, gramian.regrade])(self.folder)
        self.build(afresh=True)
        self.hand_in_and_grade()

    # Students hand in, and staff download and grade.

    def write(self, student, sender):
        """Often on the newest handout, and with some of the answers that they gave before."""
        own = [handout for handout in self.handouts if handout.student == student]
        handout = self.random.choice([own[-1], self.random.choice(own)])
        answers = {
            key: self.random.choice(["", "So.", "Thus."] if key[0] == "b" else KEYS)
            for key in handout.names
        }
        hour, is_damaged = HOURS_PER_UPLOAD * (len(self.files) + 1), self.random.random() < 0.15
        upload = Upload(handout, sender, hour, answers, is_damaged)
        self.files[upload] = folders.notebook(upload, {key: key[0] for key in answers})
        self.say("upload", upload)
        return upload

    def download(self, students):
        for student in students:
            earlier = self.active.get(student)
            upload = self.active[student] = self.write(student, student)
            last_hour = upload.hour
            if self.platform == "canvas":
                is_late = upload.hour > self.model.due
                yield Arrival(0, upload, True, is_late, self.random.random() < 0.5)
            elif self.platform == "gradescope":
                if earlier and self.random.random() < 0.4:
                    self.keep_batch([Arrival(0, upload, is_timed=True, last_hour=last_hour)])
                    self.say("make an earlier upload active", earlier.hour)
                    upload = self.active[student] = earlier
                yield Arrival(0, upload, is_timed=True, last_hour=last_hour)
            else:
                yield Arrival(0, upload, is_timed=self.random.random() < 0.5)

    def keep_batch(self, arrivals):
        folder = self.new_path()
        self.batches.append((folder, arrivals, folders.write_batch(folder, arrivals, self.files)))

    def grade(self, batch):
        folder, arrivals, times = batch
        self.say("grade", *((a.upload.sender, a.upload.hour, *a[2:]) for a in arrivals))
        gramian.grade(self.folder, folder, times=times)
        step = next(self.steps)
        self.model.arrivals += [arrival._replace(step=step) for arrival in arrivals]
        self.publish()

    def any_student(self):
        """The first is the busiest, since faults need several things to happen to one person."""
        return self.random.choice([*self.model.roster, *STUDENTS[:1] * 2])

    @rule()
    def hand_in_and_grade(self):
        """Some downloads wait to be graded until after later ones."""
        for _ in range(self.random.randint(1, 2)):
            self.keep_batch(list(self.download(sorted({self.any_student(), self.any_student()}))))
        self.grade(self.batches[-1])

    @rule(misnamed=st.booleans())
    def send_by_email(self, misnamed):
        student = self.any_student()
        sender = f"unknown{STUDENTS.index(student)}" if misnamed else student
        self.keep_batch([Arrival(0, self.write(student, sender))])
        self.grade(self.batches[-1])

    @rule()
    def grade_earlier_batches(self):
        for batch in self.random.choices(self.batches, k=3):
            if any(arrival.upload.handout.student not in self.model.roster for arrival in batch[1]):
                continue
            if self.random.random() < 0.2:
                self.keep_batch([Arrival(0, arrival.upload) for arrival in batch[1]])
                batch = self.batches[-1]
            self.grade(batch)

    @rule()
    def give_the_times(self):
        """Those of the newest work, where it has none."""
        newest = (self.model.counting(student)[1] for student in self.model.roster)
        timed = [a._replace(is_timed=True) for a in newest if a and not a.is_timed]
        timed = [a for a in timed if a.upload.sender in STUDENTS and self.platform != "gradescope"]
        self.say("regrade with times", *(arrival.upload.hour for arrival in timed))
        gramian.regrade(self.folder, times=folders.write_times(self.new_path(), timed))
        step = next(self.steps)
        self.model.arrivals += [arrival._replace(step=step) for arrival in timed]
        self.publish()

    @rule()
    def try_the_solutions(self):
        self.say("try the solutions")
        gramian.grade(self.folder, self.folder / "release/staff/solutions")
        step = next(self.steps)
        self.model.rehearsals += [
            Rehearsal(step, h) for h in self.handouts[-len(self.model.roster) :]
        ]
        self.publish()

    def regrade(self):
        self.say("regrade")
        gramian.regrade(self.folder)
        self.publish()

    # Staff decide.

    def somebody(self):
        """Mostly a student who has sent something. A solution notebook is not for marking."""
        model = self.model
        students = [name for name in model.roster if not model.has_only_rehearsals(name)]
        students += [name for name in students if model.shown(name)][:1] * 3
        return self.random.choice(students) if students else None

    def decided(self, student, subject, value, seen=None):
        self.say("withdraw" if value is None else "decide", student, subject, value)
        self.model.decisions.append(Decision(next(self.steps), student, subject, value, seen))
        self.publish()

    @rule(shares=st.lists(st.sampled_from([0, 0.5, 1]), min_size=1, max_size=3))
    def mark_parts(self, shares):
        model = self.model
        for share in shares:
            if not (student := self.somebody()) or not model.shown(student):
                continue
            key = self.random.choice(model.shown(student))
            mark = self.folder, student, model.parts[key].name
            if model.total(student):
                with self.refused("clear that first"):
                    gramian.override(*mark, 0, reason="Seen")
                continue
            with self.refused("is from 0 to"):
                gramian.override(*mark, 5, reason="Seen")
            gramian.override(*mark, share * model.parts[key].points, reason="Seen")
            self.decided(student, key, share, model.answer(student, key))

    @rule(share=st.sampled_from([0.25, 0.75]))
    def set_a_total(self, share):
        if student := self.somebody():
            score = share * self.model.expected(student).max_score
            gramian.override(self.folder, student, "total", score, reason="Agreed")
            self.decided(student, TOTAL, share, self.model.work(student))

    @rule()
    def accept(self):
        model, student = self.model, self.somebody()
        if student and model.shown(student) and not model.total(student):
            gramian.accept(self.folder, student)
            self.decided(student, CASE, model.doubts(student), model.work(student))
        elif student:
            with self.refused("no marks to accept|clear that first"):
                gramian.accept(self.folder, student)

    @rule()
    def withdraw(self):
        model, student = self.model, self.somebody()
        names = {key: model.parts[key].name for key in model.shown(student)} | {TOTAL: "total"}
        if given := [subject for subject in names if model.in_force(student, subject)]:
            subject = self.random.choice(given)
            gramian.override(self.folder, student, names[subject], None, reason="")
            self.decided(student, subject, None)
        elif student:
            with self.refused("no decision"):
                gramian.override(self.folder, student, "total", None, reason="")

    @rule(hours=st.sampled_from([20, 70, WAIVED, None]))
    def extend(self, hours):
        student, until = self.any_student(), hours and self.model.due + hours
        text = "waived" if until == WAIVED else until and f"{folders.clock(until)}Z"
        gramian.extend(self.folder, student, text)
        self.decided(student, DUE_DATE, until)

    def misnamed(self):
        uploads = dict.fromkeys(arrival.upload for arrival in self.model.arrivals)
        return [
            u
            for u in uploads
            if u.sender not in STUDENTS and u.handout.student in self.model.roster
        ]

    @precondition(lambda self: self.misnamed())
    @rule()
    def say_whose_it_is(self):
        """Or, if all of the sender's work has been given to the student, give it back."""
        chosen = self.random.choice(self.misnamed())
        sender, student = chosen.sender, chosen.handout.student
        uploads = [upload for upload in self.misnamed() if upload.sender == sender]
        unclaimed = [upload for upload in uploads if self.model.owner(upload) == sender]
        gramian.belongs_to(self.folder, sender, student if unclaimed else None)
        for upload in unclaimed or uploads:
            self.decided(student, upload, True if unclaimed else None)

    # Work leaves the folder.

    @rule(to=st.sampled_from(["parts", "canvas", "feedback"]))
    def export(self, to):
        self.say("export", to)
        try:
            gramian.export(self.folder, to, out=(out := self.new_path()))
        except gramian.GramianError as error:
            assert self.is_edited and "gramian regrade" in str(error)
            return
        self.publish()
        outputs.check_export(out, to, self.model)

    @precondition(lambda self: not self.colleague)
    @rule(leave=st.booleans())
    def unpack_into_a_clone(self, leave):
        """The work goes on there, and unless they `leave` it, the first folder is a colleague's."""
        self.say("unpack into a clone")
        if not leave:
            self.regrade()
        (clone := self.new_path()).mkdir()
        folders.write_assignment(clone, self.model)
        gramian.unpack(clone, gramian.pack(self.folder, self.new_path()))
        model = self.model
        events = {name: getattr(model, name)[:] for name in ("arrivals", "rehearsals", "decisions")}
        model = replace(model, questions=deepcopy(model.questions), **events)
        self.colleague = None if leave else self.desk
        self.desk = Desk(clone, model, self.desk.published)

    @precondition(lambda self: self.colleague)
    @rule()
    def change_desks(self):
        self.say("change desks")
        self.desk, self.colleague = self.colleague, self.desk
        self.mark_parts([self.random.choice([0, 1])])

    @precondition(lambda self: self.colleague)
    @rule()
    def unpack_the_colleagues(self):
        theirs, self.colleague = self.colleague, None
        clashes = self.model.both_decided(theirs.model)
        try:
            gramian.unpack(self.folder, gramian.pack(theirs.folder, self.new_path()))
        except gramian.GramianError as error:
            self.say("refusal", error)
            assert clashes and "disagrees" in str(error)
            return
        self.say("merge")
        marks = [pair for pair in clashes if isinstance(pair[0].subject, str)]
        assert all(ours.value == other.value or ours.subject == CASE for ours, other in marks)
        self.model.merge(theirs.model)
        self.regrade()
