"""Values that people type when they have nothing to give. Strangers share them, so they link nobody."""

import re

from classifier.evidence.folding import bare

ERASED = "[erased]"
_WORDS = """
    na nan nil no none null nothing unknown undefined notapplicable notavailable notprovided notgiven
    nocompany noname nophone tbd tba test self myself personal private individual anonymous confidential
    other others company mycompany freelance freelancer selfemployed buyer customer guest erased
    notsure nonegiven nocompanyname individualbuyer privatebuyer personaluse asdf
    无 暂无 没有 无公司 暂无公司 没有公司 未知 不详 未填 未填写 未提供 待定 保密 匿名 不方便 不便透露
    空 略 其他 其它 测试 公司 某公司 某某公司 游客 暂时没有 不知道 待补充 无名
    xx公司 xxx公司 xx有限公司 xxx有限公司
    个人 私人 本人 自己 自用 个体 个体户 个体工商户 个体经营 个人用户 个人采购 个人买家 自由职业
    自己用 家用 个人使用
"""
_PLACEHOLDERS = frozenset(["", *_WORDS.split()])
_COUNTING = "01234567890123456789 9876543210"
# One digit, or one of the letters that people hold down, after at most a country code and a prefix.
_FILLER = re.compile(r"0+|x+|(\d)\1{3,}|\d{1,5}0{8,}|(?:86)?1(\d)\2{9}")


def is_placeholder(value: str) -> bool:
    """For a phone, a company, an id or an address, as typed or as a key.

    >>> [is_placeholder(value) for value in ("N/A", "个人", "0", "123456", "13912345678", "个人护理用品厂")]
    [True, True, True, True, False, False]
    """
    return not identifying_key(value)


def identifying_key(name: str) -> str:
    """The name without case, spacing or punctuation, or "" for a placeholder."""
    key = bare(name)
    head = bare(name.partition("@")[0]) if "@" in name else key  # none@example.com
    is_filler = head[:1] in "0123456789x" and (
        _FILLER.fullmatch(head) or (len(head) > 4 and head in _COUNTING)
    )
    return "" if is_filler or head in _PLACEHOLDERS else key


def is_placeholder_phone(number: str) -> bool:
    """For a phone's key. A few digits reach nobody, though they may be somebody's id."""
    if number[:1] == "+" and number[-1] != number[-2]:  # a real number can only be a filler of equal digits
        return False
    return len(number) < 5 or is_placeholder(number)
