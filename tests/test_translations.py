import re

from tests import translations


def test_every_string_is_translated_with_its_placeholders():
    catalogue = translations.read_catalogue()
    for text, context in translations.strings_in_source():
        message = catalogue.get(text, context)
        assert message and message.string, f"run `python -m tests.translations` and translate: {text}"
        assert sorted(re.findall(r"%\S*?s", message.string)) == sorted(re.findall(r"%\S*?s", text)), text


def test_the_compiled_catalogue_is_current():
    compiled = translations.CATALOGUE.with_suffix(".mo").read_bytes()
    assert compiled == translations.compiled(translations.read_catalogue())
