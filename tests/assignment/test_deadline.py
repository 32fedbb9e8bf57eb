"""Lateness when the clocks change. In Detroit that is on 14 March and 7 November 2027, at 02:00."""

from datetime import datetime, timedelta, timezone

import pytest

from gramian.assignment.deadline import Late, moment

at = datetime.fromisoformat


def policy(due, **more):
    return Late(**{"timezone": "America/Detroit", "due": due, **more})


@pytest.mark.parametrize(
    ("due", "grace", "sent", "minutes", "hours", "days"),
    [
        ("2027-11-06 20:00", 0, "2027-11-07 19:30-05:00", 1470, 25, 1),
        ("2027-11-06 20:00", 0, "2027-11-07 20:00:59-05:00", 1500, 25, 1),
        ("2027-11-06 20:00", 0, "2027-11-07 20:01-05:00", 1501, 26, 2),
        ("2027-11-06 20:00", 15, "2027-11-07 20:15-05:00", 1500, 25, 1),
        ("2027-11-06 20:00", 15, "2027-11-07 20:16-05:00", 1501, 26, 2),
        ("2027-11-05 20:00", 0, "2027-11-08 19:30-05:00", 4350, 73, 3),
        ("2027-11-06 20:00-04:00", 0, "2027-11-08 00:30+00:00", 1470, 25, 1),
        ("2027-03-13 20:00", 0, "2027-03-14 20:00-04:00", 1380, 23, 1),
        ("2027-03-13 20:00", 0, "2027-03-14 20:30-04:00", 1410, 24, 2),
        # The grace period runs over the change.
        ("2027-03-14 01:50", 15, "2027-03-14 03:05-04:00", 0, 0, 0),
        ("2027-11-07 00:50", 30, "2027-11-07 01:10-05:00", 50, 1, 1),
        # The first day ends at a time that is repeated, or skipped.
        ("2027-11-06 01:30", 0, "2027-11-07 01:20-05:00", 1490, 25, 1),
        ("2027-03-13 02:30", 0, "2027-03-14 03:20-04:00", 1430, 24, 1),
        # So is the due time.
        ("2027-11-07 01:30", 0, "2027-11-07 01:30-05:00", 0, 0, 0),
        ("2027-11-07 01:30-04:00", 0, "2027-11-07 01:10-05:00", 40, 1, 1),
        ("2027-03-14 02:30", 0, "2027-03-14 03:31-04:00", 1, 1, 1),
    ],
)
def test_hours_are_elapsed_and_days_follow_the_clock(due, grace, sent, minutes, hours, days):
    for unit, count in (("percent_per_hour", hours), ("percent_per_day", days)):
        typed = policy(due, grace_minutes=grace, **{unit: 1})
        # Gradescope gets the settings as JSON.
        for late in (typed, Late.model_validate_json(typed.model_dump_json())):
            assert late.minutes_late(at(sent), late.due) == minutes
            assert late.percent(at(sent), late.due) == count


def test_a_stored_extension_counts_days_by_the_assignments_clock():
    late = policy("2027-11-01 20:00", percent_per_day=10)
    stored = at(moment("2027-11-06 20:00", late.zone).isoformat())
    assert late.percent(at("2027-11-07 19:30-05:00"), stored) == 10


def test_a_date_alone_lasts_to_the_end_of_a_day_whose_last_hour_is_repeated():
    late = policy("2024-04-06", timezone="America/Santiago")
    assert late.due.isoformat() == "2024-04-06T23:59:00-04:00"


@pytest.mark.parametrize("zone", ["America/Detroit", "Australia/Lord_Howe", "Asia/Tokyo"])
def test_work_sent_at_noon_is_as_many_days_late_as_the_calendar_says(zone):
    late = policy("2027-01-01", timezone=zone)
    for days in range(1, 365):
        noon = datetime(2027, 1, 1, 12, tzinfo=late.zone) + timedelta(days=days)
        assert late.days_late(noon.astimezone(timezone.utc), late.due) == days
