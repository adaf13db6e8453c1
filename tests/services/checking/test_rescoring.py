from classifier.models import Lead, LexiconTerm
from classifier.services.checking import checks
from classifier.services.jobs import worker
from tests import samples
from tests.conftest import run


def test_an_import_that_updates_a_lead_scores_it_again(trained, tmp_path):
    lead = {"external_id": "a", "details": "请报含税价, samples needed first, 按图纸加工"}
    run("import_leads", samples.write_csv(tmp_path / "a.csv", [lead]))
    assert Lead.objects.get(external_id="a").verdict == "real"
    changed = lead | {"details": "加微信详聊, 兼职日结, earn money fast"}
    run("import_leads", samples.write_csv(tmp_path / "a.csv", [changed]), "--update")
    assert Lead.objects.get(external_id="a").verdict == "fake"


def test_the_lexicon_is_followed_by_open_leads_and_by_labelled_ones_that_had_no_value(db):
    early = Lead.objects.create(product="pump", label="real")
    LexiconTerm.objects.create(term="pipe")
    labelled, given = (
        Lead.objects.create(product="pump", label="real"),
        Lead(product="pump", in_lexicon=False),
    )
    given.save()
    waiting = checks.submit(Lead(product="pump"))[0].lead
    LexiconTerm.objects.create(term="pump")
    worker.catch_up()
    found = {lead: (lead.in_lexicon, lead.revision) for lead in Lead.objects.all()}
    assert found == {early: (True, 0), labelled: (False, 0), given: (False, 0), waiting: (True, 0)}
