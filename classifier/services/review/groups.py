"""The groups that can be labelled in one step with a lead."""

from dataclasses import dataclass

from classifier.models import Lead
from classifier.search import related

# A page looks no further into a group. The step itself takes all of it.
LOOKED_AT = 500


@dataclass(frozen=True)
class Offer:
    by: str
    title: str
    ids: list[int]  # its other leads without a label
    is_whole: bool  # False if there may be more than `ids`


def offers(lead: Lead, groups: list[related.Group]) -> list[Offer]:
    """The largest first."""
    found = []
    for group in groups:
        members = related.members(lead, group.by, LOOKED_AT)
        if members.ids or not members.is_whole:
            found.append(Offer(group.by, group.title, members.ids, members.is_whole))
    return sorted(found, key=lambda offer: -len(offer.ids))
