from datetime import datetime

import pytest

from rollbridge.cli.input.times import read_time

FRIDAY = datetime(2027, 1, 8, 18, 0)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("now", "2027-01-08 18:00"),
        ("2026-12-04", "2026-12-04"),
        ("2026/12/4 7:05", "2026-12-04 07:05"),
        ("2026-12-04 19:30:15", "2026-12-04 19:30:15"),
        ("2026-12-04T19:30Z", "2026-12-04 19:30+00:00"),
        ("2026-12-04 19:30-05:00", "2026-12-04 19:30-05:00"),
        ("4 Dec", "2026-12-04"),
        ("Jan 2nd", "2027-01-02"),
        ("1 August", "2026-08-01"),
        ("29 Feb", "2024-02-29"),
        ("December 4, 2025 at 7:30 PM", "2025-12-04 19:30"),
        ("Yesterday", "2027-01-07"),
        ("today 12am", "2027-01-08"),
        ("friday", "2027-01-08"),
        ("last friday", "2027-01-01"),
        ("last mon", "2027-01-04"),
        ("sat 7pm", "2027-01-02 19:00"),
        ("17:00", "2027-01-08 17:00"),
        ("11pm", "2027-01-07 23:00"),
        ("3 weeks ago", "2026-12-18 18:00"),
        ("last week", "2027-01-01 18:00"),
        ("an hour ago", "2027-01-08 17:00"),
        ("90m", "2027-01-08 16:30"),
        ("1.5h", "2027-01-08 16:30"),
        ("1 mo", "2026-12-09 18:00"),
    ],
)
def test_times_as_people_type_them(typed, meant):
    assert read_time(typed, FRIDAY) == datetime.fromisoformat(meant)


def test_a_day_counts_to_its_end_for_until():
    assert read_time("4 Dec", FRIDAY, end=True) == datetime(2026, 12, 5)
    assert read_time("4 Dec 9pm", FRIDAY, end=True) == datetime(2026, 12, 4, 21)


@pytest.mark.parametrize("typed", ["01/02/2026", "1.2.26", "4/12"])
def test_a_date_that_reads_two_ways_is_not_guessed(typed):
    with pytest.raises(ValueError, match="either way round"):
        read_time(typed, FRIDAY)


@pytest.mark.parametrize("typed", ["", "7", "soon", "25:00", "13pm", "31 Feb", "2026-13-01", "999999 years ago"])
def test_what_is_no_time_gets_examples(typed):
    with pytest.raises(ValueError, match="3 weeks ago"):
        read_time(typed, FRIDAY)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2h", "2027-01-08 20:00"),
        ("in 90 minutes", "2027-01-08 19:30"),
        ("a week", "2027-01-15 18:00"),
        ("next week", "2027-01-15 18:00"),
        ("2h ago", "2027-01-08 16:00"),
        ("11pm", "2027-01-08 23:00"),
        ("9am", "2027-01-09 09:00"),
        ("tomorrow", "2027-01-10"),
        ("friday", "2027-01-09"),
        ("next friday 7pm", "2027-01-15 19:00"),
        ("next mon", "2027-01-12"),
        ("thu 20:00", "2027-01-14 20:00"),
        ("4 Jan", "2028-01-05"),
        ("2027-03-01", "2027-03-02"),
    ],
)
def test_times_ahead(typed, meant):
    assert read_time(typed, FRIDAY, end=True, ahead=True) == datetime.fromisoformat(meant)
