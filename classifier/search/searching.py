"""From what is typed into the search box to a query of the index, and the leads that it names."""

import re

from django.db.models import Q

from classifier.evidence.contacts import contacts_in, contacts_in_phone_field, replaced
from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import fold
from classifier.models import Lead
from classifier.search import index, index_keys
from classifier.search.pieces import keys_of_piece
from classifier.search.queries import Query, either, every

_LEAD_NUMBER = re.compile(r"(?:lead|线索)? ?#? ?([0-9]{1,17})")
_LETTER = re.compile(r"[^\W\d]")
_MOST_NAMED = 10


def named_by(text: str) -> list[int]:
    """The leads whose number or id this is, in any case."""
    condition = Q(external_id=text.strip())
    if number := _LEAD_NUMBER.fullmatch(fold(text)):
        condition |= Q(pk=int(number[1]))
    exact = Lead.objects.filter(condition).values_list("id", "external_id")
    # A bare number is the site's id before it is ours.
    first = [lead_id for lead_id, external_id in sorted(exact, key=lambda lead: lead[1] != text.strip())]
    return list(dict.fromkeys([*first, *index.ids(index_keys.id_key(text), _MOST_NAMED)]))


def _pieces(text: str, with_hidden: bool) -> list[Query | None]:
    return [either(key, index_keys.HIDDEN + key) if with_hidden else key for key in keys_of_piece(text)]


def _query(text: str, region: str, with_hidden: bool) -> Query | None:
    """As a piece of a lead, or with its contacts in any spelling."""
    readings = [every(*_pieces(spelling, with_hidden)) for spelling in (text, undisguised(text).text)]
    contacts = contacts_in(text, region) or contacts_in_phone_field(text, region)
    # Beside a bare number there can only be its extension, which other leads may not give.
    rest = _pieces(replaced(text, contacts, " "), with_hidden) if _LETTER.search(text) else []
    whole = [index_keys.contact_key(contact.key) for contact in contacts[:_MOST_NAMED]]
    return either(*readings, every(*whole, *rest) if whole else None)


def query_for(text: str, region: str, sees_phones: bool, user_id: int | None) -> Query | None:
    """Who does not see phones finds a hidden contact only whole, but for in the leads that they submitted."""
    everything = _query(text, region, with_hidden=True)
    if sees_phones:
        return everything
    own = every(index_keys.submitter_key(user_id), everything) if user_id else None
    return either(_query(text, region, with_hidden=False), own)
