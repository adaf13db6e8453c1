import io
import os
import shutil

import pytest
from django.core.management import call_command
from django.test import Client
from hypothesis import HealthCheck, settings

from classifier.learning import learner, live, weights
from classifier.models import Lead, Token
from classifier.services.site import api_tokens, setup
from classifier.services.site.roles import Role, set_role
from tests import samples
from tests.installation import PASSWORD, Installation

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def program(*names):
    """The path of a program that a test needs. CI may not skip such a test."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def run(*arguments):
    """A command's standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def label_counts():
    return live.status().model.counts.leads.tolist()


def flag_counts():
    return live.status().model.counts.flags.tolist()


@pytest.fixture
def example(db):
    """The twelve leads of the worked example."""
    setup.add_examples()
    learner.drain()


@pytest.fixture
def trained(db):
    """Enough labels for all the evidence to decide."""
    Lead.objects.bulk_create(Lead(**lead) for lead in samples.made_up(240))
    weights.bring_up_to_date()


@pytest.fixture
def sign_in(db, django_user_model):
    def signed_in(role, name=None):
        user = django_user_model.objects.create_user(name or role.name.lower(), password=PASSWORD)
        set_role(user, role)
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        client.user = user
        return client

    return signed_in


@pytest.fixture
def operator(sign_in):
    return sign_in(Role.OPERATOR)


@pytest.fixture
def reviewer(sign_in):
    return sign_in(Role.REVIEWER)


@pytest.fixture
def admin(sign_in):
    return sign_in(Role.ADMIN)


@pytest.fixture
def api(db):
    """Calls the API with a token of the given scope."""
    secrets = {scope: api_tokens.issue(Token(name=scope, scope=scope)) for scope in Token.Scope.values}

    def call(method, path, body=None, scope="submit"):
        send = getattr(Client(headers={"Authorization": f"Bearer {secrets[scope]}"}), method)
        return send(f"/api/v1{path}", body, content_type="application/json")

    return call


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path / "site") as made:
        yield made
