"""The records of the contacts in a lead's text: how many labelled leads of each class gave each."""

from collections.abc import Mapping

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch
from classifier.evidence.kinds.base import Entries, Kind, Precedent, without
from classifier.evidence.kinds.records import keys_of
from classifier.evidence.tables import KeyedTable, Table
from classifier.evidence.text_contacts import text_contacts

_MOST_CONTACTS = 20
_EVERY_LEAD = np.array([1])  # the key under which the leads themselves are counted
_ALPHA = 0.5


def _log_ratios(counts: Array, table: Table) -> Array:
    """Smoothed towards the sizes of the classes, so that a contact met only in fakes never points to real."""
    [leads] = table.get(_EVERY_LEAD) + 1
    rates = counts / leads + _ALPHA / leads.sum()
    return np.log(rates[:, FAKE] / rates[:, REAL])


def _contacts(batch: Batch) -> Entries:
    leads, identities = [], []
    for lead, contacts in batch.once(text_contacts).by_lead.items():
        for identity in {contact.identity for contact in contacts[:_MOST_CONTACTS]} - {""}:
            leads.append(lead)
            identities.append(identity)
    return Entries(np.array(leads, np.intp), keys_of(identities))


class ContactRecords(Kind):
    """Gives the log-ratios of the contacts that most point to fake and to real.

    They are not summed, since a lead's contacts tend to appear together and so say the same.
    """

    name = "text_contacts"
    titles = {name: gettext_noop("Record of a contact in the text")}
    columns = (name, name)

    def new_table(self) -> Table:
        return KeyedTable()

    def entries(self, batch: Batch) -> Entries:
        contacts = batch.once(_contacts)
        leads = np.append(contacts.leads, np.arange(batch.size))
        return Entries(leads, np.append(contacts.keys, _EVERY_LEAD.repeat(batch.size)))

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        entries, found = batch.once(_contacts), np.zeros((2, batch.size))
        if len(entries.keys):
            counts = without(table.get(entries.keys), None if own is None else own[: len(entries.keys)])
            ratios = _log_ratios(counts, table)
            np.maximum.at(found[0], entries.leads, ratios)
            np.minimum.at(found[1], entries.leads, ratios)
        return found.T

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        entries = batch.once(_contacts)
        counts = table.get(entries.keys[entries.leads == 0])
        if not len(counts):
            return {}
        strongest = (_log_ratios(counts, table) * np.sign(pushes.get(self.name, 1))).argmax()
        return {self.name: Precedent.of(None, counts[strongest])}
