"""Finding e-mail addresses, the domains of links and messenger ids in folded text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from string import ascii_lowercase

from ahocorasick_rs import AhoCorasick, Implementation
from phonenumbers import SUPPORTED_REGIONS
from publicsuffixlist import PublicSuffixList

# Without a scheme, "www" or a path, only these endings make a domain: "Co.Ltd" and "steel.Best" are none.
_WORDS_TOO = (
    "ad am an as at be by do id if in is it me mm ml my no pm so to us kg km cm ms mr st pa ph ps pl py sh md"
)
_COMMON_ENDINGS = "com net org edu gov info biz top xyz vip shop club site online icu cyou asia mobi uk eu"
_PLAIN_ENDINGS = {
    *_COMMON_ENDINGS.split(),
    *{region.lower() for region in SUPPORTED_REGIONS} - set(_WORDS_TOO.split()),
}
_AT = r"(?: ?@ ?| ?[\[({【] ?(?:at|@) ?[\])}】] ?|艾特|#| at (?=[a-z0-9-]{1,63} dot ))"
_HIDDEN_DOT = (
    r"(?: ?[\[({【] ?(?:\.|dot|点) ?[\])}】] ?|(?: dot | \. |[。点])(?=(?:com|net|org|cn)(?![a-z])))"
)
_DOT = rf"(?:\.|{_HIDDEN_DOT})"
_LABEL = "[a-z0-9][a-z0-9-]{0,62}+"
_ADDRESS = re.compile(
    rf"(?<![a-z0-9_+-])[+-]{{0,9}}+(?:(?P<user>[a-z0-9_](?:\.?[a-z0-9_+-]){{0,63}}+)(?P<at>{_AT}))?"
    rf"(?P<scheme>h(?:tt|xx)ps?\[?:\]?//)?(?P<host>{_LABEL}(?:{_DOT}{_LABEL}){{1,8}}+)"
    r"(?P<path>/(?P<page>[a-z0-9_+-]{0,40}))?"
)
# Every address has one of these. Their starts are looked for first, which is quicker.
ADDRESS_SIGN = re.compile(
    rf"\.(?:{'|'.join(sorted(_PLAIN_ENDINGS))}|[a-z]+(?=/))(?![a-z])|www\.|//|{_HIDDEN_DOT}"
    r"|@|艾特|[\[({【] ?at\b"
)
ADDRESS_SIGN_STARTS = (
    *["www.", "//", "@", "艾特", " dot ", " . "],
    *["." + letter for letter in ascii_lowercase],
    *[dot + letter for dot in "。点" for letter in "cno"],
    *[
        bracket + space + word
        for bracket in "[({【"
        for space in ("", " ")
        for word in (".", "dot", "点", "at")
    ],
)
_ADDRESS_SIGN_STARTS = AhoCorasick(ADDRESS_SIGN_STARTS, implementation=Implementation.DFA)
_DOTS = re.compile(_DOT)
_IP_ADDRESS = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")
# Their links name an account, so the domain itself is nobody's.
MESSENGER_HOSTS = {"t.me", "telegram.me", "wa.me", "m.me", "line.me", "zalo.me"}

_APPS = ("qq", "vx", "wx", "wechat", "weixin", "whatsapp", "whats app", "telegram", "skype", "viber")
_WECHAT = [first + rest for first in "微薇威v" for rest in ("信", "❤", *(gap + "信" for gap in " .*-~"))]
_CHINESE_APPS = (*_WECHAT, "扣扣", "企鹅号", "旺旺", "钉钉")
# "Add me", in short. 增加微量元素, 加V型槽 and +V-belt only begin the same way.
_ADD_LETTER = ("加v", "加 v", "+v", "+ v", "加q", "+q")
_ADD_CHARACTER = ("加微", "加薇", "+微", "+薇")
_ID_NEXT = " ?(?=[a-z0-9_-]{5})[a-z]*[0-9_]"
MENTION_STARTS = (*_APPS, *_CHINESE_APPS, *_ADD_LETTER, *_ADD_CHARACTER, "tg:", "tg :", "tg @", "tg@")


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, words))})"


MENTION = re.compile(
    rf"(?<![a-z@]){_any(_APPS)}(?![a-z]|\.com)|(?<![a-z])tg(?= ?[:@])|{_any(_CHINESE_APPS)}"
    rf"|{_any(_ADD_LETTER)}(?={_ID_NEXT}|(?![ ./-]?[a-z0-9型形带槽字口]))"
    rf"|{_any(_ADD_CHARACTER)}(?={_ID_NEXT}|[a-z详私咨联了聊看领获号我好沟有免]|\W|$)"
)
_MENTION_STARTS = AhoCorasick(MENTION_STARTS)
_NAMES_ID = re.compile("[:@]|id").search
_ID = re.compile(
    r"(?P<link>(?: ?(?:(?:id|is|me(?: at| on)?)(?![a-z])|live:|号码?|账号|群|是|为|搜索?"
    r"|[-:=@(\[【\]】>~\u2190-\u21ff\u2600-\u27bf\U0001f300-\U0001faff])){0,4}) ?"
    r"(?P<id>[a-z][a-z0-9_-]{3,30}[a-z0-9]|[0-9]{5,12})(?![a-z0-9_@]|\.[a-z]{2,3}(?![a-z])|://|[ -]?[0-9]{4})"
)


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False)


def site_of(host: str) -> str:
    """The part of a host's name that somebody registered.

    >>> site_of("shop.example.com.cn")
    'example.com.cn'
    """
    return str(_suffixes().privatesuffix(host) or host)


def _host(labels: list[str], is_plainly_one: bool) -> list[str]:
    """The labels up to the last that can end a domain, since the next sentence may follow without a space."""
    for size in range(len(labels), 1, -1):
        ending, name = labels[size - 1], "".join(labels[: size - 1])
        # Two letters after a short word are as likely an abbreviation: mr.li, e.g.de.
        if ending in _PLAIN_ENDINGS and (is_plainly_one or len(ending) > 2 or len(name) > 2):
            return labels[:size]
        if is_plainly_one and _suffixes().publicsuffix(ending):
            return labels[:size]
    return []


def _address(match: re.Match[str]) -> Iterator[tuple[str, str, int, int]]:
    labels = _DOTS.split(match["host"])
    user, name = match["user"], ".".join(labels)
    is_mail = user and match["at"] not in (" @ ", "#")  # these also stand before a price or a number
    is_marked = match["scheme"] or labels[0] == "www" or name in MESSENGER_HOSTS or is_mail
    if name in MESSENGER_HOSTS and match["page"] and match["page"] != "+":
        yield "messenger", match["page"].lstrip("+"), *match.span("page")
    has_path = match["page"] and len(labels[-2]) > 2 and labels[-2].isalpha()
    host = _host(labels, bool(is_marked or has_path or name != match["host"]))
    if (
        not host
        and is_marked
        and ((labels[-1][0].isalpha() and not labels[-2].isdigit()) or _IP_ADDRESS.fullmatch(name))
    ):
        host = labels
    if not host or (not is_marked and len(host[-1]) == 2 and host[-2].isdigit()):
        return
    end = match.end("host") - sum(len(label) + 1 for label in labels[len(host) :])
    if user:
        yield "email", f"{user}@{'.'.join(host)}", match.start("user"), end
    else:
        yield "domain", ".".join(host[host[0] == "www" and len(host) > 2 :]), match.start("host"), end


def _places(starts: AhoCorasick, string: str) -> list[int]:
    return sorted({at for _, at, _ in starts.find_matches_as_indexes(string, overlapping=True)})


def addresses_in(string: str) -> Iterator[tuple[str, str, int, int]]:
    """Each one's kind, key, start and end."""
    if any(ADDRESS_SIGN.match(string, at) for at in _places(_ADDRESS_SIGN_STARTS, string)):
        for address in _ADDRESS.finditer(string):
            yield from _address(address)
    for at in _places(_MENTION_STARTS, string):
        named = MENTION.match(string, at)
        # In English the next word may be just that: "Skype interview".
        if (
            named
            and (match := _ID.match(string, named.end()))
            and not (match["id"].isalpha() and named[0][-1].isascii() and not _NAMES_ID(match["link"]))
        ):
            yield "messenger", match["id"], *match.span("id")
