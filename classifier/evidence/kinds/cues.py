"""Things a lead has or lacks, such as a messenger id: Bernoulli. Their direction is learned."""

import re

import numpy as np
from ahocorasick_rs import BytesAhoCorasick

from classifier.bayes import Array, bernoulli
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch
from classifier.evidence.kinds.base import SummedKind
from classifier.evidence.tables import Table

_ALONE = r"(?<![a-z]){}(?![a-z])"
_ENDINGS = (".com", ".net", ".org", ".cn", ".top", ".xyz", ".vip", ".io", ".ly", ".co.", ".info", ".biz")
_APPS = ("qq", "vx", "wx", "wechat", "weixin", "whatsapp", "whats app", "telegram", "skype", "viber")
_CHINESE_APPS = ("微信", "薇信", "威信", "v信", "加微", "扣扣", "企鹅号", "旺旺", "钉钉")
# (cue, anchor, what must match where the anchor starts), on folded text with every digit as 0.
_IN_TEXT = [
    ("link", "http", r"https?://"),
    ("link", "www.", r"www\.\w"),
    *[("link", end, rf"(?<=[a-z0]){re.escape(end)}" + "(?![a-z])" * (end[-1] != ".")) for end in _ENDINGS],
    ("email", "@", r"(?<=[a-z0_.])@[a-z0][a-z0.-]{0,60}\.[a-z]{2}"),
    *[("messenger", app, _ALONE.format(app) + r"(?!\.com)") for app in _APPS],
    *[("messenger", app, app) for app in _CHINESE_APPS],
    *[("messenger", start, re.escape(start) + "(?![a-z])") for start in ("加v", "加 v", "+v", "加q")],
    ("phone_in_text", "0000000", r"0{7}"),
    ("phone_in_text", "000-000", r"0{3}-0{3,4}-0{4}"),
    ("phone_in_text", "000 000", r"0{3} 0{3,4} 0{4}"),
]
# The search runs on each character's low byte, which keeps positions; the patterns weed out its false hits.
_ANCHORS = BytesAhoCorasick([bytes(ord(c) & 0xFF for c in anchor) for _, anchor, _ in _IN_TEXT])
_ADDRESS_BEFORE = re.compile(r"@[a-z0.-]*$")
_ALPHA = 1.0


class Cues(SummedKind):
    name = "cues"
    titles = {
        "link": gettext_noop("Link in the text"),
        "email": gettext_noop("E-mail address in the text"),
        "messenger": gettext_noop("Messenger id in the text"),
        "phone_in_text": gettext_noop("Phone number in the text"),
        "phone_missing": gettext_noop("Phone missing"),
        "phone_invalid": gettext_noop("Phone number invalid"),
        "quantity_missing": gettext_noop("Quantity missing"),
        "quantity_round": gettext_noop("Round quantity"),
    }
    columns = tuple(titles)
    shape = (len(columns) + 1,)  # the last counts the leads

    def __init__(self) -> None:
        self._checks = [(self.columns.index(cue), re.compile(pattern).match) for cue, _, pattern in _IN_TEXT]

    def statistics(self, batch: Batch) -> Array:
        return batch.once(self._present)

    def _present(self, batch: Batch) -> Array:
        present = np.zeros((batch.size, *self.shape), bool)
        text = batch.text
        places, cues = [], []
        for anchor, at, _ in _ANCHORS.find_matches_as_indexes(text.codes.astype(np.uint8).tobytes(), True):
            cue, matches = self._checks[anchor]
            # The domain of an e-mail address is not a link.
            if matches(text.string, at) and (cue or not _ADDRESS_BEFORE.search(text.string, at - 60, at)):
                places.append(at)
                cues.append(cue)
        if places:
            present[(text.breaks.searchsorted(places) - 1) // 2, cues] = True
        present[:, 4] = [not field for field in batch.phone_fields]
        present[:, 5] = [not is_valid for _number, is_valid in batch.phones]
        present[:, 5] &= ~present[:, 4]
        present[:, 6] = np.isnan(batch.quantities)
        present[:, 7] = batch.quantities % 100 == 0
        present[:, -1] = True
        return present

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        sums = self.sums(batch, table, own)
        leads = sums[..., -1:, :]
        counts = np.minimum(sums[..., :-1, :], leads)
        # A cue that every labelled lead has, or none, would only echo the sizes of the classes.
        varies = counts.sum(axis=-1) % np.maximum(leads.sum(axis=-1), 1) > 0
        return bernoulli.log_ratios(self.answers(batch), counts, leads, _ALPHA) * varies

    def answers(self, batch: Batch) -> Array:
        return self.statistics(batch)[:, :-1]

    def precedents(self, batch: Batch, table: Table) -> dict[str, tuple[bool | None, Array]]:
        *counts, leads = table.cells
        return {
            cue: (bool(present), having if present else leads - having)
            for cue, present, having in zip(self.columns, self.statistics(batch)[0], counts)
        }
