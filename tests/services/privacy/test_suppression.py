from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.models import Lead, SiteField
from classifier.services.privacy.suppression import Erased
from tests.services.privacy.test_erasure import erase, tables_holding
from tests.services.transfer.imports import Files
from tests.views.test_files import go_through


def cleaned(**row):
    """The row, as the second of two."""
    columns, touched = Erased().cleaned(
        {name: ["pump" if name == "product" else None, value] for name, value in row.items()}
    )
    result = {name: column[1] for name, column in columns.items()}
    assert touched == ({1} if result != row else set())
    return result


@pytest.fixture
def erased(db):
    erase("--phone", "13912345678", "--name", "Li Ming")
    erase("--name", "宏达钢铁")


@pytest.mark.parametrize(
    ("row", "changes"),
    [
        (
            {"phone": "+86 139-1234-5678", "company": "Acme", "details": "6 m"},
            {"phone": "", "company": "", "details": "[erased]"},
        ),
        ({"phone": "13711112222", "company": "宏達鋼鐵"}, {"phone": "", "company": ""}),
        ({"details": "or ask LI-MING on 139 1234 5678"}, {"details": "or ask [erased] on [erased]"}),
        ({"product": "和宏达 钢铁一样的管"}, {"product": "和[erased]一样的管"}),
        ({"phone": "13912345679", "details": "Ali Mingus, or Lim Ing"}, {}),
    ],
)
def test_rows_lose_what_erasure_would_take(erased, row, changes):
    assert cleaned(**row) == row | changes


def test_nothing_readable_is_kept(erased):
    assert tables_holding("13912345678", "liming", "li ming", "宏达") == set()


def test_an_erased_id_gets_the_stand_in_of_its_lead(db):
    Lead.objects.create(product="pump", external_id="13912345678_1")
    erase("--phone", "13912345678")
    assert cleaned(external_id="13912345678_1") == {"external_id": Lead.objects.get().external_id}


def test_a_site_fields_value_stays_out(db):
    key = str(SiteField.objects.create(name="IP", type="ip").pk)
    erase("--field", "IP=2001:db8::7")
    assert cleaned(fields={key: "2001:DB8:0::7"}, phone="13711112222") == {"fields": {}, "phone": ""}


def test_a_lead_posted_since_the_erasure_is_new_data(erased):
    now, day = timezone.now(), timedelta(days=1)
    phones = [cleaned(phone="13912345678", posted_at=when)["phone"] for when in (now - day, now, now + day)]
    assert phones == ["", "13912345678", ""]


@pytest.mark.parametrize("options", [[], ["--update"]])
@pytest.mark.parametrize("is_export", [True, False], ids=["an export", "the site's own file"])
def test_importing_an_old_file_does_not_bring_the_contact_back(db, tmp_path, is_export, options):
    files = Files(tmp_path)
    source = (
        "id,product,details,phone,company\n"
        "13912345678_1,pump,ask for Quillon,139-1234-5678,Acme\n"
        '2,pipe,"like Hongda Steel Co.,Ltd",13711112222,Other\n'
        ",nut,call 139 1234 5678,,\n"
    )
    files.load(source)
    old = files.export() if is_export else source
    erase("--phone", "13912345678", "--name", "Hongda Steel Co., Ltd.")
    after_erasure = list(Lead.objects.order_by("id").values())
    assert "an erased contact was left out: 3" in files.load(old, *options)
    assert list(Lead.objects.order_by("id").values()) == after_erasure
    Lead.objects.all().delete()
    files.load(old)
    assert tables_holding("12345678", "1234-5678", "1234 5678", "quillon", "hongda") == set()


def test_an_upload_that_held_an_erased_contact_is_not_kept(erased, admin):
    page = go_through(admin, b"id,product,phone\n1,pump,13912345678\n")
    assert "an erased contact was left out: 1" in admin.get(page).text
    assert tables_holding("13912345678") == set()


def test_an_id_goes_from_texts_too_but_longer_ids_stay(db):
    key = str(SiteField.objects.create(name="Buyer", type="id").pk)
    Lead.objects.create(product="pump", fields={key: "acct-99"})
    other = Lead.objects.create(product="账号ACCT-99, not acct-99x", fields={key: "acct-991"})
    erase("--field", "Buyer=acct-99")
    other.refresh_from_db()
    assert (other.product, other.fields) == ("账号[erased], not acct-99x", {key: "acct-991"})
    assert cleaned(details="as acct-99 said") == {"details": "as [erased] said"}
