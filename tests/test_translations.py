import io
import re

from babel.messages import mofile

from tests import translations


def test_every_string_is_translated_with_its_placeholders():
    catalogue = translations.read_catalogue()
    for text, context in translations.strings_in_source():
        message = catalogue.get(text, context)
        assert message and message.string, f"run `python -m tests.translations` and translate: {text}"
        assert sorted(re.findall(r"%\S*?s", message.string)) == sorted(re.findall(r"%\S*?s", text)), text


def test_the_compiled_catalogue_is_current():
    def messages(compiled):
        """Without the header, which names the version of Babel."""
        return {
            (each.context, each.id): each.string for each in mofile.read_mo(io.BytesIO(compiled)) if each.id
        }

    stored = translations.CATALOGUE.with_suffix(".mo").read_bytes()
    assert messages(stored) == messages(translations.compiled(translations.read_catalogue()))
