"""A result says why in words that a person can read."""

import csv
import io
import re
from dataclasses import replace

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.bayes.logistic import probability
from classifier.display import evidence
from classifier.display.reasons import Why
from classifier.evidence.batch import Batch, Facts
from classifier.evidence.kinds.sizes import Sizes
from classifier.learning import live, weights
from classifier.models import Check, Lead
from tests import samples
from tests.conftest import run

GOOD_FLAGS = {"phone_verified": "yes", "is_member": "yes", "in_lexicon": "yes"}


def checked(client, **lead):
    return client.post("/", lead, follow=True)


def reasons(page):
    return [reason.text for reason in page.context["view"].reasons()]


def test_a_chinese_lead_is_quoted_by_its_clauses(trained, operator):
    page = checked(operator, product="水泵", details="廠家直銷全網最低，诚招代理。电话13812345678")
    assert {"廠家直銷全網最低", "诚招代理"} <= set(re.findall("“(.*?)”", reasons(page)[0]))
    assertContains(page, ">诚招代理</mark>", count=2)


def test_why_and_the_waterfall_agree_and_jargon_is_folded(trained, operator):
    for lead in samples.made_up(12, seed=7):
        page = checked(operator, product=lead["product"], details=lead["details"])
        view = page.context["view"]
        for reason, step in zip(view.reasons(), view.waterfall()[1:]):
            assert reason.text.startswith(step.title)
            assert (reason.side == "fake") == (step.push > 0)
        *addends, (_title, total) = view.addends()
        assert sum(push for _title, push in addends) == pytest.approx(total)
        assert view.waterfall()[-1].push == pytest.approx(total)
        unfolded, folded = page.content.decode().split('<details id="addends">')
        assert not re.search("Runs of four|Calibration|Log-odds|[−+]0.00<", unfolded)
        assert "Calibration" in folded


def test_one_sentence_says_why_the_flags_were_overruled(trained, operator):
    page = checked(operator, details="加微信详聊, earn money fast, 兼职日结", **GOOD_FLAGS)
    assertContains(page, "above all “Words”")
    assertContains(page, 'id="multiplication"')
    assertNotContains(checked(operator, details="请报含税价, delivery by March", **GOOD_FLAGS), "overruled")


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"calibration": 2.0, "words": -0.2}, "because it starts from"),
        ({"calibration": 0.1, "is_member": 2.0, "words": -0.2}, "because it weighs them"),
        ({"calibration": 0.1, "words": 2.0}, "above all “Words”"),
    ],
)
def test_that_sentence_names_the_true_cause(trained, operator, terms, cause):
    result = checked(operator, product="pump", is_member="no").context["view"].result
    base = result.explanation.base_log_odds
    chance = float(probability(base + sum(terms.values())))
    why = Why(replace(result, explanation=replace(result.explanation, terms=terms, p_fake=chance)))
    assert cause in why.overruling
    assert why.waterfall()[0].title == "Starting point"


def test_a_fake_verdict_is_not_said_to_have_been_sent_to_review(trained, operator):
    page = checked(operator, details="厂家直销全网最低，诚招代理，加微信详聊", is_member="no")
    assert page.context["view"].result.verdict == "fake"
    assertContains(page, "Also matches a review rule")
    assertNotContains(page, "Sent to review")


def test_a_quantity_and_a_length_are_explained_in_counts(db, operator):
    leads = [
        Lead(product="pump", details="x " * (3 + n % 5), quantity=1_000_000 + n, label="fake")
        if n % 3 == 0
        else Lead(product="pump", details="x " * (30 + n % 7), quantity=1 + n, label="real")
        for n in range(90)
    ]
    Lead.objects.bulk_create(leads)
    weights.bring_up_to_date()
    found = " ".join(reasons(checked(operator, product="pump", details="x x x", quantity="1000050")))
    assert re.search(r"Quantity: 1,000,050. Quantity [\d,]+ or more: 30 of 30 fakes, 0 of 60 real", found)
    assert "Length of the text (characters) under 20: 30 of 30 fakes, 0 of 60 real" in found


def test_a_quantity_that_no_lead_has_had_is_said_to_be_so(trained):
    batch, sizes = Batch([Facts(quantity=20_000)], "CN"), Sizes()
    with live.current() as now:
        found = sizes.precedents(batch, now.model.counts.tables[sizes.name], {"quantity": 1.0})["quantity"]
    assert evidence.with_counts("", found, ()).startswith("Quantity 2,000 or more: no labelled lead has this")


def test_quotes_and_similar_leads_hide_phones_from_an_operator(trained, operator, admin):
    lead = {"product": "pump", "details": "加微信详聊13812345678，兼职日结"}
    Lead.objects.create(**lead, label="fake")
    url = admin.post("/", lead).url
    assert "“加微信详聊13812345678”" in reasons(admin.get(url))[0]
    page = operator.get(url)
    assert "“加微信详聊138••••••78”" in reasons(page)[0]
    assertContains(page, "“加微信详聊138••••••78，兼职日结”")
    assertNotContains(page, "12345678")


def test_a_new_verdict_does_not_repeat_the_same_score(example, operator):
    url = operator.post("/", {"product": "pump"}).url
    check = Check.objects.get()
    check.result["verdict"] = "fake"
    check.save()
    assertContains(operator.get(url), "The score is unchanged")
    assertNotContains(operator.get(url), "The current score is")


def scored(tmp_path, rows):
    out, _ = run("score_leads", samples.write_csv(tmp_path / "new.csv", rows))
    return [row["reasons"] for row in csv.DictReader(io.StringIO(out))]


def test_a_scored_file_quotes_the_text(trained, tmp_path):
    texts = ["谢谢，厂家直销全网最低。", "Thanks. Test report required!"]
    fake, real = scored(tmp_path, [{"product": "pump", "details": text} for text in texts])
    assert fake.startswith("Words: “厂家直销全网最低” → fake")
    assert real.startswith("Words: “Test report required” → real")


def test_a_scored_file_says_a_site_fields_value(db, tmp_path):
    rows = [
        {"product": lead["product"], "quantity": lead["quantity"], "label": lead["label"]}
        | {"Country": "XX" if (lead["label"] == "fake") != (n % 10 == 0) else "AE"}
        for n, lead in enumerate(samples.made_up(300))
    ]
    run("import_leads", samples.write_csv(tmp_path / "old.csv", rows), "--field", "Country=category")
    [found] = scored(tmp_path, [{"product": "pump", "Country": "XX"}])
    assert found.startswith("Country: “XX” → fake")


def test_a_check_that_was_marked_by_single_characters_still_quotes_them_together(trained, operator):
    url = operator.post("/", {"details": "兼职日结，诚招代理"}).url
    check = Check.objects.get()
    marks = [{"field": "details", "start": at, "end": at + 1, "push": 0.3} for at in range(4)]
    check.result["explanation"]["marks"] = marks
    check.save()
    assert reasons(operator.get(url))[0] == "Words: “兼职日结”"


def test_erasure_takes_a_contact_out_of_the_quotes(trained, admin):
    url = admin.post("/", {"product": "pump", "details": "加微信详聊13812345678，兼职日结"}).url
    assert "13812345678" in reasons(admin.get(url))[0]
    run("erase_contact", "--phone", "13812345678", "--yes")
    assertNotContains(admin.get(url), "13812345678")
