import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.evidence.contacts import company_key, mask_phone_field, mask_phones, phones, phones_in_text

SPELLINGS = [
    "13800138000",
    "+86 138-0013-8000",
    "0086 138 0013 8000",
    "8613800138000",
    "(+86)138.0013.8000",
    "１３８００１３８０００",
    "13800138000转123",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_contact_however_it_is_written(spelling):
    assert phones(spelling, "CN") == [("+8613800138000", True)]
    assert "+8613800138000" in phones_in_text(f"请联系{spelling}，要 500 件", "CN")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_masking_hides_the_middle(spelling):
    for masked in (mask_phones(f"call {spelling} now"), mask_phone_field(spelling)):
        assert "0013" not in masked and "００１３" not in masked


@given(st.sampled_from(["", "+86", "+44", "+1", "+91"]), st.from_regex(r"[1279][0-9]{9,10}", fullmatch=True))
def test_the_quick_path_agrees_with_the_library(prefix, digits):
    parsed = phonenumbers.parse(prefix + digits, "CN")
    [phone] = phones(prefix + digits, "CN")
    if phonenumbers.is_valid_number(parsed):
        assert phone == (phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164), True)
    elif prefix:
        assert not phone.valid


def test_a_company_ignores_case_width_script_and_punctuation():
    assert company_key("ＡＢＣ 貿易（寧波）Co., Ltd.") == company_key("abc贸易(宁波) co ltd")
