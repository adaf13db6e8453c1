"""Every URL against every role."""

import pytest
from django.contrib import admin as django_admin
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from classifier.models import FilePart, Job, Lead
from classifier.services.checking import checks
from classifier.services.site.roles import Role

ANYONE = 0
LEAST_ROLE = {
    ANYONE: "login logout set_language health metrics setup",
    Role.OPERATOR: "check result leads export lead dispute model thresholds files job preview answer download"
    " password_change password_change_done",
    Role.REVIEWER: "review review_steps review_label review_skip review_undo"
    " overview report dismiss_alert add_term export_lexicon",
    Role.ADMIN: "undo_import erase remove_examples review_block review_unblock",
}
NEEDS = {name: role for role, names in LEAST_ROLE.items() for name in names.split()}


def patterns(resolver, namespace=None):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from patterns(pattern, pattern.namespace or namespace)
        elif pattern.name:
            yield namespace, pattern


@pytest.mark.parametrize("role", [ANYONE, *Role])
def test_every_page(example, sign_in, role):
    client = sign_in(role) if role else Client()
    check, _ = checks.submit(Lead(product="pump"))
    job = Job.objects.create(
        kind="score", state="done", user=getattr(client, "user", None), outcome={"result_name": "a.csv"}
    )
    FilePart.objects.create(job=job, role="result", data=b"a")
    values = {
        "check_id": check.pk,
        "lead_id": check.lead_id,
        "job_id": job.pk,
        "kind": "csv",
        "role": "result",
        "key": "x",
        "alert_id": 1,
        "rule_id": 1,
    }
    pages = {pattern.name: pattern for namespace, pattern in patterns(get_resolver()) if not namespace}
    assert set(pages) == set(NEEDS)
    for name in sorted(pages, key=lambda name: name == "logout"):
        url = reverse(name, kwargs={key: values[key] for key in pages[name].pattern.regex.groupindex})
        for method in ("get", "post"):
            response = getattr(client, method)(url)
            needed = Role.ADMIN if name in ("thresholds", "report") and method == "post" else NEEDS[name]
            sent_to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
            assert (sent_to_sign_in or response.status_code == 403) == (role < needed), (name, method)
            assert response.status_code != 404 or name == "setup"


@pytest.mark.parametrize("role", [ANYONE, *Role])
def test_every_admin_page(example, sign_in, role):
    client = sign_in(role) if role else Client()
    names = [pattern for namespace, pattern in patterns(get_resolver()) if namespace == "admin"]
    assert len(names) > 5 * len(django_admin.site._registry)
    for pattern in names:
        if pattern.name not in ("logout", "view_on_site", "autocomplete", "jsi18n"):
            values = dict.fromkeys(
                pattern.pattern.regex.groupindex, "classifier" if pattern.name == "app_list" else 1
            )
            response = client.get(reverse(f"admin:{pattern.name}", kwargs=values), follow=True)
            shows_admin = b'id="site-name"' in response.content
            refusals = (403, 404, 405) if role == Role.ADMIN else (403, 404)  # some take only POST
            assert shows_admin == (role == Role.ADMIN) or response.status_code in refusals, pattern.name


def test_one_operator_cannot_reach_anothers_files(operator, reviewer):
    job = Job.objects.create(kind="score", state="done", user=reviewer.user, outcome={"result_name": "a.csv"})
    FilePart.objects.create(job=job, role="result", data=b"a")
    for url in (f"/files/{job.pk}/", f"/files/{job.pk}/result/"):
        assert (operator.get(url).status_code, reviewer.get(url).status_code) == (404, 200)


def test_a_session_is_no_api_token(admin):
    assert admin.get("/api/v1/model").status_code == 401
