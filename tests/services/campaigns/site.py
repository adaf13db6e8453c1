"""A site with a labelled history, to which made-up leads are sent through the API."""

from classifier.learning import weights
from classifier.models import Lead
from classifier.services.campaigns import noticing
from classifier.services.jobs import chores
from tests.traffic import Traffic


class Site:
    def __init__(self, api):
        self.api, self.traffic = api, Traffic()
        Lead.objects.bulk_create(Lead(**lead) for lead in self.traffic.history(400))
        weights.bring_up_to_date()

    def send(self, leads):
        """Their ids, after the worker has looked."""
        for lead in leads:
            assert self.api("post", "/leads", lead).status_code == 201
        self.watch()
        return sorted(Lead.objects.order_by("-id").values_list("id", flat=True)[: len(leads)])

    def watch(self):
        chores.end_rests()
        noticing.keep_watch()

    def codes(self, lead):
        """What would hold a lead that is scored and not stored."""
        return [hit["code"] for hit in self.api("post", "/score", lead).json()["list_hits"]]
