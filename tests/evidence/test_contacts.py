import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.evidence import dialling
from classifier.evidence.contacts import (
    company_key,
    contacts_in,
    contacts_in_phone_field,
    first_phones,
    phones,
    replaced,
)
from classifier.evidence.masks import mask_phone_field, mask_phones
from classifier.evidence.placeholders import is_placeholder, is_placeholder_phone

NUMBER = "+8613912345678"
SPELLINGS = [
    *["13912345678", "+86 139-1234-5678", "0086 139 1234 5678", "8613912345678", "(+86)139.1234.5678"],
    *[gap.join(["139", "1234", "5678"]) for gap in [*"、,·~*\n\u00ad\u200e_/😀", " - ", "\r\n"]],
    *["１３９１２３４５６７８", "١٣٩١٢٣٤٥٦٧٨", "๑๓๙๑๒๓๔๕๖๗๘", "①③⑨①②③④⑤⑥⑦⑧", "❶❸❾❶❷❸❹❺❻❼❽"],
    *["一三九一二三四五六七八", "幺三九 壹贰叁肆 5678", "1 3 9 1 2 3 4 5 6 7 8", "1391-2345-678"],
    *["13912345678转123", "139&#49;2345678", "1️⃣3️⃣9️⃣1️⃣2️⃣3️⃣4️⃣5️⃣6️⃣7️⃣8️⃣"],
]
SURROUNDINGS = [
    "{}",
    "电话{}(24小时)",
    "1.{}",
    "qty 500/{}",
    "13900139000-{}",
    "周一{}一起",
    "①{}②",
    "tel{}x",
]


def keys(text, region="CN"):
    return [contact.key for contact in contacts_in(text, region)]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_number_however_it_is_written(spelling):
    assert phones(spelling, "CN") == [(NUMBER, True)]
    for around in SURROUNDINGS:
        assert NUMBER in keys(around.format(spelling)), around


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_masking_hides_the_middle_and_keeps_the_length(spelling):
    for masked in (mask_phones(spelling, "CN"), mask_phone_field(spelling, "CN")):
        assert masked.count("•") >= 6 and len(masked) == len(spelling)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("13912345678_20270104", "X_20270104"),
        ("1500 139 1234 5678 500", "1500 X 500"),
        ("2027-01-04 139 1234 5678", "2027-01-04 X"),
        ("139 0013 9000 " * 4 + "139 1234 5678", "139 0013 9000 " * 4 + "X"),
        ("ﬁ &amp; 13912345678&#x20;", "ﬁ &amp; X&#x20;"),
    ],
)
def test_a_span_is_the_number_as_typed_and_no_more(text, left):
    assert replaced(text, [found for found in contacts_in(text, "CN") if found.key == NUMBER], "X") == left


@pytest.mark.parametrize(
    ("field", "found"),
    [
        ("010-62345678 13912345678", ["+861062345678", NUMBER]),
        ("手机13912345678 座机010-62345678", [NUMBER, "+861062345678"]),
        ("13912345678 QQ 88886666", [NUMBER, "88886666"]),
        ("0571-88888888-801", ["+8657188888888"]),
        ("010/62345678", ["+861062345678"]),
        ("1062345678", ["+861062345678"]),
        ("62345678/62345679", ["62345678", "62345679"]),
        ("12 345", ["12345"]),
    ],
)
def test_the_phone_field(field, found):
    assert [contact.key for contact in contacts_in_phone_field(field, "CN")] == found
    assert first_phones([field], "CN") == [(found[0], found[0].startswith("+"))]


@pytest.mark.parametrize(
    ("text", "region", "found"),
    [
        ("+971 50 123 4567 500 pcs", "CN", ["+971501234567"]),
        ("wa.me/971501234567", "CN", ["wa.me", "+971501234567"]),
        ("电话62345678，要500件", "CN", ["62345678"]),
        ("联系人王先生：6234 5678; call Mr Li on 62345679", "CN", ["62345678", "62345679"]),
        ("壹參玖壹貳參肆伍陸柒捌，㈠㈢㈨㈠㈡㈢㈣㈤㈥㈦㈧", "CN", [NUMBER, NUMBER]),
        ("WeChat ID zhangsan, skype: live:abc_123", "CN", ["zhangsan", "abc_123"]),
        ("有意者 400-123-4567", "CN", ["+864001234567"]),
        ("(415) 555-2671", "US", ["+14155552671"]),
        ("au 06 12 34 56 78", "FR", ["+33612345678"]),
        ("9123 4567, budget 50000000 HKD by 20270104", "HK", ["+85291234567"]),
        ("Li.Wei@Example.com.Thanks", "CN", ["li.wei@example.com"]),
        ("a.b(at)example[dot]com", "CN", ["a.b@example.com"]),
        ("o2.co.uk/games or bad.co.jp", "CN", ["o2.co.uk", "bad.co.jp"]),
        ("13912345678@qq.com", "CN", ["13912345678@qq.com", NUMBER]),
        ("bad[.]com, hxxps://WWW.bad.shop/x, 看bad点com", "CN", ["bad.com", "bad.shop", "bad.com"]),
        ("w w w . b a d . c o m or bаd.ru", "CN", ["bad.com", "bad.ru"]),
        ("加微信abc123详聊 ➕V：abc_124 t.me/abc", "CN", ["abc123", "abc_124", "t.me", "abc"]),
        ("Telegram: @easycash, QQ号 88886666", "CN", ["easycash", "88886666"]),
        ("微信13912345678", "CN", [NUMBER]),
        ("1390013900013912345678", "CN", ["+8613900139000", NUMBER]),
        ("Email:-li.wei@example.com\n-bad.com", "CN", ["li.wei@example.com", "bad.com"]),
        ("thanks...li@example.com", "CN", ["li@example.com"]),
        ("li#example.com, wei at example dot com", "CN", ["li@example.com", "wei@example.com"]),
        ("see us at example.com", "CN", ["example.com"]),
        ("微 信 abc123, 薇❤abc124, 【微信】👉abc125", "CN", ["abc123", "abc124", "abc125"]),
    ],
)
def test_other_contacts(text, region, found):
    assert keys(text, region) == found


@pytest.mark.parametrize(
    "text",
    [
        *[
            "预算50000-80000元",
            "数量1000000个",
            "GB/T 14976-2012",
            "2027-01-04 13:30:25",
            "04.01.2027",
            "¥1500000",
        ],
        *["1500*3000*200", "150*2000*3000mm", "DN15/20/25/32/100", "192.168.100.20", "订单号20270104001"],
        *["HS 7304419000", "请联系 2027-01-04 前", "135.50 1420.75", "12 13 25 48 96 123 44 17 82 51"],
        *["预算15000-200000元", "联系人王先生 预算50000-80000", "手机壳 1000000", "mobile crane 2500000"],
        *["contact us for ISO 9001-2015", "04-01-2027 1500", "5@10.usd"],
        *["15000000000元", "130 1500 6000 mm", "1391234567820270104001", "item#a.b"],
        *["Co.,Ltd Co.Ltd No.5 file.pdf e.g. 20.kg", "Skype interview", "500 pcs @ 3.50", "pump +V-belt"],
    ],
)
def test_other_figures_and_words_stay_readable(text):
    assert keys(text) == [] and mask_phones(text, "CN") == text


def test_names_in_addresses_and_messenger_ids_are_hidden_whole():
    assert mask_phones("li@bad.com 微信abc123 bad.com", "CN") == "••@bad.com 微信•••••• bad.com"


@pytest.mark.parametrize("region", ["CN", "US", "GB", "DE", "IT", "AR", "BR", "IN", "RU", "AE", "HK", "VN"])
def test_the_librarys_examples_are_read_in_each_format(region):
    for kind in (phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE):
        number = phonenumbers.example_number_for_type(region, kind)
        key, abroad, at_home = [phonenumbers.format_number(number, form) for form in range(3)]
        assert keys(f"500 pcs, {abroad} ok") == keys(f"tel {at_home} ok", region) == [key]
        assert phones(at_home, region) == phones(key, "CN") == [(key, True)]


@given(st.sampled_from(["86", "44", "1", "91"]), st.from_regex(r"[1279][0-9]{9,10}", fullmatch=True))
def test_the_plans_agree_with_the_library(code, digits):
    parsed = phonenumbers.parse(f"+{code}{digits}")
    wanted = phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)
    assert dialling.international(code + digits) == (wanted if phonenumbers.is_valid_number(parsed) else None)


@given(st.lists(st.sampled_from([*"139 +.@一①&#;\u200bﬁa", "电话", "qq", "com", "12345678"])).map("".join))
def test_any_text_has_spans_within_it(text):
    for contact in contacts_in(text, "CN") + contacts_in_phone_field(text, "CN"):
        assert 0 <= contact.start < contact.end <= len(text)
    assert len(mask_phones(text, "CN")) == len(mask_phone_field(text, "CN")) == len(text)


def test_a_company_ignores_case_width_script_and_punctuation():
    assert company_key("ＡＢＣ 貿易（寧波）Co., Ltd.") == company_key("abc贸易(宁波) co ltd")


def test_placeholders():
    assert all(
        map(is_placeholder, ["", "-", "0", "個人", "n/a", "[erased]", "11111111111", "+8613000000000"])
    )
    assert not any(map(is_placeholder, ["3M", "7", "个人护理用品厂", NUMBER, "+8613800138000"]))
    assert is_placeholder_phone("1") and not is_placeholder_phone("62345678")
