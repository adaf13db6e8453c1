"""Keeps the Chinese catalogue in step with the source: `python -m tests.translations`.

It adds new strings to django.po, drops unused ones, compiles django.mo, and lists what is untranslated.
"""

import io
import re
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile
from django.conf import settings
from django.utils.translation import templatize

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "classifier/locale/zh_Hans/LC_MESSAGES/django.po"
_KEYWORDS = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"]),
    "pgettext_lazy": ((1, "c"), 2),
}


def strings_in_source():
    sources = [
        path.read_text()
        for name in ("classifier", "leadcheck")
        for path in sorted((ROOT / name).rglob("*.py"))
    ]
    for path in sorted((ROOT / "templates").rglob("*.html")):
        sources.append(re.sub(r"(?m)^\s+", "", templatize(path.read_text())))
    found = (extract.extract("python", io.BytesIO(source.encode()), _KEYWORDS) for source in sources)
    return list(dict.fromkeys((text, context) for strings in found for _, text, _, context in strings))


def read_catalogue():
    with CATALOGUE.open("rb") as file:
        return pofile.read_po(file)


def compiled(catalogue):
    file = io.BytesIO()
    mofile.write_mo(file, catalogue)
    return file.getvalue()


def update():
    old = read_catalogue()
    new = Catalog("zh_Hans", project="leadcheck", version="1", fuzzy=False, header_comment="# leadcheck")
    new.creation_date, new.revision_date = old.creation_date, old.revision_date
    new.msgid_bugs_address = new.last_translator = new.language_team = "leadcheck"
    for text, context in strings_in_source():
        known = old.get(text, context)
        new.add(text, known.string if known else "", context=context)
        if not (known and known.string):
            print(text)
    with CATALOGUE.open("wb") as file:
        pofile.write_po(file, new, width=None)
    CATALOGUE.with_suffix(".mo").write_bytes(compiled(read_catalogue()))


if __name__ == "__main__":
    settings.configure()
    update()
