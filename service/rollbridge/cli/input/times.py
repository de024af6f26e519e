"""Times as people type them, in this computer's time zone."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

_UNITS = {"seconds": 1, "secs": 1, "minutes": 60, "mins": 60, "hours": 3600, "hrs": 3600, "days": 86400}
_UNITS |= {"weeks": 7 * 86400, "months": 30 * 86400, "years": 365 * 86400}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_AGO = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?|an? |last )\s*([a-z]+)(?: ago)?")
_CLOCK = re.compile(r"(?:^| )(?:at )?([0-9]{1,2})(?=:| ?[ap]m)(?::([0-9]{2})(?::([0-9]{2}))?)? ?([ap]m)?$")
_DAY_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def read_time(typed: str, now: datetime, *, end: bool = False, ahead: bool = False) -> datetime:
    """Read a time, or raise ValueError. A day alone means its start, or with `end` the start of the next day.

    Words such as "2h" or "friday" look back from `now`, or with `ahead` forward.
    """
    text = " ".join(typed.lower().replace(",", " ").split())
    if text == "now":
        return now
    if re.fullmatch("[0-9]{13}", text):  # This is the form of a record's `time`.
        return datetime.fromtimestamp(int(text) / 1000)
    span = re.sub("^next ", "a ", text.removeprefix("in ")) if ahead else text
    ago = text not in ("last mon", "next mon") and _AGO.fullmatch(span)  # Those mean Monday, not a month.
    if ago and (unit := next((size for name, size in _UNITS.items() if name.startswith(ago[2])), None)):
        with suppress(OverflowError, ValueError):
            seconds = unit * (float(ago[1]) if ago[1][0].isdigit() else 1)
            if ahead and not (text.endswith(" ago") or text.startswith("last ")):
                return datetime.fromtimestamp(now.timestamp() + seconds)
            return now - timedelta(seconds=seconds)
    with suppress(ValueError, OverflowError):
        if re.match("[0-9]{4}-[0-9]{2}-[0-9]{2}[t ][0-9:.]+(z|[+-][0-9:]+)?$", text):
            return datetime.fromisoformat(text.upper())
    with suppress(ValueError, OverflowError):
        if not (clock := _CLOCK.search(text)):
            return datetime.combine(_day(text, now.date(), ahead) + timedelta(days=end), time())
        if clock.start():
            return datetime.combine(_day(text[: clock.start()], now.date(), ahead), _clock(clock))
        moment = datetime.combine(now.date(), _clock(clock))
        if ahead:
            return moment if moment > now else moment + timedelta(days=1)
        return moment if moment <= now or end else moment - timedelta(days=1)
    if re.match("[0-9]{1,2}[/.-][0-9]{1,2}([/.-]|$| )", text):
        raise ValueError('The day and the month could be either way round. Write it as 2026-12-04 or "4 Dec".')
    if ahead:
        raise ValueError('Write a time as 2h, "3 days", tomorrow, "friday 11pm", "4 Dec 19:30" or 2027-03-01.')
    raise ValueError('Write a time as 2026-12-04, "4 Dec 19:30", "friday 7pm", yesterday or "3 weeks ago".')


def _clock(clock: re.Match[str]) -> time:
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (clock[4] == "pm")
    return time(hour, minute, second)


def _day(text: str, today: date, ahead: bool) -> date:
    if text in _NEAR_DAYS:
        return today + timedelta(days=_NEAR_DAYS[text])
    name, step = text.removeprefix("next " if ahead else "last "), 1 if ahead else -1
    for number, weekday in enumerate(_WEEKDAYS):
        if len(name) >= 3 and weekday.startswith(name):
            return today + step * timedelta(days=step * (number - today.weekday()) % 7 or (7 if name != text else 0))
    text = re.sub("(?<=[0-9])(st|nd|rd|th)", "", text)
    # Without a year, it is the latest such day that has begun, or with `ahead` the first that has not ended.
    for year in ("", *(f" {today.year + step * years}" for years in range(5))):
        for form in _DAY_FORMS:
            with suppress(ValueError):
                day = datetime.strptime(text + year, form).date()
                if day.year >= 1971 and (not year or (day >= today if ahead else day <= today)):
                    return day
    raise ValueError
