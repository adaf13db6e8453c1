from itertools import islice

from classifier.models import Lead, sql


def test_paging_ends_although_rows_keep_arriving(db):
    Lead.objects.bulk_create(Lead(product="pump") for _ in range(7))
    sizes = []
    for page in islice(sql.raw_pages("classifier_lead", ["product"], 5), 9):
        sizes.append(len(page))
        Lead.objects.create(product="valve")
    assert sizes == [5, 3]
