import random
from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.models import Guesses, Lead
from classifier.services.privacy import guesses
from classifier.services.privacy.guesses import TooManyGuesses
from classifier.services.site.roles import Role
from tests.services.privacy.test_erasure import tables_holding
from tests.views.test_files import go_through

REFUSED = "too many phone numbers"


def candidates(count, start=0):
    """For 139••••••51."""
    return [f"139{middle:06}51" for middle in range(start, start + count)]


def as_phones(numbers):
    return [{"phone": number} for number in numbers]


def honest_numbers(count):
    pick = random.Random(1)
    return [f"1{pick.choice('358')}{pick.randrange(10**9):09}" for _ in range(count)]


@pytest.fixture
def spent(operator):
    guesses.charge(operator.user, as_phones(candidates(guesses.ALLOWED + 2)))
    return operator


@pytest.mark.parametrize(
    "row",
    [
        {"phone": "+86 139-7654-3251"},
        {"phone": "13711112222 / 13976543251"},
        {"details": "电话一三九七六五四三二五一"},
        {"product": "pump 139 7654 3251"},
        {"external_id": "13976543251_20270104"},
        {"company": "A1!3!9!7!6!5!4!3!2!5!1"},
        {"fields": {"1": "13976543251"}},
    ],
)
def test_a_guess_counts_wherever_and_however_it_is_written(spent, row):
    with pytest.raises(TooManyGuesses):
        guesses.charge(spent.user, [row])


def test_the_cap_is_for_one_operator_one_mask_and_one_day(spent, sign_in, reviewer):
    guesses.charge(spent.user, as_phones([*candidates(50), "13976543252"]))
    guesses.charge(sign_in(Role.OPERATOR, "colleague").user, as_phones(candidates(50, start=500)))
    guesses.charge(reviewer.user, as_phones(candidates(5000)))
    Guesses.objects.update(day=timezone.localdate() - timedelta(days=1))
    guesses.charge(spent.user, as_phones(candidates(50, start=500)))
    assert Guesses.objects.count() == 1 and tables_holding("1390000") == set()


def test_a_refusal_uses_up_nothing(operator):
    with pytest.raises(TooManyGuesses):
        guesses.charge(operator.user, as_phones(candidates(200)))
    guesses.charge(operator.user, as_phones(candidates(100, start=500)))


def test_honest_bulk_passes_but_padding_buys_only_so_much(operator, monkeypatch):
    monkeypatch.setattr(guesses, "CEILING", 300)
    guesses.charge(operator.user, as_phones([*honest_numbers(20_000), *candidates(250)]))
    with pytest.raises(TooManyGuesses):
        guesses.charge(operator.user, as_phones(candidates(51, start=250)))


@pytest.mark.parametrize("page", ["/leads/", "/leads/export.csv", "/leads/export.xlsx"])
def test_a_search_is_a_guess(spent, page):
    assert REFUSED in spent.get(page, {"q": "139 7654 3251"}).content.decode()
    assert spent.get(page, {"q": "pump"}).status_code == 200


def test_a_check_is_a_guess(spent):
    assert REFUSED in spent.post("/", {"product": "pump", "phone": "13976543251"}).content.decode()
    assert not Lead.objects.exists()
    assert spent.post("/", {"product": "pump", "phone": "13976543252"}).status_code == 302


@pytest.mark.parametrize("kind", ["score", "import"])
def test_a_file_of_candidates_is_refused_whole(example, operator, kind):
    rows = "".join(f"pump,{number}\n" for number in candidates(300))
    job = go_through(operator, f"product,phone\n{rows}".encode(), kind)
    assert REFUSED in operator.get(job).content.decode()
    assert operator.get(job + "result/").status_code == 404 and Lead.objects.count() == 12
