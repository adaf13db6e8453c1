"""Whatever one feature finds, all do."""

import random

import pytest

from classifier.evidence.batch import Batch, Facts
from classifier.evidence.contacts import contacts_in
from classifier.evidence.kinds.cues import Cues
from classifier.evidence.masks import mask_phones
from classifier.evidence.text_contacts import text_contacts
from classifier.models import Lead
from classifier.search import listing, related
from classifier.services.checking import checks
from classifier.services.privacy.subject import Subject
from tests.evidence.test_contacts import SPELLINGS, SURROUNDINGS
from tests.rules import add_rule

CONTACTS = {
    ("phone", "13912345678", "phone_in_text"): [
        around.format(s) for around in SURROUNDINGS for s in SPELLINGS
    ],
    ("email", "li.wei@bad.com", "email"): [
        "Li.Wei@BAD.com",
        "ｌｉ．ｗｅｉ＠ｂａｄ．ｃｏｍ",
        "li.wei (at) bad [dot] com",
    ],
    ("domain", "bad.com", "link"): [
        "bad[.]com",
        "https://shop.bad.com/x",
        "bаd.com",
        "b a d . c o m",
        "bad点com",
    ],
    ("messenger", "abc_123", "messenger"): [
        "➕V abc_123",
        "微信号：ABC_123",
        "t.me/abc_123",
        "薇信&#97;bc_123",
    ],
}
FILLING = [
    "",
    "需要不锈钢管，",
    "Please quote for flanges and fittings by March; ",
    "预算50000-80000元。",
    "\n",
]


def texts(spellings, count):
    draw = random.Random(0)
    for _ in range(count):
        yield "".join(
            [*draw.choices(FILLING, k=2), draw.choice(spellings), "。", *draw.choices(FILLING, k=2)]
        )


def is_blocked(details):
    return checks.score([Lead(details=details)])[0].verdict == "fake"


@pytest.mark.parametrize(("contact", "spellings"), CONTACTS.items())
def test_every_feature_finds_a_contact(db, contact, spellings):
    kind, value, cue = contact
    key = add_rule((kind, value)).keys
    plain = Lead.objects.create(details=f"微信 {value}")
    leads = Lead.objects.bulk_create(Lead(details=text) for text in texts(spellings, 45))
    searched = listing.page(listing.Filters(q=plain.details[3:], sees_phones=True), None).leads
    linked = {group.by: group.leads for group in related.related_to(plain)}[kind]
    cues = Cues().answers(Batch([lead.facts for lead in leads], "CN"))[:, list(Cues.titles).index(cue)]
    for lead, has_cue in zip(leads, cues):
        assert is_blocked(lead.details) and has_cue and lead in searched and lead in linked, lead.details
        subject = Subject(frozenset([key]), frozenset(), "CN", (), None)
        if kind != "domain":  # a domain is nobody's personal data
            assert not is_blocked(subject.scrubbed(lead.details))
            assert not is_blocked(mask_phones(lead.details, "CN"))


def test_a_batch_finds_what_the_reader_finds_in_each_text():
    details = [text for spellings in CONTACTS.values() for text in texts(spellings, 150)]
    found = text_contacts(Batch([Facts(details=text) for text in details], "CN")).by_lead
    for lead, text in enumerate(details):
        assert [c.key for c in found[lead]] == [c.key for c in contacts_in(text, "CN")], text
