"""The worker's watch over recent arrivals: it opens campaigns, adds to them, and ends them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from classifier.models import Campaign, Check, Chore, Lead, Member, Signature, sql
from classifier.services.campaigns import bursts, membership, reading
from classifier.services.campaigns.matching import Pattern, Patterns, stored_patterns
from classifier.services.campaigns.reading import Arrival
from classifier.services.checking import rescoring
from classifier.services.jobs import chores

_CHORE = "campaigns"
# Windows overlap, so that a burst is seen whole, and so is a check that was committed late.
_STEP = reading.WINDOW // 2
_MOST_STEPS = 10
_FEWEST_IN_A_FLOOD = 3
_MOST_KEYS = 20_000
_ENDS_AFTER, _FINE_ENDS_AFTER = timedelta(days=7), timedelta(days=90)
_FLOODS = {"flood": Campaign.Kind.CONTACT, "copied_text": Campaign.Kind.COPIES}


class _Watch:
    """One look at one window. It reads first, and `save` then writes what it found."""

    def __init__(self, last_check: int) -> None:
        self.arrivals = reading.window(last_check)
        self.campaign_of = {one.lead_id: one.campaign_id for one in self.arrivals if one.campaign_id}
        self.patterns = {pattern.campaign_id: pattern for pattern in stored_patterns()}
        self.bursts = self._find_bursts()

    def _find_bursts(self) -> list[bursts.Burst]:
        known = [one for one in self.patterns.values() if one.kind == Campaign.Kind.WORDING]
        fine = Patterns(pattern for pattern in self.patterns.values() if pattern.is_fine)
        posts = [arrival.post for arrival in self.arrivals if not fine.fitting(arrival.traits)]
        if len(posts) < bursts.CONTACTS:
            return []
        runs = {run for pattern in known if not pattern.is_fine for run in pattern.keys}
        return bursts.find(posts, reading.past(self.arrivals), runs)

    def _is_free(self, lead_id: int, kind: str) -> bool:
        """A campaign takes in the floods that are part of it."""
        if lead_id not in self.campaign_of:
            return True
        own = self.patterns.get(self.campaign_of[lead_id])
        return kind == Campaign.Kind.WORDING and own is not None and own.kind != kind and not own.is_fine

    def _add(self, pattern: Pattern, lead_ids: Iterable[int]) -> None:
        free = {lead_id for lead_id in lead_ids if self._is_free(lead_id, pattern.kind)}
        if joining := free - membership.allowed(free):
            membership.add(pattern.campaign_id, joining)
            self.campaign_of.update(dict.fromkeys(joining, pattern.campaign_id))

    def _open(self, kind: str, keys: frozenset[int]) -> Pattern:
        campaign = Campaign.objects.create(kind=kind)
        Signature.objects.create(campaign=campaign, keys=sorted(keys)[:_MOST_KEYS])
        self.patterns[campaign.pk] = Pattern(campaign.pk, kind, keys)
        return self.patterns[campaign.pk]

    def _save_burst(self, burst: bursts.Burst) -> None:
        overlaps = {
            pattern: len(pattern.keys & burst.shared)
            for pattern in self.patterns.values()
            if pattern.kind == Campaign.Kind.WORDING and not pattern.is_fine
        }
        pattern = max(overlaps, key=overlaps.__getitem__, default=None)
        if pattern is None or 4 * overlaps[pattern] < min(len(pattern.keys), len(burst.shared)):
            # The first few posts show most of their sentences only once.
            pattern = self._open(Campaign.Kind.WORDING, burst.shared | burst.unshared)
        elif len(pattern.keys) < len(keys := pattern.keys | burst.shared) <= _MOST_KEYS:
            Signature.objects.filter(campaign=pattern.campaign_id).update(keys=sorted(keys))
            self.patterns[pattern.campaign_id] = Pattern(pattern.campaign_id, pattern.kind, keys)
        self._add(pattern, burst.lead_ids)

    def _add_what_fits(self) -> None:
        patterns, joining = Patterns(self.patterns.values()), defaultdict(list)
        for arrival in self.arrivals:
            for pattern in patterns.fitting(arrival.traits)[:1]:
                joining[pattern].append(arrival.lead_id)
        for pattern, lead_ids in joining.items():
            self._add(pattern, lead_ids)

    def _open_flood(self, held: Arrival, kind: str) -> None:
        free = [arrival for arrival in self.arrivals if arrival.lead_id not in self.campaign_of]
        keys = held.traits.keys_for(kind)
        if kind == Campaign.Kind.CONTACT:
            uses = Counter(key for arrival in free for key in arrival.traits.contacts & keys)
            keys = frozenset(key for key, _count in uses.most_common(1))
        trial = Pattern(0, kind, keys)
        lead_ids = [arrival.lead_id for arrival in free if trial.fits(arrival.traits)]
        if len(lead_ids) >= _FEWEST_IN_A_FLOOD:
            self._add(self._open(kind, keys), lead_ids)

    def save(self, floods: Sequence[tuple[int, str]]) -> None:
        for burst in self.bursts:
            self._save_burst(burst)
        self._add_what_fits()
        by_id = {arrival.lead_id: arrival for arrival in self.arrivals}
        for lead_id, kind in floods:
            if lead_id in by_id and lead_id not in self.campaign_of:
                self._open_flood(by_id[lead_id], kind)


def _held_as_floods(after: int, last: int) -> list[tuple[int, str]]:
    """The rules say what a flood is, so that a site's changes to them hold here too."""
    checks = Check.objects.filter(pk__gt=after, pk__lte=last).order_by("id")
    return [
        (lead_id, kind)
        for lead_id, hits in checks.values_list("lead_id", "result__hits")
        for code, kind in _FLOODS.items()
        if any(hit.get("code") == code for hit in hits)
    ]


def _progress() -> tuple[int, int]:
    return tuple(model.objects.aggregate(id=Max("id", default=0))["id"] for model in (Campaign, Member))


def _look(after: int, last: int) -> None:
    before = _progress()
    watch, floods = _Watch(last), _held_as_floods(after, last)
    with transaction.atomic():
        # Of two workers that looked at once, the second must not open the same campaigns.
        list(Chore.objects.filter(name=_CHORE).select_for_update().values_list("pk"))
        if _progress() != before:
            return
        watch.save(floods)
    rescoring.rescore(Lead.objects.filter(membership__id__gt=before[1]))


def _catch_up(newest: int) -> int:
    """Returns the last check looked at, which the chore keeps."""
    done = int(chore.result or 0) if (chore := chores.last(_CHORE)) else 0
    for after in range(max(min(done, newest), newest - _MOST_STEPS * _STEP), newest, _STEP):
        _look(after, min(after + _STEP, newest))
    return newest


def _end_quiet_ones() -> None:
    """A campaign with a lead still to be reviewed does not end, since that would release the lead."""
    now = timezone.now()
    membership.settle(list(Signature.objects.values_list("campaign_id", flat=True)))
    quiet = Signature.objects.filter(
        Q(is_fine=False, campaign__grown_at__lt=now - _ENDS_AFTER)
        | Q(campaign__grown_at__lt=now - _FINE_ENDS_AFTER)
    )
    for signature in quiet.defer("keys"):
        if signature.is_fine or not signature.campaign.members.filter(lead__label=None).exists():
            signature.delete()


def keep_watch() -> bool:
    """The worker's duty."""
    newest = Check.objects.aggregate(id=Max("id", default=0))["id"]
    chores.do_if_due(_CHORE, newest, lambda: _catch_up(newest))
    # Members may have been labelled or deleted anywhere.
    membership.settle(list(Campaign.objects.filter(is_open=True).values_list("id", flat=True)))
    chores.do_if_due("end campaigns", timezone.now().strftime("%F %H"), _end_quiet_ones)
    return False


def forget_what_no_member_has() -> None:
    """After an erasure: a signature keeps only the keys that its members still give."""
    for signature in Signature.objects.select_related("campaign"):
        campaign, given = signature.campaign, set[int]()
        for ids in sql.chunks(campaign.members.values_list("lead_id", flat=True), reading.WINDOW):
            found = reading.arrivals(Lead.objects.filter(pk__in=ids))
            given.update(*(arrival.traits.keys_for(campaign.kind) for arrival in found))
        Signature.objects.filter(pk=signature.pk).update(keys=sorted(given.intersection(signature.keys)))
