"""A site connected to a running server, as the manual says."""

import re

from tests.installation import ROOT, kill, wait_for
from tests.receiver import Receiver

ADD_WEBHOOK = """
from classifier.services.feed import webhooks
webhooks.add(hook := Webhook(url={!r}))
print(hook.secret)
"""
DELETE_AND_ALLOW = """
from tests.rules import add_rule
Lead.objects.filter(external_id="7").delete()
add_rule(("is_member", "yes"), action="allow")
"""
LABEL_MANY = "Lead.objects.bulk_create(Lead(product='pump', label='fake') for _ in range({}))"


def test_the_recipe_holds_a_lead_and_releases_it(installation, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    exec(code, site := {})
    server = installation.start("--processes", 1)
    with Receiver(lambda message: site["receive"](message.body, message.headers) or 204) as receiver:
        monkeypatch.setenv("WEBHOOK_SECRET", installation.python(ADD_WEBHOOK.format(receiver.url)))
        monkeypatch.setenv("TOKEN", token := installation.run("create_token", "site", "--scope", "label"))
        monkeypatch.setenv("URL", server.url)
        monkeypatch.setenv("no_proxy", "*")
        url = "/api/v1/leads/by-id/%E8%AF%A2%2F1%25"

        assert site["submit"]("询/1%", product="water pump") and not site["is_released"]("询/1%")
        assert server.call("PUT", url + "/label", token, {"label": "real"})[0] == 200
        wait_for(lambda: site["is_released"]("询/1%"))
        site["submit"]("询/1%", product="water pump")
        assert site["is_released"]("询/1%")
        assert server.call("PATCH", url, token, {"details": "see the link"})[0] == 200
        wait_for(lambda: not site["is_released"]("询/1%"))
        site["receive"](receiver.messages[0].body, receiver.messages[0].headers)  # as in a replay
        assert not site["is_released"]("询/1%")

        site["submit"](7, product="valve")
        assert server.call("PUT", "/api/v1/leads/by-id/7/label", token, {"label": "real"})[0] == 200
        wait_for(lambda: site["is_released"](7))
        installation.python(DELETE_AND_ALLOW)
        wait_for(lambda: not site["is_released"](7))
        assert site["submit"](7, product="valve", is_member=True) == [] and site["is_released"](7)


def test_two_workers_go_on_in_order_after_one_was_killed_in_the_middle(installation):
    installation.run("migrate")
    with Receiver(lambda message: "hang" if len(receiver.messages) == 3 else 204) as receiver:
        secret = installation.python(ADD_WEBHOOK.format(receiver.url))
        installation.python(LABEL_MANY.format(500))
        doomed, _log = installation.launch("worker")
        wait_for(lambda: len(receiver.messages) == 3)
        kill(doomed)
        for _ in range(2):
            installation.launch("worker")
        wait_for(lambda: len(receiver.decisions(secret)) >= 550)
        cut_off, again = receiver.messages.pop(2), receiver.messages[2]
    assert (cut_off.headers["webhook-id"], cut_off.body) == (again.headers["webhook-id"], again.body)
    assert [decision["lead_id"] for decision in receiver.decisions(secret)] == list(range(1, 501))
