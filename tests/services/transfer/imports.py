"""Importing and editing made-up files, as a user would."""

import csv
import io

from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.models import Job, Lead
from classifier.services.jobs.records.imports import ImportOutcome
from tests.conftest import run


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


class Files:
    """Takes a file as its text, or as a dict for each row."""

    def __init__(self, folder):
        self.path = folder / "leads.csv"

    def load(self, rows, *options):
        """All that the command says."""
        self.path.write_bytes((rows if isinstance(rows, str) else as_csv(rows)).encode())
        said = "".join(run("import_leads", self.path, *options))
        assert_accounted_for(last_job())
        return said

    def export(self):
        run("export_leads", self.path)
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


def last_job():
    return Job.objects.latest("id")


def assert_accounted_for(job):
    outcome = job.outcome_as(ImportOutcome)
    figures = [line.split(": ")[1].split(".")[0].replace(",", "") for line in outcome.account()]
    assert sum(map(int, figures)) == outcome.rows_in_all


def upload(client, rows, **answers):
    """Through the preview. Returns the job's address."""
    file = SimpleUploadedFile("leads.csv", (rows if isinstance(rows, str) else as_csv(rows)).encode())
    url = client.post("/files/", {"kind": "import", "file": file}).url
    client.post(url + "preview/", {"start": "", **answers})
    return url


def press(client, url, answer):
    page = client.post(url + "answer/", {"answer": answer}, follow=True)
    assert_accounted_for(page.context["job"])
    return page


def stored(*names):
    return list(Lead.objects.order_by("id").values_list(*names, flat=len(names) == 1))
