import json
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from tests import samples
from tests.installation import POSTGRESQL, Installation, wait_for

STORED = Path(__file__).parent / "stored"
FACTS_BY_POSITION = (
    *("product", "details", "quantity", "phone", "company"),
    *("in_lexicon", "phone_verified", "has_details", "is_member"),
)
A_DAYS_WORK = """
from django.contrib.auth.models import User
from classifier.models.rules import Condition
from classifier.services.checking import checks
from classifier.services.review import labels
from classifier.services.review import queue
user = User.objects.get()
Settings.objects.update(alpha=0.5, fake_threshold=0.9)
LexiconTerm.objects.create(term="钢管")
Rule.objects.create(conditions=[Condition("phrase", "兼职")], reason="made up", added_by=user)
lead = checks.submit(Lead(product="不锈钢管", details="加微信详聊", phone="13800138000"), user)[0].lead
queue.dispute(lead, user, "made up")
action = LabelAction(user=user, source="review", reason="advert")
labels.relabel(Lead.objects.filter(pk=lead.pk), "fake", action)
Lead.objects.filter(pk=1).update(label="real")  # still waiting in the change queue
"""
KEEP_WRITING = """
from classifier.models import Lead
from classifier.services.checking import checks
while True:
    checks.submit(Lead(product="pump", label="real"))
"""
SCORE_THE_BLOCKED_PHRASE = """
from classifier.services.checking import checks
[result] = checks.score([Lead(product="招兼职")])
print(result.verdict, result.hits[0].reason)
"""
READ_THE_CHECK = """
from classifier.services.checking import checks
print(checks.result_of(Check.objects.get()).facts.product)
"""


def work_a_day(installation):
    installation.add_users(boss="ADMIN")
    installation.run(
        "import_leads", samples.write_csv(installation.folder / "leads.csv", samples.made_up(90))
    )
    installation.run("create_token", "website")
    installation.python(A_DAYS_WORK)


def contents(installation):
    probes = samples.write_csv(installation.folder / "probes.csv", samples.made_up(10, seed=7))
    scores = installation.run("score_leads", probes)
    records = json.loads(
        installation.run("dumpdata", "classifier", "auth.user", "--exclude", "classifier.chore")
    )
    for record in records:
        if record["model"] == "classifier.event":
            del record["fields"]["model_version"], record["fields"]["cursor"]
    return scores, records


def test_a_restore_brings_everything_back_from_sqlite_into_either_database(installation, tmp_path):
    with Installation(tmp_path / "old", on_postgresql=False) as old:
        work_a_day(old)
        old.run("backup", file := tmp_path / "backup.zip")
        installation.run("restore", file)
        assert contents(installation) == contents(old)
    assert "61 real and 30 fake" in installation.run("verify_model")
    assert installation.python("print(Lead.objects.create(product='next').pk)") == "92"
    assert "--overwrite" in installation.attempt("restore", file).stderr

    with zipfile.ZipFile(file) as whole, zipfile.ZipFile(tmp_path / "damaged.zip", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name)[: -9 if name == "classifier_lead.jsonl" else None])
    assert (
        "Nothing was changed"
        in installation.attempt("restore", tmp_path / "damaged.zip", "--overwrite").stderr
    )
    assert installation.python("print(Lead.objects.count())") == "92"
    assert installation.run("restore", file, "--overwrite") == "Restored 91 leads."


def test_a_backup_is_consistent_while_others_write(installation, tmp_path):
    installation.run("migrate")
    installation.launch("shell", "--command", KEEP_WRITING)
    wait_for(lambda: installation.python("print(Lead.objects.exists())") == "True")
    installation.run("backup", file := tmp_path / "backup.zip")
    with Installation(tmp_path / "new") as new:
        new.run("restore", file)
        assert (
            len(set(new.python("print(*[m.objects.count() for m in (Lead, Check, LabelEvent)])").split()))
            == 1
        )


def as_a_rule(record):
    """What a list entry must have become."""
    if record["model"] == "classifier.listentry":
        then = record["fields"]
        condition = {"field": then.pop("kind"), "value": then.pop("value"), "negated": False}
        then |= {"action": then.pop("list"), "stored_conditions": [condition]}
        record["model"] = "classifier.rule"
    return record


@pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda folder: folder.name)
@pytest.mark.parametrize("form", ["database", "backup"])
def test_data_stored_by_a_released_version_opens_whole(folder, form, tmp_path):
    with Installation(tmp_path, on_postgresql=bool(POSTGRESQL) and form == "backup") as site:
        if form == "backup":
            site.run("restore", folder / "backup.zip")
        else:
            site.data.mkdir()
            with zipfile.ZipFile(folder / "database.zip") as archive:
                archive.extractall(site.data)
        assert site.start("--no-worker").call("GET", "/health")[0] == 200
        _, records = contents(site)
        found = {(record["model"], record["pk"]): record["fields"] for record in records}
        with zipfile.ZipFile(folder / "expected.zip") as archive:
            for record in map(as_a_rule, json.loads(archive.read("records.json"))):
                model = record["model"].replace("labelevent", "event")
                then, now = record["fields"], found[model, record["pk"]]
                if record["model"] == "classifier.check" and type(then["result"]["facts"]) is list:
                    facts = zip(FACTS_BY_POSITION, then["result"].pop("facts"), strict=True)
                    assert dict(facts).items() <= now["result"].pop("facts").items()
                assert then.items() <= now.items()
        leads = [fields for (model, _), fields in found.items() if model == "classifier.lead"]
        by_hand = "asked" if folder.name == "1.0.0" else None  # 1.0.0 stored no origin; its labels stay fair
        assert Counter(lead["label_origin"] for lead in leads) == {"complete": 90, by_hand: 1}
        assert "61 real and 30 fake" in site.run("verify_model")
        assert site.python("print(Rule.objects.exclude(starter='').filter(is_on=True).count())") == "8"
        assert site.python(SCORE_THE_BLOCKED_PHRASE) == "fake made up"
        assert site.python(READ_THE_CHECK) == "不锈钢管"


def test_start_backs_up_sqlite_before_it_migrates(tmp_path):
    with Installation(tmp_path, on_postgresql=False) as site:
        site.run("import_leads", samples.write_csv(tmp_path / "leads.csv", samples.made_up(9)))
        site.run("migrate", "sessions", "zero")
        assert "older version" in site.attempt("verify_model").stderr
        site.start()
        [saved] = (site.data / "backups").iterdir()
        assert zipfile.Path(saved, "classifier_lead.jsonl").read_text("utf-8").count("\n") == 9
        assert "6 real and 3 fake" in site.run("verify_model")
