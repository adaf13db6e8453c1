from django.db import connection
from django.test.utils import CaptureQueriesContext

from classifier.models import Lead
from classifier.search import index
from classifier.services.checking.similar import similar_to
from tests import samples


def add(leads):
    Lead.objects.bulk_create(Lead(**lead) for lead in leads)
    while index.index_some():
        pass


def test_an_old_paraphrase_is_found_and_unlabelled_leads_are_not(db):
    old = [
        Lead.objects.create(
            product="Walnut kernels", details="Halves, vacuum packed, to Izmir", label="real"
        ),
        Lead.objects.create(product="核桃仁", details="要半片的，真空包装，发往昆明", label="fake"),
    ]
    add(samples.made_up(150))
    new = [("kernels of walnut", "to Izmir, packed in vacuum"), ("采购核桃仁", "发昆明，需要真空包装")]
    for precedent, (product, details) in zip(old, new):
        Lead.objects.create(product=product, details=details)
        found = similar_to(Lead.objects.create(product=product, details=details))
        assert found[0].lead == precedent
        assert all(one.lead.label for one in found)


def test_a_lead_is_not_its_own_precedent(trained):
    lead = Lead.objects.latest("id")
    found = similar_to(lead)
    assert len(found) == 3
    assert lead not in [one.lead for one in found]
    assert found[0].likeness >= found[1].likeness >= found[2].likeness


def test_a_lead_of_flags_alone_is_compared_by_them(example):
    [first, *_] = similar_to(Lead.objects.create(**samples.ALL_NO))
    assert first.likeness == 1
    assert not any(getattr(first.lead, flag) for flag in samples.ALL_NO)


def test_an_unlike_lead_has_none(trained):
    assert similar_to(Lead.objects.create(product="zzyzx")) == []


def test_more_leads_bring_no_more_queries(db):
    lead, counts = Lead.objects.create(product="steel pipe", details="please quote FOB, 长期采购"), []
    for seed in (1, 2):
        add(samples.made_up(300, seed))
        similar_to(lead)
        with CaptureQueriesContext(connection) as queries:
            similar_to(lead)
        counts.append(len(queries))
    assert counts[1] <= counts[0] < 20
