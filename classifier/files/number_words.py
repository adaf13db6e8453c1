"""The words that follow a number or stand for one: 万, lakh, mln, 三百五. All text here is folded."""

import re

from django.utils.translation import gettext as _

from classifier.evidence.folding import UNSPACED, fold
from classifier.files import CellError

_MULTIPLIERS = {
    12: "dozen dozens doz dz dzn 打 dutzend docena docenas douzaine douzaines duzia duzias lusin",
    100: "hundred hundreds hundert honderd centaine centaines cientos centenas 百 佰 백 ratus trăm",
    10**3: "k thousand thousands thou thsd 千 仟 천 tsd tausend mille mila duizend tusen tys tis ezer"
    " millier milliers millar millares milhar milhares migliaia tusind tuhat tuhatta mii tisíc tysiąc tysiące"
    " tysięcy тыс тис тысяч тысяча тысячи тисяч хиляди χιλιάδες אלף אלפים ribu rb nghìn ngàn hazar hazaar"
    " हजार हज़ार হাজার ألف آلاف هزار พัน",
    10**4: "万 만 vạn หมื่น",
    10**5: "十万 십만 lakh lakhs lac lacs lack lacks lkh लाख লাখ لاکھ แสน",
    10**6: "百万 백만 kk mn mln mio million millions millionen millón millones milhão milhões milione milioni"
    " miljoen miljon miljoner milion miliony milionów milyon juta jt triệu млн миллион миллиона миллионов"
    " מיליון مليون ملايين میلیون ล้าน",
    10**7: "千万 천만 cr crore crores karod करोड़ कोटी কোটি",
    10**8: "亿 억",
    10**9: "十亿 bn bln billion billions mrd mld milliard milliards milliarde milliarden miliardo miliardi"
    " miliar milyar tỷ млрд مليار",
}
_SCALES = {fold(word): scale for scale, words in _MULTIPLIERS.items() for word in words.split()}
# Their many endings, and billions that differ by country, cannot all be listed. Nor can a misspelling.
_LIKE_A_MULTIPLIER = re.compile(
    r"(?:m|b|tr)il+[ijhy]?(?:o|ar)|thou?s|hundr|тыс|тыщ|мил+ион|мільйон|εκατομμ|兆|(?:arab|grand|gross)$"
)
# Each is a unit too (watts, metres, litres, boxes), so it multiplies only where another unit follows.
_SYMBOLS = {"w": 10**4, "l": 10**5, "m": 10**6, "mm": 10**6, "mill": 10**6, "b": 10**9}
_MEASURES = ("m", "mm", "l")
_COUNTING_UNITS = re.compile(
    r"(?:pcs?|pieces?|units?|sets?|pairs?|nos|copies|tons?|tonnes?|kgs?|met(?:er|re)s|lit(?:er|re)s)\b"
    r"|(?:bag|bottle|carton|roll|sheet|pack|packet|can)s\b|boxes\b|公斤|千克|平方|平米|立方"
    r"|[个件只套台条张支根片双米吨箱包袋瓶盒粒颗枚份本块斤把辆罐卷桶副对组部册株棵顶码]"
)
# Elsewhere "mil" is a million and "bin" a container, so only their own language's units make them a thousand.
_FOREIGN_THOUSAND = re.compile(
    r"(?:mil (?:unidades|piezas|pecas|toneladas|metros|litros|cajas|caixas|pares)|bin (?:adet|ton|metre))\b"
)
# Metres and litres are ordered by the hundred, and millions and lakhs hardly ever.
_HUNDREDS = re.compile(r"[\d.,'’ ]*\d{3}")

_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_DIGITS = dict(zip("零一二三四五六七八九", range(10))) | {"两": 2}
# 千克 and 千米 are units, not thousands of a unit.
_KILO_UNIT = re.compile(r"千[克米瓦卡伏]|k\. ?[gml]\b")
# The number is then a size (40ft container, 20GP), or the word only starts as a multiplier does (打印机).
_NOT_A_COUNT = re.compile(r"(?:ft|feet|foot|')\.? ?(?:cont|fcl|h[cq]|gp)|(?:h[cq]|gp)\b|尺柜|打\w")
CHINESE = r"(?:[零一二两三四五六七八九十百万亿]|千(?![克米瓦卡伏]))"
_FIRST_WORD = re.compile(
    rf"[十百千]万|十亿|[십백천]만|ล้าน|แสน|หมื่น|พัน|[{UNSPACED}백천만억]|[^\s./+(){UNSPACED}]+|"
)


def _split(words: str) -> tuple[str, str]:
    words = words.strip().removeprefix("(")
    first = "" if _KILO_UNIT.match(words) else next(_FIRST_WORD.finditer(words))[0]
    return first, words[len(first) :].lstrip(".) ")


def is_plain_unit(words: str) -> bool:
    """Whether the words after a number leave it as it is."""
    first = _split(words)[0]
    return not (re.search(CHINESE, words) or first in _SCALES or _LIKE_A_MULTIPLIER.match(first))


def scale(figures: str, words: str) -> int | None:
    """What the words after a number multiply it by, or None if they make it uncertain.

    >>> [scale("2", words) for words in ("w个", " lac", "m pcs", " m", "千克", " kg", " thousand million")]
    [10000, 100000, 1000000, 1, 1, 1, None]
    """
    first, rest = _split(words)
    if _NOT_A_COUNT.match(words.strip()):
        return None
    if first in _SCALES:
        return _SCALES[first] if is_plain_unit(rest) else None
    if _FOREIGN_THOUSAND.match(words.strip()):
        return 1000
    if first in _SYMBOLS and _COUNTING_UNITS.match(rest):
        return _SYMBOLS[first]
    is_a_measure = first in _MEASURES and words.startswith(" ")
    if (first not in (*_SYMBOLS, "mil")) or is_a_measure:
        return 1 if is_plain_unit(words) else None
    if first in _MEASURES and _HUNDREDS.match(figures):
        return None
    message = _("Is “%(word)s” a multiplier or a unit? Write it out, as in 20,000 pieces or 2 metres.")
    raise CellError(message % {"word": first})


def in_characters(text: str) -> float | None:
    """
    >>> [in_characters(text) for text in ("两万", "三百五", "1万5", "一千零五", "十二", "两三", "12")]
    [20000.0, 350.0, 15000.0, 1005.0, 12.0, None, None]
    """
    if text.isdigit():
        return None
    total = section = 0
    pending: int | None = None
    place = 10
    for part in re.findall(r"\d+|.", text):
        if part == "零":
            place = 10
        elif part not in _PLACES:
            if pending is not None:
                return None
            pending = int(part) if part.isdigit() else _DIGITS[part]
        elif (place := _PLACES[part]) < 10**4:
            section, pending = section + (pending or 1) * place, None
        else:
            total, section, pending = total + (section + (pending or 0) or 1) * place, 0, None
    # A last bare digit counts in the place below the last one named: 三百五 is 350.
    return float(total + section + (pending or 0) * (place // 10 if (pending or 0) < 10 else 1))
