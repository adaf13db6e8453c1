"""How soon and how fast outcomes reach a receiver on loopback: `python -m tests.benchmarks.webhooks`."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from tests import samples
from tests.benchmarks import timing
from tests.installation import Installation, wait_for
from tests.operating.test_webhooks import ADD_WEBHOOK, LABEL_MANY
from tests.receiver import Receiver

_LABELS, _BACKLOG = 20, 20_000


def label_to_receiver(server, token, receiver, number):
    """From the moment that the label is sent."""
    key = f"held-{number}"
    server.call("POST", "/api/v1/leads", token, {"external_id": key, "product": "pump", "details": "urgent"})
    time.sleep(random.random())  # anywhere in the worker's rest
    started, wanted = time.time(), f'"external_id":"{key}"'.encode()
    receiver.messages.clear()
    server.call("PUT", f"/api/v1/leads/by-id/{key}/label", token, {"label": "real"})
    return wait_for(lambda: [one.at for one in receiver.messages if wanted in one.body])[0] - started


def events_a_second(site, receiver, secret):
    """The receiver verifies and parses each message before it answers."""
    site.python("Webhook.objects.update(is_on=False)\n" + LABEL_MANY.format(_BACKLOG))
    site.run("worker", "--once")
    taken = []
    receiver.messages.clear()
    receiver.answer = lambda message: taken.extend(message.verified(secret)["data"]["decisions"]) or 204
    site.python("Webhook.objects.update(is_on=True)")
    wait_for(lambda: len(taken) >= _BACKLOG, 600)
    return len(taken) / (receiver.messages[-1].at - receiver.messages[0].at)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder)) as site,
        Receiver() as receiver,
        Receiver("hang") as dead,
    ):
        site.run("import_leads", samples.write_csv(Path(folder, "leads.csv"), samples.made_up(1000)))
        site.python(ADD_WEBHOOK.format(dead.url))
        secret = site.python(ADD_WEBHOOK.format(receiver.url))
        server, token = site.start(), site.run("create_token", "site", "--scope", "label")
        delays = [label_to_receiver(server, token, receiver, number) for number in range(_LABELS)]
        rows = [
            (f"Label to receiver, median of {_LABELS}", timing.duration(statistics.median(delays))),
            ("The slowest", timing.duration(max(delays))),
            (f"A backlog of {_BACKLOG:,}", f"{events_a_second(site, receiver, secret):,.0f} events a second"),
        ]
        timing.print_table(("Beside a second receiver that hangs", ""), rows)


if __name__ == "__main__":
    main()
