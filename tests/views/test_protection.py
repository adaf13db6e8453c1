import base64
import hashlib
import logging

import pytest
from bootstrap_wrapper import get_bootstrap_dir
from django.core.management.base import CommandError
from django.test import Client
from pytest_django.asserts import assertContains

from classifier.models import Check, Lead
from classifier.services.checking import checks
from classifier.services.jobs import worker
from classifier.services.site.roles import Role
from leadcheck.logs import PrivateFormatter
from tests.conftest import run
from tests.installation import PASSWORD
from tests.rules import add_rule, rule
from tests.views.test_files import go_through

HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "{{ 7|add:7000 }}{% debug %}",
    "=1+1\x1b\x07%s",
]


def pages_about(lead):
    check = Check.objects.get(lead=lead)
    return [f"/checks/{check.pk}/", f"/leads/{lead.pk}/", "/leads/", "/leads/export.csv", "/model/"]


def body(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return b"".join(response).decode()


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(trained, admin, text):
    fields = dict.fromkeys(["product", "details", "phone", "company"], text)
    Lead.objects.bulk_create(
        Lead(**fields, label=label, external_id=text + str(n))
        for n, label in enumerate(["fake"] * 9 + ["real"] * 2)
    )
    rule(("phrase", text), reason=text, name=text).save()
    admin.post("/", fields)
    lead = Lead.objects.latest("id")
    admin.post(f"/leads/{lead.pk}/dispute/", {"note": text})
    worker.catch_up()
    assert (lead.product, lead.details, lead.phone, lead.company) == (text,) * 4
    job = go_through(admin, f"product\t{text}\tlabel\npump\t{text}\t{text}\n".replace('"', "'").encode())
    others = [
        "/review/",
        "/overview/",
        job,
        job + "preview/",
        "/admin/classifier/lead/",
        "/admin/classifier/rule/",
    ]
    for url in [*pages_about(lead), *others, f"/admin/classifier/lead/{lead.pk}/history/"]:
        if not url.endswith(".csv"):
            assert not any(sign in body(admin, url) for sign in ("<script>", "<img src=x", ">7007")), url
    assert "<mark" in body(admin, lead.get_absolute_url())


def test_nul_gets_a_clear_refusal_everywhere(example, admin, api):
    lead = Lead.objects.first()
    for url in ("/leads/?q=%00", "/admin/classifier/lead/?q=a%00", "/admin/classifier/lead/%00/change/"):
        assertContains(admin.get(url), "NUL", status_code=400)
    for field in ("product", "details", "phone", "company", "external_id"):
        assertContains(
            admin.post("/admin/classifier/lead/add/", {"is_member": "yes", field: "a\0"}), "Null characters"
        )
        assert api("post", "/leads", {"is_member": True, field: "a\0"}).json()["errors"][0]["field"] == field
    assertContains(
        admin.post("/review/label/", {"leads": f"{lead.pk}:0", "label": "real", "note": "\0"}), "Null char"
    )
    assertContains(Client().post("/sign-in/", {"username": "a\0", "password": "b"}), "Null characters")
    assert Lead.objects.count() == 12


def test_operators_see_whole_numbers_only_on_their_own_leads(trained, sign_in, operator, reviewer, tmp_path):
    operator.post(
        "/", {"product": "pump 13712345678", "details": "call 139 8765 4321", "phone": "+86 138-0013-8000"}
    )
    lead, colleague = Lead.objects.latest("id"), sign_in(Role.OPERATOR, "colleague")
    operator.post(f"/leads/{lead.pk}/dispute/", {"note": "really 13800138000"})
    twin = checks.submit(Lead(product="pipe", phone="13800138000"))[0].lead
    add_rule(("phone", "13800138000"), reason="also uses 13712345678")
    worker.catch_up()
    for url in [*pages_about(lead), twin.get_absolute_url()]:
        assert not any(digits in body(colleague, url) for digits in ("0013", "12345678", "8765 4321")), url
    for client in (operator, reviewer):
        assert all("138-0013-8000" in body(client, url) for url in pages_about(lead)[:4])
    (path := tmp_path / "masked.csv").write_text(body(colleague, "/leads/export.csv"))
    with pytest.raises(CommandError, match="Nothing was stored"):
        run("import_leads", path)


def test_sign_in_is_throttled_by_user_and_address(operator):
    def attempt(password, address="10.0.0.1"):
        return Client(REMOTE_ADDR=address).post("/sign-in/", {"username": "operator", "password": password})

    assert [attempt("wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    assertContains(attempt(PASSWORD), "15 minutes", status_code=429)
    assert attempt(PASSWORD, "10.0.0.2").status_code == 302


def test_a_new_password_is_validated(operator):
    def change(new):
        return operator.post(
            "/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new}, follow=True
        )

    assertContains(change("password"), "too common")
    assertContains(change("another-long-one-7"), "has been changed")


def test_the_content_security_policy_is_strict(admin):
    for url in ("/", "/admin/", "/api/v1/docs", "/missing/"):
        policy = admin.get(url)["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy


def test_error_pages_are_friendly_and_logs_hold_no_lead(operator, monkeypatch, caplog):
    def fail(lead, *args):
        raise ValueError(f"{lead.product} {lead.phone}")

    monkeypatch.setattr(checks, "submit", fail)
    operator.raise_request_exception = False
    sent = {"product": "secret pump", "phone": "13800138000"}
    with caplog.at_level(logging.INFO):
        assertContains(operator.post("/?q=secret", sent), "Something went wrong", status_code=500)
        operator.post("/api/v1/score")
        assertContains(operator.get("/13800138000/"), "Page not found", status_code=404)
    log = "\n".join(map(PrivateFormatter().format, caplog.records))
    assert "ValueError" in log and "POST / 500" in log and "POST /api/v1/score 401" in log
    assert "secret" not in log and "13800138000" not in log
    assertContains(Client(enforce_csrf_checks=True).post("/sign-in/"), "form has expired", status_code=403)


def test_bootstrap_is_the_upstream_file():
    digest = hashlib.sha384((get_bootstrap_dir() / "css/bootstrap.min.css").read_bytes()).digest()
    assert base64.b64encode(digest) == b"sRIl4kxILFvY47J16cr9ZwB07vP4J8+LH7qKQnuqkuIAvNWLzeN8tE5YBujZqJLB"
