"""The [late] table of assignment.toml: when work is due, and what lateness costs."""

import math
import re
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, Field, ValidationInfo, field_validator, model_validator

from ..errors import suggest

Percent = Annotated[float, Field(ge=0, le=100)]
MINUTE = timedelta(minutes=1)
MOMENT = re.compile(
    r"(2\d{3}-\d\d-\d\d)(?:[T ] *(\d\d?:\d\d)(:\d\d)?(?:\.\d+)? *(Z|[+-]\d\d:\d\d)?)?"
)


def _last(clock: datetime) -> datetime:
    """The later of the instants that a clock's reading can mean when the clocks change."""
    instants = (clock.replace(fold=fold).astimezone(timezone.utc) for fold in (0, 1))
    return max(instants).astimezone(clock.tzinfo)


def moment(written: str, zone: tzinfo | None) -> datetime:
    """A date alone means the end of that day. Raises ValueError with a message for the user."""
    try:
        day, clock, seconds, offset = MOMENT.fullmatch(written.strip()).groups()  # type: ignore[union-attr]
        stamp = f"{day}T{clock or '23:59':0>5}{seconds or ''}{offset or ''}"
        found = datetime.fromisoformat(stamp.replace("Z", "+00:00"))
    except (AttributeError, ValueError):
        raise ValueError(f'"{written}" is not a time like 2027-02-01 23:59') from None
    if not found.tzinfo and not zone:
        example = 'timezone = "America/Detroit"'
        raise ValueError(f'"{written}" needs a time zone; under [late], set one like {example}')
    return found if found.tzinfo else _last(found.replace(tzinfo=zone))


class Late(BaseModel, extra="forbid", frozen=True):
    timezone: str = ""
    due: datetime | None = None
    grace_minutes: Annotated[float, Field(ge=0, le=10**6)] = 0
    percent_per_hour: Percent = 0
    percent_per_day: Percent = 0
    max_percent: Percent = 100

    @field_validator("timezone")
    @classmethod
    def _known(cls, name: str) -> str:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            near = suggest(name, available_timezones())
            hint = near if near.endswith("?") else '; name a place, such as "America/Detroit"'
            raise ValueError(f'no time zone is called "{name}"{hint}') from None

    @field_validator("due", mode="before")
    @classmethod
    def _placed(cls, written: Any, info: ValidationInfo) -> datetime | None:
        name = info.data.get("timezone")
        return None if written is None else moment(str(written), ZoneInfo(name) if name else None)

    @model_validator(mode="after")
    def _whole(self) -> "Late":
        if self.percent_per_hour and self.percent_per_day:
            raise ValueError('set "percent_per_hour" or "percent_per_day", not both')
        if self.penalises and not self.due:
            raise ValueError('a penalty needs a due date, such as due = "2027-02-01 23:59"')
        return self

    @property
    def penalises(self) -> bool:
        return bool(self.percent_per_hour or self.percent_per_day)

    @property
    def zone(self) -> tzinfo | None:
        """The time zone of times that are written without one."""
        return ZoneInfo(self.timezone) if self.timezone else getattr(self.due, "tzinfo", None)

    def _grace_ends(self, due: datetime) -> datetime:
        # Within one zone Python adds and subtracts clock readings, and not elapsed time.
        return due.astimezone(timezone.utc) + timedelta(minutes=self.grace_minutes)

    def minutes_late(self, sent: datetime, due: datetime) -> int:
        """Past the grace period. Work that is due at 23:59 is on time until midnight."""
        return max((sent - self._grace_ends(due)) // MINUTE, 0)

    def days_late(self, sent: datetime, due: datetime) -> int:
        """Days begun. Each ends at the same local time, so one can have 23 hours or 25."""
        minutes = self.minutes_late(sent, due)
        if not minutes:
            return 0
        start = self._grace_ends(due).astimezone(self.zone or timezone.utc)
        days = max(minutes // 1440, 1)
        while sent.astimezone(timezone.utc) - _last(start + timedelta(days=days)) >= MINUTE:
            days += 1
        return days

    def percent(self, sent: datetime, due: datetime) -> float:
        """The penalty, in percent. Each hour or day that has begun counts."""
        hours, days = math.ceil(self.minutes_late(sent, due) / 60), self.days_late(sent, due)
        return min(hours * self.percent_per_hour + days * self.percent_per_day, self.max_percent)

    def local(self, time: datetime) -> str:
        return f"{time.astimezone(self.zone):%Y-%m-%d %H:%M %Z}"
