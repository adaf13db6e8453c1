"""The time to count one lead's activity, as one phone grows busy.

python -m tests.benchmarks.activity      # on the configured database, which is left as it was
"""

import os
import statistics
import time

import django

SIZES = (1000, 1_000_000)


def main():
    from django.core.management import call_command
    from django.db import transaction

    from classifier.evidence.batch import Facts
    from classifier.learning import store
    from classifier.models import sql
    from classifier.services.checking.activity import Arrivals

    call_command("migrate", verbosity=0)
    kinds = store.poll().kinds
    busy, quiet = (Arrivals.of([Facts("pump", phone=p)], kinds) for p in ("13912345670", "13912345671"))
    with transaction.atomic():
        for start, end in zip((0, *SIZES), SIZES):
            key, now = int(busy.sightings.keys[0]), int(busy.times[0])
            sql.run(
                f"WITH RECURSIVE numbers (n) AS (SELECT {start} UNION ALL SELECT n + 1 FROM numbers"
                f" WHERE n + 1 < {end}) INSERT INTO derived_sighting"
                f" SELECT {key}, {now} - n / 50, n, {key}, 0, 0 FROM numbers"
            )
            for name, arrival in (("busy", busy), ("quiet", quiet)):
                print(f"{end:>9,} leads, {name} phone: {_median_ms(arrival.activity):.2f} ms")
        transaction.set_rollback(True)


def _median_ms(work):
    times = []
    for _ in range(50):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leadcheck.settings")
    django.setup()
    main()
