"""Learning from a site's own fields. All the leads are made up."""

import math

import numpy as np
import pytest

from classifier.bayes import logistic, metrics
from classifier.evidence.batch import Facts
from classifier.evidence.kinds import Kinds
from classifier.evidence.kinds.base import Condition
from classifier.fields import site_field
from classifier.scoring.explanation import explain_fully
from classifier.scoring.model import Model
from tests import samples
from tests.scoring.models import fitted, labels

SIZE = 1500


def kinds_of(confirmed=False, **types):
    return Kinds(
        "CN", [site_field(name, name, type, known_on_arrival=confirmed) for name, type in types.items()]
    )


def rows_of(**columns):
    texts = [[None if value is None else str(value) for value in column] for column in columns.values()]
    return [
        Facts("pump", fields={name: text for name, text in zip(columns, row) if text is not None})
        for row in zip(*texts)
    ]


def explained(model, **values):
    found = explain_fully(model, Facts("pump", fields=values))
    assert found.p_fake == pytest.approx(1 / (1 + math.exp(-found.base_log_odds - sum(found.terms.values()))))
    return found


@pytest.fixture
def draw():
    random = np.random.default_rng(0)
    return random, lambda log_odds: (random.random(len(log_odds)) < logistic.probability(log_odds)).astype(
        int
    )


def test_a_number_is_learned_in_any_shape_and_explained_with_true_counts(draw):
    random, label = draw
    ages = np.round(np.exp(random.uniform(-1, 8, SIZE)))
    fake = label(np.where((ages < 2) | (ages >= 1000), 1.5, -2.0))
    model = fitted(rows_of(age=ages), fake, kinds_of(age="number"))[0]
    young, middle, old = (explained(model, age=age) for age in ("1", "60", "2000"))
    assert young.p_fake > 0.7 and middle.p_fake < 0.2 and old.p_fake > 0.7
    found = young.precedents["fields.age"]
    assert found.conditions == (Condition("age", high=2),)
    assert (found.real, found.fake) == tuple(np.bincount(fake[ages < 2]))
    assert found.among == tuple(np.bincount(fake))


def test_two_fields_that_matter_only_together_are_one_term_that_names_both(draw):
    random, label = draw
    channel, private = random.choice(["app", "web"], SIZE), random.choice(["yes", "no"], SIZE)
    fake = label(np.where((channel == "app") == (private == "yes"), 2.0, -2.0))
    model = fitted(
        rows_of(channel=channel, private=private), fake, kinds_of(channel="category", private="yes_no")
    )[0]
    found = explained(model, channel="APP", private="yes")
    term = max(found.terms, key=found.terms.get)
    assert found.p_fake > 0.8 and term == "fields.channel & fields.private"
    assert found.precedents[term].fake == fake[(channel == "app") & (private == "yes")].sum()
    assert term not in explained(model, channel="app").terms


def test_the_ratio_of_two_numbers(draw):
    random, label = draw
    sent, answered = np.round(np.exp(random.normal(4, 2, (2, SIZE))))
    fake = label(np.where(np.abs(np.log((sent + 1) / (answered + 1))) < 1, 2.5, -2.5))
    model = fitted(rows_of(sent=sent, answered=answered), fake, kinds_of(sent="number", answered="number"))[0]
    assert explained(model, sent="900", answered="800").p_fake > 0.7
    assert explained(model, sent="900", answered="9").p_fake < 0.2


def test_not_sent_and_new_say_nothing_but_empty_is_a_value(draw):
    random, label = draw
    countries = random.choice(["AE", "DE", ""], SIZE)
    model = fitted(
        rows_of(country=countries), label(np.where(countries == "", 1.5, -1.5)), kinds_of(country="category")
    )[0]
    assert explained(model, country="").terms["fields.country"] > 1
    assert "fields.country" not in explained(model).terms | explained(model, country="Peru").terms


def test_a_field_added_lately_does_not_come_to_mean_recent(draw):
    random, label = draw
    is_recent, ages = np.arange(SIZE) > 1100, random.integers(0, 100, SIZE)
    fake = label(np.where(is_recent, 0.5, -2.5) + (ages - 50) / 40)
    model = fitted(rows_of(age=np.where(is_recent, ages, None)), fake, kinds_of(age="number"))[0]
    pushes = [explained(model, age=str(age)).terms["fields.age"] for age in range(0, 100, 5)]
    assert pushes[0] < -0.4 and pushes[-1] > 0.4 and abs(np.mean(pushes)) < 0.2


@pytest.mark.parametrize(
    ("type", "bad", "good", "probe", "term"),
    [
        ("id", "buyer-{few}", "buyer-{many}x", "buyer-3", "fields.who"),
        ("email", "u{many}@bad.example", "u{many}@qq.com", "New@Bad.example", "fields.who.domain"),
        ("email", "u{many}@mailinator.com", "u{many}@qq.com", "a@yopmail.com", "fields.who.throwaway"),
        ("email", "u{many}@mailinator.com", "u{many}@qq.com", "test@yopmail.com", "fields.who.throwaway"),
        ("ip", "203.0.113.{byte}", "10.{few}.{byte}.7", "::ffff:203.0.113.254", "fields.who.network"),
        ("ip", "2001:db8:7:{many}::1", "2001:db8:{many}a::1", "2001:DB8:7:ffff::9", "fields.who.network"),
    ],
)
def test_ids_addresses_and_networks_have_records(draw, type, bad, good, probe, term):
    random, label = draw
    is_bad = random.random(900) < 0.2
    values = [(bad if one else good).format(many=n, few=n % 40, byte=n % 250) for n, one in enumerate(is_bad)]
    model = fitted(rows_of(who=values), label(np.where(is_bad, 1.5, -2.0)), kinds_of(who=type))[0]
    found = explained(model, who=probe)
    assert found.terms[term] > 0.4 and probe.lower() not in repr(found.precedents).lower()


def test_twenty_columns_of_noise_cost_next_to_nothing(draw):
    random, _ = draw
    types = {f"noise {n}": ("number", "yes_no", "category")[n % 3] for n in range(19)} | {"serial": "id"}
    values = {
        "number": np.arange(500),
        "yes_no": ["yes", "no"],
        "category": np.arange(40),
        "id": np.arange(10**6),
    }

    def loss(kinds):
        old, new = (
            [
                lead | {"fields": {key: str(random.choice(values[type])) for key, type in types.items()}}
                for lead in leads
            ]
            for leads in (samples.made_up(900), samples.made_up(900, seed=9))
        )
        model = fitted(samples.facts(old), labels(old), kinds)[0]
        return metrics.log_loss(model.score(samples.facts(new)).p_fake, labels(new))

    assert loss(kinds_of(**types)) < 1.02 * loss(Kinds("CN"))


@pytest.mark.parametrize(
    ("type", "if_fake", "if_real"),
    [
        ("category", ["unreachable", "advert", "test"], [""]),
        ("category", ["unreachable", "none", "none"], ["none"]),
        ("category", ["closed", "void"], ["won", "open"]),
        ("category", ["refunded", "refunded", ""], [*[""] * 29, "refunded"]),
        ("category", ["advert", *[""] * 5], [""]),
        ("category", ["spam", "closed"], ["won", "closed"]),
        ("number", ["20", "35", "0"], ["0"]),
        ("id", [f"refund-{n}" for n in range(999)], [""]),
    ],
)
def test_a_field_that_gives_the_label_away_waits_for_an_admin(draw, type, if_fake, if_real):
    random, label = draw
    fake = label(np.full(400, -1.0))
    values = [random.choice(if_fake if one else if_real) for one in fake]
    (barred, held, _), (confirmed, _, _) = (
        fitted(rows_of(refund=values), fake, kinds_of(known, refund=type)) for known in (False, True)
    )
    assert held.giveaways == {"refund"} and "fields.refund" not in explained(barred, refund=if_real[0]).terms
    assert explained(confirmed, refund=if_real[0]).terms["fields.refund"] < -0.05


def test_switching_off_or_retyping_a_field_takes_effect_before_the_next_fit(draw):
    random, label = draw
    sizes = random.integers(0, 9, 600)
    model = fitted(rows_of(size=sizes), label((sizes - 4) / 2), kinds_of(size="number"))[0]

    def terms(field):
        return explained(Model(model.counts, model.weights, 1, Kinds("CN", [field])), size="8").terms

    assert terms(site_field("size", "Renamed", "number"))["fields.Renamed"] > 1
    assert "fields.size" not in terms(site_field("size", "size", "number", learned=False))
    assert "fields.size" not in terms(site_field("size", "size", "category"))


@pytest.mark.parametrize("size", range(30, 36))
def test_leads_that_are_all_alike_within_each_class_can_be_fitted(size):
    fake = np.arange(size) >= 20
    rows = rows_of(country=np.where(fake, "XX", "AE"))
    model = fitted(rows, fake.astype(int), kinds_of(True, country="category"))[0]
    assert explained(model, country="XX").p_fake > explained(model, country="AE").p_fake
