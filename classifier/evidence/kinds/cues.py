"""Things a lead has or lacks, such as a messenger id: Bernoulli. Their direction is learned."""

from collections.abc import Mapping

import numpy as np

from classifier.bayes import Array, bernoulli
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch
from classifier.evidence.kinds.base import Precedent, SummedKind
from classifier.evidence.tables import Table
from classifier.evidence.text_contacts import text_contacts

_BY_CONTACT = {"domain": "link", "email": "email", "messenger": "messenger", "phone": "phone_in_text"}
_ALPHA = 1.0
# In log-odds, for a text that is disguised in so many places or more.
_FULL_PUSH, _FULL_DISGUISE = 2.0, 24


def _disguise(batch: Batch) -> Array:
    signs = np.zeros(batch.size)
    for field, count in batch.text.undone.items():
        signs[field // 2] += count
    return _FULL_PUSH * np.minimum(signs / _FULL_DISGUISE, 1)


class Cues(SummedKind):
    name = "cues"
    titles = {
        "link": gettext_noop("Link in the text"),
        "email": gettext_noop("E-mail address in the text"),
        "messenger": gettext_noop("Messenger id in the text"),
        "phone_in_text": gettext_noop("Phone number in the text"),
        "disguised": gettext_noop("Disguised text"),
        "phone_missing": gettext_noop("Phone missing"),
        "phone_invalid": gettext_noop("Phone number invalid"),
        "quantity_missing": gettext_noop("Quantity missing"),
        "quantity_round": gettext_noop("Round quantity"),
    }
    # A disguise has a second column, for its extent. A site may not have labelled one yet, and what it hides
    # cannot always be restored, so that column counts from the start.
    columns = (*titles, "disguised")
    trusted = (len(titles),)
    shape = (len(titles) + 1,)  # the last counts the leads

    def statistics(self, batch: Batch) -> Array:
        return batch.once(self._present)

    def _present(self, batch: Batch) -> Array:
        present = np.zeros((*self.shape, batch.size), bool)
        cues, contacts = dict(zip(self.titles, present)), batch.once(text_contacts)
        for lead, found in contacts.by_lead.items():
            for contact in found:
                cues[_BY_CONTACT[contact.kind]][lead] = True
        cues["messenger"][contacts.naming_a_messenger] = True
        cues["disguised"][:] = batch.once(_disguise) > 0
        cues["phone_missing"][:] = [not field for field in batch.phone_fields]
        cues["phone_invalid"][:] = [not is_valid for _number, is_valid in batch.phones]
        cues["phone_invalid"] &= ~cues["phone_missing"]
        cues["quantity_missing"][:] = np.isnan(batch.quantities)
        cues["quantity_round"][:] = batch.quantities % 100 == 0
        present[-1] = True
        return present.T

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        sums = self.sums(batch, table, own)
        leads = sums[..., -1:, :]
        counts = np.minimum(sums[..., :-1, :], leads)
        # A cue that every labelled lead has, or none, would only echo the sizes of the classes.
        varies = counts.sum(axis=-1) % np.maximum(leads.sum(axis=-1), 1) > 0
        ratios = bernoulli.log_ratios(self.answers(batch), counts, leads, _ALPHA) * varies
        return np.column_stack([ratios, batch.once(_disguise)])

    def answers(self, batch: Batch) -> Array:
        return self.statistics(batch)[:, :-1]

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        *counts, leads = table.cells
        return {
            cue: Precedent.of(bool(present), having if present else leads - having)
            for cue, present, having in zip(self.titles, self.statistics(batch)[0], counts)
            if having.any() or not present
        }
