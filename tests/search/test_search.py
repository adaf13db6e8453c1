import random
import unicodedata
from datetime import UTC, date, datetime

import pytest

from classifier.evidence.folding import bare
from classifier.evidence.masks import mask_phones
from classifier.models import Lead
from classifier.models.site_fields import SiteField
from classifier.search import listing
from tests.models.test_lexicon import OTHER_SCRIPTS

pytestmark = pytest.mark.django_db
TEXTS = [
    "SUS304无缝管，预算50000-80000元，GB/T 14976-2012",
    "Need flanges (DN50, type B) for R&amp;D; call 139 1234 5678 or li.wei@example.com 💰",
    "代*开*发*票 еаsy mоnеy ｽﾃﾝﾚｽﾊﾟｲﾌﾟ 加微信abc123 一三九一二三四五六七八",
    unicodedata.normalize("NFD", "스테인리스 강관 đèn") + " ต้องการท่อเหล็ก أَنَابِيب स्टील पाइप ½ ﬁlter",
]


def found(query, sees_phones=True, **filters):
    page = listing.page(listing.Filters(q=query, sees_phones=sees_phones, **filters), None)
    return [lead.external_id for lead in page.leads]


@pytest.mark.parametrize("text", TEXTS)
def test_any_piece_that_a_user_sees_finds_the_lead(text):
    Lead.objects.create(external_id="it", details=text)
    draw = random.Random(0)
    for sees_phones, seen in ((True, text), (False, mask_phones(text, "CN"))):
        for _ in range(80):
            start = draw.randrange(len(seen))
            if bare(piece := seen[start : start + draw.choice([1, 2, 3, 5, 8, 30])]):
                assert found(piece, sees_phones) == ["it"], piece


@pytest.mark.parametrize(
    ("query", "lead"),
    [
        ("304无缝管", {"product": "SUS304无缝管"}),
        ("010-62345678转123", {"phone": "010-62345678转123"}),
        ("0571-88888888-801", {"phone": "+86 571 8888 8888"}),
        ("pump 13912345678", {"product": "pump", "company": "139、1234、5678"}),
        ("代开发票", {"product": "代开 发票"}),
        ("casino", {"product": "c.a.s.i.n.о"}),
        ("саsinо", {"product": "casino"}),
        ("type b", {"product": "Type B"}),
        *[(word, {"details": sentence}) for word, sentence in OTHER_SCRIPTS],
    ],
)
def test_other_spellings(query, lead):
    Lead.objects.create(external_id="it", **lead)
    Lead.objects.create(external_id="other", product="pump type A cable", phone="13900139000")
    assert found(query, sees_phones=False) == ["it"]


def test_a_whole_word_does_not_hide_longer_ones():
    Lead.objects.bulk_create(Lead(external_id=word, product=word) for word in ("flanges", "flange", "angle"))
    assert found("flange") == ["flange", "flanges"]


@pytest.mark.parametrize("piece", ["1391234", "1234", "345678", "abc123", "li.wei"])
def test_a_hidden_piece_is_found_only_by_those_who_see_it(operator, piece):
    lead = {"details": "微信abc123 li.wei@example.com", "phone": "13912345678"}
    Lead.objects.create(external_id="13912345678_a", **lead)
    Lead.objects.create(external_id="own", submitted_by=operator.user, **lead)
    assert found(piece) == ["own", "13912345678_a"]
    assert found(piece, sees_phones=False, user_id=operator.user.pk) == ["own"]


@pytest.mark.parametrize("spelling", ["#{}", "Lead {}", "线索 {}", "{}", "rfq-x", " RFQ-X "])
def test_a_named_lead_comes_first_and_once(spelling):
    first = Lead.objects.create(external_id="Rfq-X", product="pump")
    query = spelling.format(first.pk)
    Lead.objects.bulk_create(Lead(product=f"about {query}") for _ in range(120))
    filters, pages = listing.Filters(q=query), []
    while not pages or pages[-1].next_before:
        pages.append(listing.page(filters, pages[-1].next_before if pages else None))
    leads = [lead for page in pages for lead in page.leads]
    assert leads[0] == first and len(set(leads)) == len(leads) == 121
    assert listing.matching(Lead.objects.all(), query, 200)[0] == first


@pytest.mark.parametrize("window", [1, 3, 5000])
def test_words_with_dates_are_ordered_by_date(monkeypatch, window):
    monkeypatch.setattr(listing, "_MANY_MATCHES", window)
    for day, product in [(9, "pump"), (3, "pump"), (8, "valve"), (5, "pump")]:
        Lead.objects.create(external_id=day, product=product, posted_at=datetime(2026, 1, day, tzinfo=UTC))
    assert found("pump", since=date(2026, 1, 1)) == ["9", "5", "3"]


def test_a_sites_fields_are_searched_and_filtered():
    types = ("category", "id", "email", "ip")
    country, buyer, mail, address = [str(SiteField.objects.create(name=name, type=name).pk) for name in types]
    values = {country: "AE", buyer: "B-7781", mail: "li.wei@example.com", address: "203.0.113.9"}
    Lead.objects.create(external_id="it", product="pump", fields=values)
    Lead.objects.create(external_id="empty", product="pump", fields={country: ""})
    Lead.objects.create(external_id="unsent", product="pump")
    for query in ("7781", "li.wei@example.com", "example.com"):
        assert found(query, sees_phones=False) == ["it"]
    assert (found("0.113.9"), found("0.113.9", sees_phones=False)) == (["it"], [])
    assert found("", fields=((country, "ae"),)) == found("pump", fields=((country, "AE"),)) == ["it"]
    assert (found("", fields=((country, ""),)), found("unsent", fields=((country, ""),))) == (["empty"], [])
