import unicodedata
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from classifier import migrations
from classifier.models import LexiconTerm
from classifier.models.lexicon import in_lexicon

pytestmark = pytest.mark.django_db
# A word, and a sentence that holds it in another form.
OTHER_SCRIPTS = [
    ("ท่อเหล็ก", "ต้องการซื้อท่อเหล็กจำนวนมาก"),
    ("حديد", "نريد حـــديـد للبناء"),
    ("أنابيب", "مطلوب أَنَابِيب"),
    ("den", "cần mua đèn LED"),
    ("パイプ", "ｽﾃﾝﾚｽﾊﾟｲﾌﾟ"),
    ("강관", unicodedata.normalize("NFD", "스테인리스 강관을 구매")),
    ("трубы", "Нужны стальные ТРУБЫ"),
]


@pytest.mark.parametrize(("term", "product"), OTHER_SCRIPTS)
def test_other_scripts(term, product):
    LexiconTerm.objects.create(term=term)
    assert in_lexicon([product, "pump"]) == [True, False]


@pytest.mark.parametrize("term", ["\u200b", "\u3164", "\ufe0f\u00ad", "\u2800", "&nbsp;"])
def test_an_invisible_term_is_refused(term):
    with pytest.raises(ValidationError, match="invisible"):
        LexiconTerm(term=term).full_clean()


def test_keys_stored_under_the_earlier_folding_are_migrated():
    for term, key in [("đèn", "đen"), ("ống đồng", "ong đong"), ("ong dong", "ong dong")]:
        LexiconTerm.objects.filter(pk=LexiconTerm.objects.create(term="new").pk).update(term=term, key=key)
    [path] = Path(migrations.__file__).parent.glob("*_lexicon_keys.py")
    import_module(f"{migrations.__name__}.{path.stem}").fold_lexicon_keys_again(apps, None)
    assert in_lexicon(["den LED", "ống đồng"]) == [True, True]
    assert LexiconTerm.objects.count() == 3
