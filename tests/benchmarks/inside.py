"""Measurements and peers that run inside an installation, each in a process of its own."""

import json
import sys

import django

django.setup()

from django.db import connection  # noqa: E402

from classifier.evidence.flags import FLAGS  # noqa: E402
from classifier.models import Lead  # noqa: E402
from classifier.services.checking import checks  # noqa: E402
from tests.benchmarks import timing  # noqa: E402


def relabel():
    import pandas as pd
    from sklearn.naive_bayes import CategoricalNB

    last = Lead.objects.latest("id").pk
    chosen = list(Lead.objects.filter(pk__in=range(1, last, last // 200)).exclude(label=None))

    def ours(number):
        lead = chosen[number]
        lead.label = "real" if lead.label == "fake" else "fake"
        lead.save()
        return checks.score([Lead(product="pump", details="3 kW")])[0].model_version

    def theirs(number):
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT label, {', '.join(FLAGS)} FROM classifier_lead WHERE label IS NOT NULL")
            table = pd.DataFrame(cursor.fetchall(), columns=["label", *FLAGS])
        flags = table[list(FLAGS)].astype(int)
        CategoricalNB(min_categories=2).fit(flags, table.label == "fake").predict_proba(flags[:1])

    assert ours(0) < ours(0)
    print(json.dumps([timing.median(ours, len(chosen)), timing.median(theirs, 3)]))


def bulk_create(path):
    import pandas as pd

    table = pd.read_csv(path, dtype={"phone": str}, true_values=["yes"], false_values=["no"])
    table["posted_at"] = pd.to_datetime(table.posted_at, utc=True)
    rows = table.astype(object).where(table.notna(), None).fillna({"company": "", "product": ""})
    Lead.objects.bulk_create((Lead(**row) for row in rows.to_dict("records")), batch_size=2000)


if __name__ == "__main__":
    {"relabel": relabel, "bulk_create": bulk_create}[sys.argv[1]](*sys.argv[2:])
