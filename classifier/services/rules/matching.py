"""Holding all the rules against a batch of leads.

A rule with a phrase, a contact or a field's value among its conditions is looked up by that key, and read
only once a lead has the key, so the number of such rules costs nothing. The others are tried on each batch.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ahocorasick_rs import AhoCorasick, Implementation
from xxhash import xxh3_64_hexdigest

from classifier.evidence.folding import bare, fold
from classifier.evidence.kinds import Kinds
from classifier.learning import store
from classifier.models import Rule, sql
from classifier.services import Refusal
from classifier.services.rules.conditions import Criterion, criteria
from classifier.services.rules.hits import Hit
from classifier.services.rules.keys import of_contacts
from classifier.services.rules.readings import PHRASES, VERIFIED_PHONES, Readings
from classifier.services.rules.subjects import Subject, subjects


@dataclass(frozen=True)
class Ready:
    rule: Rule
    criteria: Sequence[Criterion]  # none, if no lead could meet them

    @classmethod
    def of(cls, rule: Rule, subjects: Mapping[str, Subject]) -> "Ready":
        """A stored rule that has stopped making sense, as when its field is deleted, hits nothing."""
        try:
            return cls(rule, criteria(rule, subjects))
        except Refusal:
            return cls(rule, ())

    @property
    def source_and_keys(self) -> tuple[str, str]:
        """As a rule stores them; empty if it cannot be looked up."""
        for first in self.criteria[:1]:
            if first.parts and not first.negated:
                return first.source, "\n".join(first.parts)
        return "", ""

    def hits(self, leads: Readings, chosen: Sequence[int]) -> Iterator[tuple[int, Hit]]:
        rule = self.rule
        for one in self.criteria:
            chosen = one.among(leads, chosen)
        for lead in chosen if self.criteria else ():
            first, code = self.criteria[0], rule.starter or f"{rule.action}_rule"
            for value in dict.fromkeys([""] if first.negated else first.found(leads, lead)):
                yield (
                    lead,
                    Hit(rule.action, first.subject.field, value, rule.reason, rule.pk, rule.name, code),
                )

    def covers(self, other: "Ready") -> bool:
        """Whether the other rule only says again what this one does."""
        return (
            self.rule.action == other.rule.action
            and all(any(new.meaning <= old.meaning for old in self.criteria) for new in other.criteria)
            and all(any(new.meaning <= old.meaning for new in other.criteria) for old in self.criteria)
        )


def keyed_for(kinds: Kinds) -> str:
    """Changes with whatever a rule's keys depend on."""
    return xxh3_64_hexdigest(repr([kinds.fingerprint, [(f.key, f.type) for f in kinds.site_fields]]).encode())


class Rulebook:
    """The rules that are switched on."""

    def __init__(self, kinds: Kinds) -> None:
        self.subjects, self.keyed_for = subjects(kinds.region, tuple(kinds.site_fields)), keyed_for(kinds)
        self._ready: dict[int, Ready] = {}
        self._ids: dict[str, dict[str, list[int]]] = defaultdict(dict)  # by source and key
        rules = Rule.objects.filter(is_on=True)
        current = "SELECT id, source, keys FROM classifier_rule WHERE is_on AND keyed_for = %s"
        rows = sql.rows(current, self.keyed_for)
        rows += [(r.rule.pk, *r.source_and_keys) for r in self._read(rules.exclude(keyed_for=self.keyed_for))]
        for rule_id, source, keys in rows:
            known = self._ids[source]
            for key in keys.split("\n"):
                known.setdefault(key, []).append(rule_id)
        self._unkeyed = self.ready(self._ids.pop("", {}).get("", ()))

    def _read(self, rules: Iterable[Rule]) -> list[Ready]:
        found = [Ready.of(rule, self.subjects) for rule in rules]
        self._ready.update((ready.rule.pk, ready) for ready in found)
        return found

    def ready(self, ids: Iterable[int]) -> list[Ready]:
        """Oldest first, without any that have been deleted meanwhile."""
        ids = sorted(ids)
        for chunk in sql.chunks(key for key in ids if key not in self._ready):
            self._read(Rule.objects.filter(pk__in=chunk))
        return [self._ready[key] for key in ids if key in self._ready]

    def ids_under(self, source: str, keys: Iterable[str]) -> list[int]:
        known = self._ids.get(source, {})
        return [rule_id for key in keys for rule_id in known.get(key, ())]

    def rivals(self, ready: Ready) -> list[int]:
        """The ids of the rules that might cover this one."""
        source, keys = ready.source_and_keys
        return self.ids_under(source, keys.split("\n")) if source else [one.rule.pk for one in self._unkeyed]

    @cached_property
    def _phrases(self) -> AhoCorasick:
        return AhoCorasick(
            self._ids[PHRASES], store_patterns=False, implementation=Implementation.ContiguousNFA
        )

    @cached_property
    def _has_symbols(self) -> bool:
        """Whether some phrase has no letters to be found by."""
        return not all(key.isalnum() for key in self._ids[PHRASES])

    def _keys(self, leads: Readings, source: str) -> Sequence[Iterable[str]]:
        if source != PHRASES:
            return leads.keys(source)
        find = self._phrases.find_matches_as_strings
        texts = map(leads.spellings, range(leads.batch.size))
        spelled = (f"{bare(text)} {fold(text)}" if self._has_symbols else bare(text) for text in texts)
        return [find(text, overlapping=True) for text in spelled]

    def hits(self, leads: Readings) -> dict[int, list[Hit]]:
        """By the lead's place in the batch, for those that have any."""
        candidates = defaultdict[int, set[int]](set)
        for source, known in self._ids.items():
            for lead, keys in enumerate(self._keys(leads, source)):
                for key in known.keys() & keys:
                    for rule_id in known[key]:
                        candidates[rule_id].add(lead)
        tried: list[tuple[Ready, Sequence[int]]]
        tried = [(ready, sorted(candidates[ready.rule.pk])) for ready in self.ready(candidates)]
        tried += [(ready, range(leads.batch.size)) for ready in self._unkeyed]
        found = defaultdict[int, list[Hit]](list)
        for ready, chosen in tried:
            if not ready.rule.has_expired:
                for lead, hit in ready.hits(leads, chosen):
                    found[lead].append(hit)
        return {lead: kept for lead, hits in found.items() if (kept := _vouched(leads, lead, hits))}


def _vouched(leads: Readings, lead: int, hits: list[Hit]) -> list[Hit]:
    """Of two numbers in a phone field, only one need have been verified, so both must be allowed."""
    allowed = [hit for hit in hits if (hit.list, hit.kind) == (Rule.Action.ALLOW, "phone")]
    if not allowed:
        return hits
    region = leads.batch.region
    numbers = {key for hit in allowed for key in of_contacts("phone", hit.value, region)}
    return hits if leads.keys(VERIFIED_PHONES)[lead] <= numbers else [h for h in hits if h not in allowed]


@lru_cache(maxsize=1)
def _rulebook(stamp: int, kinds: Kinds) -> Rulebook:
    return Rulebook(kinds)


def rulebook(state: store.State | None = None) -> Rulebook:
    """As of that state, or of now."""
    state = state or store.poll()
    return _rulebook(state.rules_stamp, state.kinds)
