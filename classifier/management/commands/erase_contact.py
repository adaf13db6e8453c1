from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from typing import Any

from django.core.management.base import CommandError

from classifier.management import base
from classifier.models import Job, typed_json
from classifier.services.jobs import leases, steps
from classifier.services.jobs.records.erasure import ErasureOptions, ErasureOutcome, Finding
from classifier.services.privacy import erasure


def _field_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE")
    return name.strip(), value.strip()


class Command(base.Command):
    help = "Erase a contact from everything stored. Without --yes, only say what would go."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--phone", default="", help="in any spelling")
        parser.add_argument("--name", default="", help="a company, a person or an e-mail address, in full")
        parser.add_argument(
            "--field",
            type=_field_value,
            action="append",
            metavar="NAME=VALUE",
            help="a site field that holds an id, an e-mail address or an IP address",
        )
        parser.add_argument("--yes", action="store_true", help="erase; this cannot be undone")

    def _list(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.stdout.write(f"{finding.count:>7,}  {finding.title}")
            for sample in finding.samples:
                self.stdout.write(" " * 11 + "".join(c if c.isprintable() else " " for c in sample))

    def _preview(self, contact: ErasureOptions) -> None:
        found = erasure.preview(contact, self.show_progress)
        self._list(found)
        self.stdout.write(
            "Nothing has been changed. To erase all this, add --yes."
            if found
            else "Nothing stored here holds this contact."
        )

    def _erase(self, contact: ErasureOptions) -> None:
        erasure.subject_of(contact)  # refuses before a job holds the contact
        # Taken before any worker can see it. If this process dies, a worker finishes it.
        job = Job.objects.create(
            kind=Job.Kind.ERASE, step=Job.Kind.ERASE, state=Job.State.ASKING, options=typed_json.dump(contact)
        )
        if run := leases.take(job, self.show_progress):
            steps.execute(run)
        if job.state != Job.State.DONE:
            raise CommandError(job.error or "A worker has taken this erasure over.")
        outcome = job.outcome_as(ErasureOutcome)
        self._list(outcome.found)
        self.stdout.write(" ".join(outcome.summary()))
        self.stdout.write("Backups and exports made before now still hold this contact's data.")
        if outcome.left:
            self.stdout.write("A second search still found:")
            self._list(outcome.left)
            raise CommandError("Something is left. Change it in admin, or run this again.")
        self.stdout.write("A second search found nothing left.")

    def handle(self, *args: Any, **options: Any) -> None:
        fields = dict(pairs := options["field"] or ())
        if len(fields) < len(set(pairs)):
            raise CommandError("Give one value for each field, and run this again for the next.")
        contact = ErasureOptions(options["phone"], options["name"], fields)
        (self._erase if options["yes"] else self._preview)(contact)
