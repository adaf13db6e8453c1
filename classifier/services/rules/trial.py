"""What a rule would have done to the leads that a site already has."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from classifier.evidence.batch import Facts, batches
from classifier.learning import live
from classifier.models import Label, Lead, Rule
from classifier.services.rules.hits import overruling_label
from classifier.services.rules.matching import Ready, rulebook
from classifier.services.rules.readings import Readings

LOOKED_AT = 2000  # of the newest leads, of the newest real ones and of the newest fakes
_SHOWN = 20


@dataclass(frozen=True)
class Share:
    hit: int
    of: int


@dataclass(frozen=True)
class Trial:
    recent: Share
    real: Share
    fake: Share
    examples: list[Lead]  # real buyers first; for an allow rule, fakes first


def _hit(rule: Rule, rows: list[Any]) -> set[int]:
    ready, found, done = Ready.of(rule, rulebook().subjects), set[int](), 0
    facts = list(map(attrgetter(*Facts._fields), rows))
    asks_the_model = any(condition.field == "p_fake" for condition in rule.conditions)
    for batch in batches(facts, live.status().state.region):
        part, done = rows[done : done + batch.size], done + batch.size
        with live.current() as now:
            chances = [row.p_fake for row in part]
            if asks_the_model and now.model.can_score:
                # A labelled lead's own score, from before the model knew its label, is the fairer one.
                scores = now.model.scores_of(batch).p_fake.tolist()
                chances = [score if kept is None else kept for kept, score in zip(chances, scores)]
        leads = Readings(batch, now.state.kinds.site_fields, chances, [row.external_id for row in part])
        found.update(part[lead].id for lead, _hit in ready.hits(leads, range(batch.size)))
    return found


def try_out(rule: Rule) -> Trial:
    """Nothing is stored."""
    names = ("id", "label", "external_id", "p_fake", *Facts._fields)
    newest = Lead.objects.order_by("-id").values_list(*names, named=True)
    samples = [list(leads[:LOOKED_AT]) for leads in (newest, *(newest.filter(label=one) for one in Label))]
    rows: dict[int, Any] = {row.id: row for sample in samples for row in sample}
    hit, wronged = _hit(rule, list(rows.values())), overruling_label(rule.action)
    shown = sorted(hit, key=lambda key: (rows[key].label != wronged, bool(rows[key].label), -key))[:_SHOWN]
    leads = Lead.objects.in_bulk(shown)
    recent, real, fake = (Share(sum(row.id in hit for row in sample), len(sample)) for sample in samples)
    return Trial(recent, real, fake, [leads[key] for key in shown if key in leads])
