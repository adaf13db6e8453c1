import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from classifier.evidence.activity import MOST
from classifier.learning import learner
from classifier.models import Lead, Settings, SiteField, sql
from classifier.services.checking import checks
from classifier.services.jobs import worker
from classifier.services.site import settings
from tests.conftest import run
from tests.services.checking.activity.made import LONG, PHONE, arrive, of, phone, would_have

pytestmark = pytest.mark.django_db


def test_earlier_leads_are_counted_by_window_however_the_phone_is_written():
    for ago in ({"days": 40}, {"days": 3}, {"hours": 5}, {"minutes": 5}):
        arrive(phone=PHONE, ago=ago)
    arrive(phone=phone(1))
    lead = arrive(phone="+86 139-1234-5670")
    assert of(lead.activity, "phone") == [1, 2, 3] and lead.revision == 0
    assert of(lead.activity, "contact") == [None] * 3


def test_a_backlog_sent_with_its_dates_is_no_flood():
    leads = [arrive(phone=PHONE, ago={"days": days}) for days in (6, 2, 4)]
    assert [of(lead.activity, "phone") for lead in leads] == [[0, 0, 0], [0, 0, 1], [0, 0, 1]]


def test_a_date_that_lies_ahead_hides_nothing():
    arrive(phone=PHONE, ago={"days": -90})
    assert would_have("phone", phone=PHONE) == [1, 1, 1]


def test_other_contacts_and_links_are_counted_once_for_each_lead():
    arrive(details="write to ann@made-up.example.com or 微信 madeup_77, see www.made-up-shop.com/a")
    arrive(phone=f"{phone(1)} / {phone(2)}")
    details = f"ANN@made-up.example.com, wechat: madeup_77, tel {phone(2)}, http://made-up-shop.com/b"
    lead = arrive(details=details, phone=phone(3))
    assert [of(lead.activity, subject)[0] for subject in ("phone", "contact", "link")] == [0, 2, 1]


def test_only_site_fields_that_link_are_counted_and_each_apart():
    account, shop, country = (
        str(SiteField.objects.create(name=name, type=type).pk)
        for name, type in (("Account", "id"), ("Shop", "id"), ("Country", "category"))
    )
    arrive(fields={account: "u-771", country: "AE"})
    assert would_have("contact", fields={account: "u-771"}) == [1, 1, 1]
    assert would_have("contact", fields={shop: "u-771"}) == [0, 0, 0]
    assert would_have("contact", fields={country: "AE", account: "N/A"}) == [None] * 3


@pytest.mark.parametrize("nothing", ["无", "N/A", "00000000000", "123456", "[erased]"])
def test_placeholders_link_nobody(nothing):
    arrive(nothing, phone=nothing)
    lead = arrive(nothing, phone=nothing)
    assert {count for subject in ("phone", "contact", "text") for count in of(lead.activity, subject)} == {
        None
    }


@pytest.mark.parametrize("language", LONG)
def test_copies_count_the_other_senders_of_a_long_text(language):
    text = LONG[language]
    for sender, ending in ((1, ""), (1, "!!"), (2, " 500"), (3, " thanks"), (4, "")):
        arrive("towels", details=text + ending, phone=phone(sender))
    lead = arrive("Towels", details=text.upper(), phone=phone(4))
    assert (of(lead.activity, "text"), of(lead.activity, "copies")) == ([5] * 3, [3] * 3)
    assert would_have("text", "towels", details=text[::-1]) == [0, 0, 0]


def test_leads_without_a_contact_are_each_a_sender():
    assert [of(arrive(details=LONG["en"]).activity, "copies")[0] for _ in range(3)] == [0, 1, 2]


def test_a_shared_title_is_no_copy():
    title = "2026 new design stainless steel double wall vacuum insulated travel mug with lid and straw"
    leads = [arrive(title, details="please quote", phone=phone(number)) for number in range(4)]
    assert (of(leads[-1].activity, "text"), of(leads[-1].activity, "copies")) == ([3] * 3, [None] * 3)


def test_the_marketplaces_template_is_no_copy_even_in_a_surge():
    template = "I am interested in buying {}. Kindly send me your best price and other details by message."
    titles = ["steel pipe", "carton box", "ball bearing", *["face mask"] * 5]
    leads = [arrive(t, details=template.format(t), phone=phone(n)) for n, t in enumerate(titles)]
    assert [of(lead.activity, "copies")[0] for lead in leads] == [0] * len(titles)


def test_counting_stops_at_the_most():
    now = timezone.now()
    Lead.objects.bulk_create(Lead(product="pump", phone=PHONE, posted_at=now) for _ in range(MOST + 30))
    assert would_have("phone", phone=PHONE) == [MOST] * 3


def test_scoring_reads_and_adds_nothing(api, tmp_path):
    arrive(phone=PHONE)
    body = {"product": "valve", "phone": PHONE}
    scores = [api("post", "/score", body).json() for _ in range(2)]
    scores += api("post", "/score/batch", {"leads": [body] * 2}).json()["results"]
    (file := tmp_path / "leads.csv").write_text("product,phone\n" + f"valve,{PHONE}\n" * 3)
    run("score_leads", file)
    scores.append(api("post", "/leads", body).json())
    assert [score["activity"]["phone_hour"] for score in scores] == [1] * 5
    assert scores[0]["activity"]["contact_hour"] is None


def test_a_stored_lead_keeps_the_figures_of_its_arrival():
    first, _second = arrive(phone=PHONE, external_id="a"), arrive(phone=PHONE)
    check, is_new = checks.submit(Lead(product="pump", phone=PHONE, external_id="a"))
    assert not is_new and of(checks.result_of(check).facts.activity, "phone") == [0, 0, 0]
    assert of(checks.score([first])[0].facts.activity, "phone") == [0, 0, 0]
    assert would_have("phone", phone=PHONE) == [2, 2, 2]


def test_deleted_and_edited_leads_count_as_they_now_stand():
    deleted, edited, labelled = (arrive(phone=PHONE) for _ in range(3))
    deleted.delete()
    Lead.objects.filter(pk=edited.pk).update(phone=phone(1))
    Lead.objects.filter(pk=labelled.pk).update(label="fake")
    assert would_have("phone", phone=PHONE) == would_have("phone", phone=phone(1)) == [1, 1, 1]


def test_erasure_leaves_no_key_of_the_contact():
    arrive(phone=PHONE, details=LONG["en"])
    arrive(phone=phone(1), details=f"call {PHONE}")
    [(key,)] = sql.rows("SELECT key FROM derived_sighting GROUP BY key HAVING count(*) = 2")
    run("erase_contact", "--phone", PHONE, "--yes")
    worker.catch_up()
    assert not sql.rows("SELECT 1 FROM derived_sighting WHERE key = %s OR sender = %s", key, key)
    assert (would_have("phone", phone=PHONE), would_have("phone", phone=phone(1))) == ([0] * 3, [1] * 3)


def test_the_table_is_made_again_from_the_leads():
    arrive(phone=PHONE, details=LONG["zh"], ago={"days": 50})
    arrive(phone=PHONE, details="ann@made-up.example.com")
    Lead.objects.create(product="an undated history", phone=PHONE)
    before = sorted(sql.rows("SELECT * FROM derived_sighting"))
    learner.repair()
    worker.catch_up()
    assert sorted(sql.rows("SELECT * FROM derived_sighting")) == before


def test_keys_follow_the_phone_region():
    arrive(phone="020 7946 0958")
    worker.catch_up()
    changed = Settings.load()
    changed.phone_region = "GB"
    settings.save(changed)
    worker.catch_up()
    assert would_have("phone", phone="+44 20 7946 0958") == [1, 1, 1]


def test_each_lead_of_a_batch_is_counted_at_its_own_date():
    now = timezone.now()
    hours = range(1, 700)
    Lead.objects.bulk_create(
        Lead(product="a", phone=PHONE, posted_at=now - timedelta(hours=h)) for h in hours
    )
    worker.catch_up()
    asked = [Lead(product="b", phone=PHONE, posted_at=now - timedelta(hours=h + 0.5)) for h in (0, 300, 690)]
    found = [of(result.facts.activity, "phone") for result in checks.score(asked)]
    assert found == [[1, 24, MOST], [1, 24, MOST], [1, 9, 9]]


def test_a_lead_that_gets_in_while_another_is_scored_is_counted(monkeypatch):
    earlier_check = checks._earlier_check

    def overtaken(*arguments):
        monkeypatch.undo()
        arrive(phone=PHONE)
        return earlier_check(*arguments)

    monkeypatch.setattr(checks, "_earlier_check", overtaken)
    assert of(arrive(phone=PHONE).activity, "phone") == [1, 1, 1]


@pytest.mark.django_db(transaction=True)
def test_simultaneous_arrivals_each_count_all_that_were_stored_first():
    def send():
        for _ in range(5):
            arrive(phone=PHONE)
        connection.close()

    threads = [threading.Thread(target=send) for _ in range(4)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert [of(lead.activity, "phone")[0] for lead in Lead.objects.order_by("id")] == list(range(20))


def test_a_restored_site_counts_as_the_old_one_did(installation, tmp_path):
    imports = "from tests.services.checking.activity.made import *\n"
    installation.run("migrate")
    installation.python(imports + "arrive(phone=PHONE, ago={'days': 2}); arrive(phone=PHONE)")
    installation.run("backup", backup := tmp_path / "backup.zip")
    installation.python(imports + "arrive(phone=PHONE)")
    installation.run("restore", backup, "--overwrite")
    figures = "[of(lead.activity, 'phone') for lead in Lead.objects.order_by('id')]"
    said = installation.python(imports + f"arrive(phone=PHONE); print({figures})")
    assert said == "[[0, 0, 0], [0, 0, 1], [1, 1, 2]]"


def test_a_date_may_be_given_as_text():
    arrive(phone=PHONE)
    assert would_have("phone", phone=PHONE, posted_at="2020-03-02 09:00+08:00") == [0, 0, 0]


def test_an_address_that_names_nobody_links_nobody():
    mail = SiteField.objects.create(name="Mail", type="email").field
    arrive(fields={mail.key: "none@qq.com"})
    assert would_have("contact", fields={mail.key: "test@qq.com"}) == [None] * 3
