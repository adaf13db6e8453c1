import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC
from typing import Any

import numpy as np
from django.db import migrations, models
from xxhash import xxh3_64_intdigest

from classifier.models import sql

_WORDS = ("product", "details", "quantity", "phone", "company", "posted_at")
_FLAGS = ("in_lexicon", "phone_verified", "has_details", "is_member")
_GIVEN = ("in_lexicon_given", "has_details_given")


def _digests(leads: Any) -> Iterator[tuple[int, int, bool]]:
    """Each lead's id, the digest of a row that says what it now does, and whether that is more than flags."""
    for page in sql.pages(leads.values("id", *_WORDS, *_FLAGS, *_GIVEN)):
        for lead in page:
            lead["details"] = lead["details"] or ""
            lead["posted_at"] = lead["posted_at"] and lead["posted_at"].astimezone(UTC)
            words = [lead[name] for name in _WORDS]
            flags = [lead[flag] if lead.get(f"{flag}_given", True) else None for flag in _FLAGS]
            yield lead["id"], xxh3_64_intdigest(repr((*words, *flags)).encode()), any(words)


def _records(leads: Any, stored: list[int]) -> list[tuple[int, int]]:
    """`stored` has the digests of the rows that said more than flags, in the order of their leads."""
    places, found, edited = defaultdict(list), {}, []
    for place, digest in reversed(list(enumerate(stored))):
        places[digest].append(place)
    for lead_id, digest, is_telling in _digests(leads):
        found[lead_id] = digest
        if places.get(digest):
            places[digest].pop()
        elif is_telling:
            edited.append(lead_id)
    left = sorted(place for some in places.values() for place in some)
    if len(left) == len(edited):  # none was deleted, so those left over are the edited leads' own
        found |= {lead_id: stored[place] for lead_id, place in zip(edited, left)}
    return [(digest, lead_id) for lead_id, digest in found.items()]


def give_digests_their_leads(apps: Any, editor: Any) -> None:
    leads = apps.get_model("classifier", "Lead").objects.filter(external_id=None)
    for job in apps.get_model("classifier", "Job").objects.filter(kind="import").exclude(state="undone"):
        parts = job.parts.filter(role="digests").order_by("id")
        stored = np.frombuffer(b"".join(parts.values_list("data", flat=True)), "<u8").tolist()
        parts.delete()
        for records in sql.chunks(_records(leads.filter(imported_by=job), stored), 100_000):
            job.parts.create(role="digests", data=np.array(records, "<u8").tobytes())


def keep_only_the_digests(apps: Any, editor: Any) -> None:
    for page in sql.pages(apps.get_model("classifier", "FilePart").objects.filter(role="digests"), 10):
        for part in page:
            part.data = np.frombuffer(part.data, "<u8")[::2].tobytes()
            part.save()


def complete_what_undo_needs(apps: Any, editor: Any) -> None:
    for page in sql.pages(apps.get_model("classifier", "FilePart").objects.filter(role="replaced"), 10):
        for part in page:
            entries = json.loads(bytes(part.data))
            for entry in entries:
                entry["earlier_revision"] = entry["revision"] - 1
                if entry["before"].get("label", "") is None:
                    entry["before"]["label_origin"] = None
            part.data = json.dumps(entries).encode()
            part.save()


def end_second_passes(apps: Any, editor: Any) -> None:
    """An update no longer reads the file again, and one that did so now would store its rows twice."""
    jobs = apps.get_model("classifier", "Job").objects
    jobs.filter(step="import", options__has_key="ids_only").exclude(state="undone").update(state="done")


class Migration(migrations.Migration):
    dependencies = [("classifier", "0006_deleted_fields")]
    operations = [
        migrations.AlterField(
            model_name="filepart",
            name="role",
            field=models.CharField(
                choices=[
                    ("upload", "Upload"),
                    ("head", "Head"),
                    ("result", "Result"),
                    ("problems", "Problems"),
                    ("digests", "Digests"),
                    ("changes", "Changes"),
                    ("replaced", "Replaced"),
                    ("terms", "Terms"),
                ],
                max_length=8,
            ),
        ),
        migrations.RunPython(give_digests_their_leads, keep_only_the_digests),
        migrations.RunPython(complete_what_undo_needs, migrations.RunPython.noop),
        migrations.RunPython(end_second_passes, migrations.RunPython.noop),
    ]
