"""Dates and times as spreadsheets and people write them. One without a zone is in the site's."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.files import Cell, CellError, with_option
from classifier.files.conventions import Convention

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ]\d\d:\d\d)")
_TIME = re.compile(
    r"(?:(?<=\d)t|at )?(上午|下午|晚上|中午|凌晨)? ?(?<!\d)(\d\d?)[:时点](\d\d?)"
    r"(?:[:分](?:(\d\d?)(?:[.,](\d+))?秒?)?)?"
    r" ?([ap]\.?m\.?)? ?(z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?:星期|周)[一二三四五六日天]|(?<=\d)(?:st|nd|rd|th)\b"
)
_PARTS = re.compile(r"[^\s,./\-年月日号()]+")
_NOT_GIVEN = {"", "-", "n/a", "null", "none", "nat"}
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_YEARS = range(1970, 2100)


def _clock(match: re.Match[str], zone: tzinfo) -> time:
    period, hour, minute, second, fraction, half, utc, sign, offset_hours, offset_minutes = match.groups()
    hours = int(hour)
    if half or period:
        is_later = (
            half[0] == "p" if half else period in ("下午", "晚上") or (period == "中午" and hours != 11)
        )
        hours = hours if hours > 12 else hours % 12 + 12 * is_later
    if sign:
        zone = timezone(
            int(sign + "1") * timedelta(hours=int(offset_hours), minutes=int(offset_minutes or 0))
        )
    elif utc:
        zone = UTC
    return time(hours, int(minute), int(second or 0), int((fraction or "").ljust(6, "0")[:6]), zone)


def _orders(text: str, parts: list[str]) -> list[str]:
    """The orders of day, month and year that the spelling itself allows."""
    if len(parts[0]) == 4 and parts[0].isdigit() or "年" in text:  # noqa: RUF021
        return ["ymd"]
    if not parts[0].isdigit():
        return ["mdy"]
    if not parts[1].isdigit() or ("." in text and len(parts[2]) == 4):
        return ["dmy"]
    return ["dmy", "mdy"] if len(parts[2]) == 4 else ["dmy", "mdy", "ymd"]


def _day(parts: dict[str, str], clock: time) -> datetime:
    year, month = int(parts["y"]), parts["m"]
    if len(parts["y"]) == 2:
        year += 2000
    if not month.isdigit():
        [month] = [str(n) for n, name in enumerate(_MONTHS, 1) if len(month) > 2 and name.startswith(month)]
    return datetime.combine(datetime(year, int(month), int(parts["d"]), tzinfo=UTC), clock)


def _ask_for_the_order() -> str:
    question = _("Which is the day, and which the month? Choose the order of dates.")
    return with_option(question, "--date-order dmy, mdy or ymd")


def _written(text: str, zone: tzinfo, orders: Convention) -> datetime:
    clock = time(tzinfo=zone)
    if match := _TIME.search(text):
        text, clock = text[: match.start()], _clock(match, zone)
    if match := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d))? ?", text):
        text = "-".join(match.groups()[:3])
        clock = time(int(match[4]), int(match[5]), int(match[6]), tzinfo=zone) if match[4] else clock
    parts = _PARTS.findall(_WEEKDAY.sub("", text))
    if len(parts) != 3:
        raise ValueError(text)
    allowed, readings = _orders(text, parts), {}
    for order in allowed:
        with suppress(ValueError):
            if (found := _day(dict(zip(order, parts)), clock)).year in _YEARS:
                readings[order] = found
    if not readings:
        raise ValueError(text)
    if len(allowed) == 1:
        return readings[allowed[0]]
    return orders.pick(readings, _ask_for_the_order)


def _moment(cell: Cell, zone: tzinfo, orders: Convention) -> datetime | None:
    if isinstance(cell, str) and _ISO.match(cell):
        with suppress(ValueError):
            found = datetime.fromisoformat(cell)
            return found if found.tzinfo else found.replace(tzinfo=zone)
    text = fold(cell[:100]) if isinstance(cell, str) else repr(cell).removesuffix(".0")
    if text in _NOT_GIVEN:
        return None
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):  # a date that a spreadsheet shows as its day number
        return (_EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))).replace(
            tzinfo=zone
        )
    if re.fullmatch(r"1\d{9}(?:\d{3})?", text):  # Unix time
        return datetime.fromtimestamp(int(text) / 10 ** (len(text) - 10), UTC)
    return _written(text, zone, orders)


def moment(cell: Cell, zone: tzinfo, orders: Convention) -> datetime | None:
    with suppress(ValueError):
        found = _moment(cell, zone, orders)
        if found is None or found.year in _YEARS:
            return found and found.astimezone(UTC)
    raise CellError(_("Write a date from 1970 to 2099, such as 2027-01-31 or 2027-01-31 14:30."))
