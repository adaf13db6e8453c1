import random
from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.evidence.activity import MOST, WINDOWS
from classifier.files import reading
from classifier.models import Lead
from tests.services.checking.activity.made import LONG, PHONE, arrive, of, phone, would_have
from tests.services.transfer.imports import Files, stored, upload


@pytest.fixture
def files(db, tmp_path):
    return Files(tmp_path)


def row(number, moment, phone=PHONE, **more):
    return {"id": f"r{number}", "product": "pump", "phone": phone, "posted_at": moment, **more}


def ago(**span):
    return (timezone.now() - timedelta(**span)).isoformat()


def phone_figures():
    return [of(activity, "phone") for activity in stored("activity")]


def test_rows_in_any_order_count_what_came_before_them_in_any_file(files, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_ROWS", 64)
    draw, start = random.Random(0), timezone.now().replace(microsecond=0) - timedelta(days=200)
    leads = [(int(10 ** draw.uniform(2, 6.8)), draw.choice([0, 0, 0, 0, 1, 2])) for _ in range(900)]
    rows = [row(n, (start + timedelta(seconds=at)).isoformat(), phone(p)) for n, (at, p) in enumerate(leads)]
    files.load(rows[:800])
    files.load(rows[750:])

    def plainly(place):
        at, number = leads[place]
        ages = [at - then for then, other in leads[: 800 if place < 800 else None] if other == number]
        return [min(sum(0 < age <= window for age in ages), MOST) for window in WINDOWS.values()]

    assert phone_figures() == list(map(plainly, range(900)))
    assert set(stored("revision")) == {0}


def test_an_undated_history_has_no_activity_and_counts_for_nobody(files):
    files.load([{"product": f"pump {number}", "phone": PHONE} for number in range(5)])
    files.load([row(1, ""), row(2, ago(minutes=9)), row(3, "")])
    assert [bool(activity) for activity in stored("activity")] == [False] * 6 + [True, False]
    assert would_have("phone", phone=PHONE) == [1, 1, 1]


def test_rows_of_one_moment_are_no_flood(files):
    files.load([row(number, "2026-03-02 09:30") for number in range(4)])
    assert phone_figures() == [[0, 0, 0]] * 4


def test_a_date_without_a_time_says_nothing_of_the_hour(files):
    files.load([row(number, f"2026-03-0{day}") for number, day in enumerate((1, 2, 5))])
    assert phone_figures() == [[None, 0, 0], [None, 1, 1], [None, 0, 2]]


def test_an_import_counts_copies_and_the_leads_that_arrived_before_its_rows(files):
    arrive(phone=phone(0), details=LONG["zh"], ago={"hours": 3})
    arrive(phone=phone(9), details=LONG["zh"])
    files.load([row(n, ago(minutes=10 * n), phone(n), details=LONG["zh"]) for n in (1, 2)])
    assert [of(activity, "copies") for activity in stored("activity")[2:]] == [[1, 2, 2], [0, 1, 1]]


def test_an_undone_import_counts_no_more(admin):
    url = upload(admin, [row(number, ago(hours=number + 2)) for number in range(3)])
    assert would_have("phone", phone=PHONE) == [0, 3, 3]
    admin.post(url + "undo/")
    assert not Lead.objects.exists() and would_have("phone", phone=PHONE) == [0, 0, 0]
