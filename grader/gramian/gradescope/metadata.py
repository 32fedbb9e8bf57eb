"""submission_metadata.json. Fields that Gradescope does not document are read leniently."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ValidationError, WrapValidator


def _or_none(value: Any, validate: Any) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else str(value).strip())]
Lenient = WrapValidator(_or_none)


class Dates(BaseModel):
    due_date: Annotated[AwareDatetime | None, Lenient] = None


class User(BaseModel):
    name: Text = ""
    email: Text = ""
    sid: Text = ""
    assignment: Annotated[Dates | None, Lenient] = None


class Previous(BaseModel):
    submission_time: Annotated[datetime | None, Lenient] = None
    score: Annotated[float | None, Lenient] = None
    autograder_error: Annotated[bool | None, Lenient] = False
    results: Annotated[dict[str, Any] | None, Lenient] = None

    @property
    def extra(self) -> dict[str, Any]:
        extra = (self.results or {}).get("extra_data")
        return extra if isinstance(extra, dict) else {}


class Metadata(BaseModel):
    created_at: Annotated[datetime | None, Lenient] = None
    users: list[User] | None = None
    assignment: Annotated[Dates | None, Lenient] = None
    previous_submissions: list[Previous] | None = None

    @property
    def sent(self) -> str:
        return self.created_at.isoformat() if self.created_at and self.created_at.tzinfo else ""

    @property
    def extension(self) -> str:
        """The latest due date that one of the users has and the class has not."""
        usual = self.assignment and self.assignment.due_date
        dates = [user.assignment.due_date for user in self.users or [] if user.assignment]
        own = [date for date in dates if date and date != usual]
        return max(own).isoformat() if own else ""

    @property
    def earlier(self) -> list[Previous]:
        """The earlier submissions, oldest first. A regrade lists later ones too, left out here."""
        listed, now = self.previous_submissions or [], self.created_at
        if not now or not all(previous.submission_time for previous in listed):
            return listed
        timed = [(p.submission_time.timestamp(), p) for p in listed if p.submission_time]
        return [p for time, p in sorted(timed, key=lambda pair: pair[0]) if time < now.timestamp()]

    @property
    def attempts_used(self) -> int:
        """The attempts used so far.

        Only the latest is promised its results, so each of ours carries the count forward.
        """
        used = 0
        for previous in self.earlier:
            carried = previous.extra.get("attempts_used")
            free = previous.autograder_error or previous.extra.get("status") == "error"
            used = carried if isinstance(carried, int) else used + (not free)
        return used
