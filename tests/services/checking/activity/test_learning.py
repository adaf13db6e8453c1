"""From a labelled history to a score, its reasons and its page."""

import csv
import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from classifier.learning import learner
from classifier.models import Lead
from classifier.services.checking import checks
from classifier.services.privacy import guesses
from tests.conftest import run
from tests.services.checking.activity.made import PHONE, arrive, phone
from tests.services.transfer.imports import Files


@pytest.fixture
def bursts(db, tmp_path):
    """A history in which fakes differ only by coming eight at a time. One of each eight is labelled."""
    start, rows = timezone.now() - timedelta(days=400), []
    for number in range(960):
        is_fake = number < 640
        sender = number // 8 if is_fake else number
        moment = start + timedelta(days=sender % 300, minutes=number % 8)
        label = "fake" * (number % 8 == sender % 8) if is_fake else "real"
        rows.append(
            {"product": "无", "phone": phone(sender), "posted_at": moment.isoformat(), "label": label}
        )
    Files(tmp_path).load(rows)


def test_a_burst_from_a_new_phone_is_learned_and_explained(bursts, reviewer):
    leads = [arrive("无", phone=PHONE) for _ in range(6)]
    first, *_, last = (result.explanation for result in checks.score(leads))
    assert first.p_fake < 0.3 and last.p_fake > 0.7 and last.terms["activity_phone"] > 1
    page = reviewer.get(leads[-1].get_absolute_url())
    assertContains(page, "Leads with this phone in the hour before (4–7): 40 of 80 fakes, 0 of 320 real")
    assertContains(page, "Activity on arrival")


def test_a_scored_file_reads_it(bursts, tmp_path):
    for _ in range(5):
        arrive("无", phone=PHONE)
    (file := tmp_path / "new.csv").write_text(f"product,phone\n无,{PHONE}\n无,{phone(9999)}\n", "utf-8")
    busy, quiet = csv.DictReader(io.StringIO(run("score_leads", file)[0]))
    assert float(busy["p_fake"]) > 0.7 > 0.3 > float(quiet["p_fake"])


def test_unknown_activity_says_nothing(bursts, reviewer):
    lead = Lead.objects.create(product="pump", phone=PHONE)
    assert not [term for term in checks.score([lead])[0].explanation.terms if term.startswith("activity")]
    assertNotContains(reviewer.get(lead.get_absolute_url()), "Activity on arrival")


def test_it_is_unlearned_exactly(bursts):
    Lead.objects.filter(phone=phone(1)).update(label="real")
    Lead.objects.filter(phone=phone(2)).delete()
    assert learner.drain() and learner.differences() == []


def test_operators_cannot_use_the_counts_to_try_every_masked_number(db, operator, monkeypatch):
    monkeypatch.setattr(guesses, "ALLOWED", 3)
    for hidden in range(6):
        page = operator.post(reverse("check"), {"product": "pump", "phone": f"139{hidden:06}70"})
    assertContains(page, "too many phone numbers", status_code=page.status_code)
    assert Lead.objects.count() == 3
