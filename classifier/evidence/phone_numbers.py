"""Finding phone numbers among the other figures of a text, in one pass.

A real number in a usual grouping is taken wherever it stands. Other digits are taken when a word such as
"tel" or their shape says that they are a phone, and never when they read as a date, an amount or sizes.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from classifier.evidence import dialling
from classifier.evidence.dialling import Phone
from classifier.evidence.folding import FOLDS, PADDING, Translation

SHORTEST, _LONGEST = 7, 17
_LONGEST_STRETCH = 100  # in characters; more is a table
_NUMERALS = dict(zip("〇零一幺壹二两贰三叁参四肆五伍六陆七柒八捌九玖", "00111222333445566778899"))
# Stands where a number may either end or go on: for a hidden character, and on both sides of ① or 三.
_SOFT = "\x01"


def _as_digit(character: str) -> str:
    folded = FOLDS[ord(character)]
    if character == PADDING or unicodedata.category(character) == "Nd":
        return folded
    if (numeral := _NUMERALS.get(folded.strip("()"))) or any(map(str.isdecimal, folded)):
        return _SOFT + (numeral or folded) + _SOFT
    return {"": _SOFT, "_": "-"}.get(folded, "\n" if character == "\n" else folded)


DIGITS = Translation(_as_digit)

_GAP = r"\W{0,8}+"
_DIALLING_GAP = rf"[ .()\-\u2010-\u2015{_SOFT}]{{0,4}}+"
_RUN = re.compile(rf"[+0-9](?:{_GAP}[0-9]){{{SHORTEST - 1},}}+")
_DIALLED = re.compile(rf"\+?[0-9](?:{_DIALLING_GAP}[0-9]){{{SHORTEST - 1},}}+")
_GROUP = re.compile("[0-9]+")
_ATOM = re.compile(r"(\{[\d,]+\})|\\d|\[[^\]]+\]|\d")
_EXTENSION = re.compile(r" ?(?:转|分机号?|ext\.?|extension) ?:? ?[0-9]{1,6}(?![0-9])")
_INTRODUCED = re.compile(
    r"(?:电话|手机|座机|传真|热线|联系|致电|来电|拨打|回电|电联|(?<![a-z])"
    r"(?:tel|(?:tele|cell)?phone|ph|mob|mobile|cell|call|fax|dial|contact|whats ?app|wa|viber|hotline))"
    # Only such words may follow, since 手机壳 and "mobile crane" are products.
    r"(?:[^\w,;。!?]|[号码人我们是为请打或及和]|方式|咨询|[^\W\d]{1,2}(?:先生|女士|小姐|经理|总|工)"
    r"|(?:me|us|on|at|is|no|num|number|now|today|back|m[rs]s?\.? [a-z]+)\b){0,12}$"
)
# No quantity is written so: 415-555-2671, (415) 555 2671, 050 123 4567, or after a plus sign.
_SHAPED = re.compile(
    r"(?<![0-9])(?:(?<=\()[0-9]{3}\) ?[0-9]{3}[-. ]?[0-9]{4}|[0-9]{3}([-.])[0-9]{3}\1[0-9]{4}"
    r"|(?<![0-9][.,])(?<![0-9][-/])0[1-9][0-9]{0,3}\)?[ -]?[0-9]{3,4}[ -]?[0-9]{4}"
    r"|\+[1-9](?:[ -]?[0-9]){9,14})(?![0-9])"
)
_MONTH, _DAY, _YEAR = "(?:0[1-9]|1[0-2])", "(?:[0-2][0-9]|3[01])", "(?:19|20)[0-9]{2}"
_DATE_OR_DECIMAL = re.compile(
    rf"{_YEAR}(?:[-./][0-9]{{1,2}}[-./][0-9]{{1,2}}|{_MONTH}{_DAY}|-{_YEAR})(?![0-9])"
    rf"|[0-9]{{1,2}}[-./][0-9]{{1,2}}[-./]{_YEAR}(?![0-9])|[0-9,]+\.[0-9]{{1,2}}$"
    r"|(?:(?:1?[0-9]?[0-9]|2[0-5][0-9])(?:\.|$)){4}$"
)
_RANGE = re.compile("[1-9][0-9]*00 ?[-~] ?[1-9][0-9]*00")
_UNIT = re.compile(
    r" ?(?:[元万亿个件吨套只支根%]|美[元金]|公斤|千克|毫米|厘米|平方|立方"
    r"|(?:[cm]m|kgs?|pcs|pieces|units|sets|tons?|tonnes|usd|rmb|cny|eur|yuan|dollars)(?![a-z]))"
)
_CURRENCY = re.compile(r"(?:[$¥€£]|usd|rmb|cny|eur) ?$")
# Digit by digit, with the same gap each time, which sets a number apart from any figures around it.
_SPELT_OUT = re.compile(r"(?<![0-9])[0-9]{1,5}([^0-9]{1,3})[0-9](?:\1[0-9]){7,}(?![0-9])")
# Lines of a cell that lost their breaks. Shorter numbers could be cut out of any long one.
_GLUED = re.compile("(?<![0-9])(?:[0-9]{11}){2,}+(?![0-9])")


class Found(NamedTuple):
    phone: Phone
    start: int
    end: int


def _spaced(pattern: str) -> str:
    """A numbering plan's pattern, with a gap allowed before each digit."""
    return _ATOM.sub(lambda atom: atom[1] or f"(?:{_GAP}{atom[0]})", pattern)


@cache
def _patterns(region: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For numbers as they are usually written, and for the region's mobiles in any grouping."""
    plan = dialling.home(region)
    code, trunk = rf"(?:\+ ?|00)?{plan.code}{_GAP}", rf"{plan.trunk}(?:\) ?)?"
    mobile, grouped = _spaced(plan.mobile), rf"(?=[0-9]{{2,3}}{_GAP}[0-9]{{3}})"
    usual = (
        rf"(?:{code})?(?:{trunk})?(?:{grouped}{mobile}(?<=[0-9]{{4}})|(?=[0-9]{{1,10}}{_SOFT}){mobile})"
        rf"|(?:{code}(?:{trunk})?|{trunk}){grouped}{_spaced(plan.other)}(?<=[0-9]{{4}})"
    )
    abroad = rf"(?:\+[ (]?|(?<![.,])00 ?)(?P<abroad>[1-9](?:[^\w+]{{0,4}}+[0-9]){{{SHORTEST},{_LONGEST}}})"
    return (
        re.compile(rf"(?=[+0-9])(?:(?<![0-9])|(?=\+))(?:{abroad}|{usual})(?![0-9])"),
        re.compile(rf"(?<![0-9])(?=[0-9])(?:{code})?{mobile}(?![0-9])"),
    )


def _are_sizes(groups: list[str]) -> bool:
    """Such as 1500*3000*200 or 15/20/25/32/100."""
    if not 1 < len(groups) < SHORTEST or any(group[0] == "0" for group in groups):
        return False
    rising = len(groups) > 3 and all(int(a) < int(b) for a, b in pairwise(groups))
    return rising or all(group[-1] in "05" for group in groups)


class _Finder:
    def __init__(self, string: str, region: str, in_phone_field: bool) -> None:
        self.string, self.region, self.in_phone_field = string, region, in_phone_field
        self.usual, self.any_mobile = _patterns(region)

    def all(self) -> Iterator[Found]:
        for run in _RUN.finditer(self.string):
            at, end = run.span()
            introduced = self.in_phone_field or bool(_INTRODUCED.search(self.string, max(at - 24, 0), at))
            for found in self._usual(at, end):
                if found.start - at >= SHORTEST:
                    yield from self._others(at, found.start, introduced)
                yield found
                at = found.end
            if end - at >= SHORTEST:
                yield from self._others(at, end, introduced)

    def _usual(self, at: int, end: int) -> Iterator[Found]:
        while match := self.usual.search(self.string, at, end):
            found = self._abroad(match) if match["abroad"] else self._at_home(match)
            if found:
                yield found
            at = found.end if found else match.start() + 1

    def _abroad(self, match: re.Match[str]) -> Found | None:
        """The longest beginning that is a number, since other figures may follow it."""
        groups = list(_GROUP.finditer(self.string, *match.span("abroad")))
        for digits, last in reversed(list(zip(accumulate(group[0] for group in groups), groups))):
            if len(digits) > SHORTEST and (number := dialling.international(digits)):
                return Found(Phone(number, True), match.start(), last.end())
        return None

    def _at_home(self, match: re.Match[str]) -> Found | None:
        groups = _GROUP.findall(match[0])
        digits = "".join(groups)
        # Where numbers are short, many an amount or date is also one.
        is_round = len(groups[-1]) > 2 and (digits.endswith("000000") or _are_sizes(groups))
        if (len(digits) < 11 or is_round or _RANGE.fullmatch(match[0])) and self._is_figure(*match.span()):
            return None
        if not (self.in_phone_field or _DIALLED.fullmatch(match[0])) and _are_sizes(groups):
            return None
        return Found(dialling.dial(digits, self.region), *match.span())

    def _is_figure(self, start: int, end: int) -> bool:
        return not self.in_phone_field and bool(
            _UNIT.match(self.string, end)
            or _DATE_OR_DECIMAL.match(self.string, start, end)
            or _RANGE.fullmatch(self.string, start, end)
            or _CURRENCY.search(self.string, max(start - 4, 0), start)
        )

    def _others(self, start: int, end: int, introduced: bool) -> Iterator[Found]:
        """In a stretch that holds no usual number."""
        is_mobile = dialling.home(self.region).is_mobile
        for glued in _GLUED.finditer(self.string, start, end):
            if all(is_mobile(self.string[at : at + 11]) for at in range(*glued.span(), 11)):
                yield from self._dialled(start, glued.start(), introduced)
                for at in range(*glued.span(), 11):
                    yield Found(dialling.dial(self.string[at : at + 11], self.region), at, at + 11)
                start = glued.end()
        if end - start <= _LONGEST_STRETCH:
            if found := self._regrouped(start, end):
                yield found
                return
            for spelt in _SPELT_OUT.finditer(self.string, start, end):
                if found := self._regrouped(*spelt.span()):
                    yield from self._dialled(start, found.start, introduced)
                    yield found
                    start = found.end
        yield from self._dialled(start, end, introduced)

    def _dialled(self, start: int, end: int, introduced: bool) -> Iterator[Found]:
        if introduced and end - start <= _LONGEST_STRETCH:
            for piece in _DIALLED.finditer(self.string, start, end):
                yield from self._introduced(*piece.span())
        else:
            for piece in _SHAPED.finditer(self.string, start, end):
                if not self._is_figure(*piece.span()):
                    yield Found(dialling.dial("".join(_GROUP.findall(piece[0])), self.region), *piece.span())

    def _regrouped(self, start: int, end: int) -> Found | None:
        """A number that stands alone but for a small figure. In a table, any few cells may spell one."""
        if not SHORTEST < sum(map(len, _GROUP.findall(self.string, start, end))) <= _LONGEST:
            return None
        match = self.any_mobile.search(self.string, start, end) or _RUN.search(self.string, start, end)
        if not match or self._is_figure(*match.span()):
            return None
        groups, gaps = _GROUP.findall(match[0]), set(_GROUP.split(match[0].replace(_SOFT, ""))) - {"", "+"}
        if (len(gaps) > 1 and len(groups) < 9) or (_are_sizes(groups) and not self.in_phone_field):
            return None
        digits = "".join(groups)
        phone = dialling.dial(digits, self.region)
        is_foreign = len(digits) >= 11 and len(groups) <= 4 and _DIALLED.fullmatch(match[0])
        if phone.valid and (
            match.re is self.any_mobile
            or digits[0] == "0"
            or (is_foreign and dialling.is_mobile(phone.number))
        ):
            return Found(phone, *match.span())
        return None

    def _introduced(self, start: int, end: int) -> Iterator[Found]:
        """Each longest beginning that is a number, or else the digits as far as they seem to go."""
        groups = list(_GROUP.finditer(self.string, start, end))
        while groups:
            phone, last = None, 0
            for at, digits in enumerate(accumulate(group[0] for group in groups[:_LONGEST])):
                if SHORTEST <= len(digits) <= _LONGEST:
                    longer = dialling.dial(digits, self.region)
                    if longer.valid or not (phone and (phone.valid or len(groups[last][0]) >= SHORTEST)):
                        phone, last = longer, at
            if phone is None:
                return
            if not self._is_figure(groups[0].start(), groups[last].end()):
                yield Found(phone, groups[0].start(), groups[last].end())
            groups = groups[last + 1 :]


def numbers_in(string: str, region: str, in_phone_field: bool) -> Iterator[Found]:
    """`string` is a text translated by `DIGITS`. A number's span includes its extension."""
    has_any = False
    for found in _Finder(string, region, in_phone_field).all():
        extension, has_any = _EXTENSION.match(string, found.end), True
        yield found._replace(end=extension.end()) if extension else found
    if in_phone_field and not has_any and (groups := list(_GROUP.finditer(string))):
        digits = "".join(group[0] for group in groups)
        yield Found(dialling.dial(digits, region), groups[0].start(), groups[-1].end())
