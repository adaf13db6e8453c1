"""Test posts and keyboard noise. A field is noise only if nothing else is in it, so "test strips" is not."""

import re

import numpy as np

from classifier.bayes import Array
from classifier.evidence.arrays import LETTER, SINGLE
from classifier.evidence.batch import Batch
from classifier.evidence.folding import IDEOGRAPHS, fold
from classifier.evidence.wording.clues import Clue, Wording

LONGEST = 120  # a field with more characters has something to say
_SENSE_ALLOWED = 0.3  # the share of its letters that may look like words
_COMPOUND = 12  # letters; German and Dutch pile up consonants where words join, but keep their vowels
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "qazwsxedc", "abcdefgh")
_RUNS = {row[at : at + 3] for row in _ROWS for at in range(len(row) - 2)} | {
    "dsa",
    "fds",
    "ewq",
    "lkj",
    "cxz",
}
# What a pinyin keyboard makes of the same keys.
_MASHED = (
    "阿斯顿发 阿斯蒂芬 阿萨德 撒旦法 啊实打实 撒大声地 阿斯达 撒地方"
    " 发生的发 的说法是 是的发送到 士大夫 撒打算 大声道"
)
_TRIAL = r"test+(?:ing|s)?|ceshi|dummy|测试|试试|试一下|随便(?:写|填|发)?的?|占位"
_FILLER = (
    r"this|is|it|just|only|a|an|the|my|for|please|pls|ignore|delete|do|not|process|qa|reply|lead|post"
    r"|message|msg|entry"
    r"|rfq"
    r"|inquiry|enquiry|request|product|item|title|details?|description|data|text|content|name|form|hello|hi"
    r"|here|again|new|demo|foo|bar|abc|xyz|ok|[这是一条个下的请勿仅只供用于]|忽略|回复|删除|不要|数据|信息"
    r"|内容|产品|商品|标题"
    r"|询盘|询价|线索|发布|采购|需求|详情|描述|系统|功能|看看|而已|谢谢"
)
_IS_A_TRIAL = re.compile(
    rf"(?=.*(?:{_TRIAL}))(?:{_TRIAL}|(?:{_FILLER})(?:(?![a-z])|(?=test))|[\W\d_])++"
).fullmatch
_REPEATS = re.compile(r"(.{1,3}?)\1{2,}.{0,2}|([^aeiou]{3,4})\2").fullmatch
# Grades, sizes and emphasis, as typed.
_MEANT_REPEATS = re.compile(r"(?:A{3,5}|X{2,5}[SL]|[急快谢]+)\W*").fullmatch
_SPOKEN_PAIRS = re.compile("tch|sch|ght|[tscp]h|ng|ck")
_UNSPEAKABLE = re.compile(r"[^aeiouy]{5}")
_HOME_ROW = re.compile("[asdfghjkl]{5,}").fullmatch
_WORDS = re.compile(rf"[{IDEOGRAPHS}]+|[^\W\d_{IDEOGRAPHS}]+")
_COUNTING = re.compile(
    r"(\d)\1{2,}|(?:123)+|(?=\d{4})0?123(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?|[\W_]{3,}"
).fullmatch
_IS_CONSONANT = np.zeros(256, bool)
_IS_CONSONANT[list(b"bcdfghjklmnpqrstvwxz")] = True

# Searching for these finds the fields that are worth reading closely.
SIGNS = ["test", "ceshi", "dummy", "测试", "试试", "试一下", "随便", "占位", *_MASHED.split()]
SIGNS += ["asd", "qwe", "zxc", "sdf", "jkl", "uiop", "qaz", "abcd", "dsa"]

# A longer post may say outright that it is a test.
SAYS_SO = Wording(
    clues=(
        Clue(
            3,
            "{this is|it is|it's} {|just |only }a test, {just|only} {a test|testing},"
            " test {post|message|entry|rfq"
            "|submission|inquiry|enquiry}, testing {the|this|your} {form|site|website|platform}",
            near=r"§ ?(?:[.,!;:\n(-]|(?:please|pls|only|from|by|do not|to (?:see|check)"
            r"|of the (?:form|system))\b)",
            unless=r"\bnot\b[^.]{0,20}§|§[^\n]{0,60}(?:order|pcs)",
        ),
        Clue(3, "lorem ipsum, the quick brown fox, not a real {request|inquiry|enquiry|order|lead}"),
        Clue(
            3,
            "please {ignore|disregard}, do not {reply|respond|quote}",
            near=r"\btest(?:ing)?\W{1,4}§|§\W{1,4}test\b",
        ),
        Clue(
            3,
            "请忽略, 请勿{回复|报价|理会|联系}, 不用{理会|回复|管}, 勿回, 无需{理会|回复}",
            near=r"测试(?:信息|数据|内容|询盘|帖|一下|用)?\W{0,3}§",
        ),
        Clue(
            3,
            "这{|只}是{|一条|一个|个}测试, 仅{供|为|作}测试",
            near=r"§(?:[,。!.\n]|信息|数据|询|帖|消息|内容)",
            unless="样品|采购|求购",
        ),
    )
)


def _is_mashed(word: str) -> bool:
    if _REPEATS(word):
        return True
    if not word.isascii():
        return 2 * sum(len(part) * word.count(part) for part in _MASHED.split()) > len(word)
    on_a_row = {at + step for at in range(len(word)) if word[at : at + 3] in _RUNS for step in range(3)}
    if len(on_a_row) >= 0.8 * len(word) and word != "abc":
        return True
    # Shorter ones are the abbreviations of trade: LLDPE, HSFG.
    is_long = len(word) >= 7 or bool(_HOME_ROW(word))
    if len(word) >= _COMPOUND and 5 * sum(map(word.count, "aeiou")) >= len(word):
        return False
    return is_long and bool(_UNSPEAKABLE.search(_SPOKEN_PAIRS.sub("c", word)))


def is_noise(field: str) -> bool:
    """
    >>> [is_noise(text) for text in ("Test 123", "asdf sdkjfhs", "啊啊啊", "test strips", "LLDPE")]
    [True, True, True, False, False]
    """
    text = fold(field)
    if _IS_A_TRIAL(text):
        return True
    words = _WORDS.findall(text)
    spare = _SENSE_ALLOWED * sum(map(len, words))
    for word in words:
        if not (_is_mashed(word) or _IS_A_TRIAL(word)) and (spare := spare - len(word)) < 0:
            return False
    # A model number is letters and digits together, and need not be speakable.
    is_a_model = len(words) == 1 and re.search(r"\d", text) and len(words[0]) < 8 and "123" not in text
    return any(map(_is_mashed, words)) and not is_a_model


def is_noise_post(product: str, details: str) -> bool:
    """An odd product is excused by details that say something, but details that are noise by nothing."""
    has_details = fold(details).strip("x. ") and not _MEANT_REPEATS(details)
    if has_details and len(details) <= LONGEST and is_noise(details):
        return True
    says_little = (
        len(fold(details)) < 12 or not _WORDS.search(details) or is_noise(f"test {details[:LONGEST]}")
    )
    if not says_little or len(product) > LONGEST:
        return False
    return is_noise(product) or (bool(_COUNTING(fold(product))) and not _WORDS.search(details))


def suspects(batch: Batch) -> Array:
    """The short fields with five consonants in a row or a stutter, and the products without a word."""
    text = batch.text
    codes, classes = text.codes, text.classes
    consonants = _IS_CONSONANT.take(codes.astype(np.uint8)) & (codes < 128)
    pairs = consonants[:-1] & consonants[1:]
    in_words = (classes == LETTER) | ((classes == SINGLE) & (codes >= 0x3400))
    places = (pairs[:-3] & pairs[2:-1] & consonants[4:]).nonzero()[0]
    starts, lengths = text.breaks[:-1] + 1, np.diff(text.breaks) - 1
    # A stutter shows at once: the field's first characters come again.
    first, second, third, fourth, fifth = (codes.take(starts + step, mode="clip") for step in range(5))
    stutters = ((first == second) & (first == third)) | ((first == third) & (second == fourth))
    stutters |= (first == fourth) & (second == fifth)
    chosen = stutters & in_words.take(starts)
    chosen[::2] |= ~np.logical_or.reduceat(in_words, starts)[::2]
    chosen[text.breaks.searchsorted(places) - 1] = True
    return (chosen & (lengths > 0) & (lengths <= LONGEST)).nonzero()[0]
