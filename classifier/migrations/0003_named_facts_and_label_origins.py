from typing import Any

from django.db import migrations
from django.db.models import Count

from classifier.models import sql

_FACTS = ("product", "details", "quantity", "phone", "company")
_FACTS_BY_POSITION = (*_FACTS, "in_lexicon", "phone_verified", "has_details", "is_member")


def name_the_facts_of_checks(apps: Any, editor: Any) -> None:
    checks = apps.get_model("classifier", "Check").objects
    for page in sql.pages(checks.only("result"), 500):
        for check in page:
            if isinstance(check.result["facts"], list):
                check.result["facts"] = dict(zip(_FACTS_BY_POSITION, check.result["facts"]))
        checks.bulk_update(page, ["result"])


def work_out_label_origins(apps: Any, editor: Any) -> None:
    labelled = apps.get_model("classifier", "Lead").objects.exclude(label=None)
    for source, origin in (("review", "asked"), ("group", "picked"), ("import", "complete")):
        labelled.filter(label_action__source=source).update(label_origin=origin)
    imports = labelled.filter(label_origin="complete").values("label_action")
    one_sided = imports.annotate(classes=Count("label", distinct=True)).filter(classes=1)
    labelled.filter(label_action__in=one_sided.values("label_action")).update(label_origin="picked")
    labelled.filter(is_example=True).update(label_origin="example")


class Migration(migrations.Migration):
    dependencies = [("classifier", "0002_site_fields")]
    operations = [
        migrations.RunPython(name_the_facts_of_checks, migrations.RunPython.noop),
        migrations.RunPython(work_out_label_origins, migrations.RunPython.noop),
    ]
