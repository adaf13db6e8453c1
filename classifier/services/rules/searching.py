"""Finding the rules that name something, however it is spelt."""

import json

from django.db.models import Q

from classifier.evidence.contacts import contacts_in_phone_field
from classifier.evidence.folding import bare
from classifier.learning import store
from classifier.models import Rule, sql
from classifier.services.rules.matching import rulebook
from classifier.services.rules.readings import COMPANY, CONTACTS, PHRASES, VERIFIED_PHONES


def naming(text: str) -> Q:
    """Those with the text in a value as typed, with its contact, company or phrase, or of that title."""
    state, letters = store.poll(), bare(text)
    keys = [letters, *(key for found in contacts_in_phone_field(text, state.region) for key in found.keys)]
    sources = (CONTACTS, VERIFIED_PHONES, COMPANY, PHRASES)
    ids = [rule_id for source in sources for rule_id in rulebook(state).ids_under(source, keys)]
    # SQLite keeps JSON as it was sent, with Chinese escaped.
    stored = json.dumps(text, ensure_ascii=not sql.on_postgresql())[1:-1]
    starters = [code for code, title in Rule.Starter.choices if text.lower() in title.lower()]
    return Q(pk__in=ids) | Q(stored_conditions__icontains=stored) | Q(starter__in=starters)
