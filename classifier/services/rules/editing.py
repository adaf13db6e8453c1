"""Checking and storing rules. The form, the desk and `import_rules` all come through here."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.evidence.placeholders import ERASED
from classifier.models import Rule, RuleHit, Settings, sql
from classifier.services import Refusal
from classifier.services.rules.conditions import Criterion, Range, criteria
from classifier.services.rules.matching import Ready, Rulebook, rulebook

ONLY_REVIEW = gettext_lazy(
    "A starter rule only sends leads to review. Make a rule of your own to block them."
)
_KEY_COLUMNS = ("source", "keys", "keyed_for")


def _contradict(one: Criterion, other: Criterion) -> bool:
    """`other` is the negated one, if only one is."""
    if one.negated or one.subject != other.subject:
        return False
    if isinstance(one, Range) and isinstance(other, Range):
        if other.negated:
            return other.low <= one.low and one.high <= other.high
        return max(one.low, other.low) > min(one.high, other.high)
    if other.negated:
        return one.parts.keys() <= other.parts.keys()
    return one.subject.is_single and one.parts.keys().isdisjoint(other.parts)


def _checked(rule: Rule, book: Rulebook) -> Ready:
    if rule.starter and rule.action != Rule.Action.REVIEW:
        raise Refusal(ONLY_REVIEW)
    if rule.is_on and rule.has_expired:
        raise Refusal(_("The expiry is in the past."))
    if any(ERASED in condition.value for condition in rule.conditions):
        raise Refusal(_("A value of this rule was erased. Give another, or delete the condition."))
    ready = Ready(rule, criteria(rule, book.subjects))
    pairs = combinations(sorted(ready.criteria, key=lambda one: one.negated), 2)
    if any(_contradict(*pair) for pair in pairs):
        raise Refusal(_("No lead could meet all of these conditions at once. Make a rule for each."))
    return ready


def _with_keys(ready: Ready, book: Rulebook) -> Rule:
    ready.rule.source, ready.rule.keys = ready.source_and_keys
    ready.rule.keyed_for = book.keyed_for
    return ready.rule


def faults(rules: Sequence[Rule]) -> dict[int, str]:
    """Why some of these rules may not be stored, by their place. The others are given their keys."""
    book, found, readies = rulebook(), dict[int, str](), dict[int, Ready]()
    for place, rule in enumerate(rules):
        try:
            readies[place] = _checked(rule, book)
        except Refusal as refusal:
            found[place] = str(refusal)
    book.ready({rule_id for ready in readies.values() for rule_id in book.rivals(ready)})  # in few queries
    earlier = defaultdict[tuple[str, str], list[Ready]](list)
    for place, ready in readies.items():
        rule = _with_keys(ready, book)
        if not rule.is_on:
            continue
        stored = [old for old in book.ready(book.rivals(ready)) if old.rule.pk != rule.pk]
        if twin := next((old for old in stored if not old.rule.has_expired and old.covers(ready)), None):
            found[place] = _("This is a duplicate of rule %(number)s.") % {"number": twin.rule.pk}
        elif any(old.covers(ready) for old in earlier[rule.source, rule.keys]):
            found[place] = _("This is a duplicate of an earlier row.")
        else:
            earlier[rule.source, rule.keys].append(ready)
    return found


def check(rule: Rule) -> None:
    for fault in faults([rule]).values():
        raise Refusal(fault)


def take_turn() -> None:
    """Until the transaction ends, nobody else can add a duplicate."""
    Settings.objects.select_for_update().get(pk=Settings.load().pk)


@transaction.atomic
def save(rule: Rule) -> None:
    """A rule that now says something else starts a new record of hits."""
    take_turn()
    check(rule)
    before = Rule.objects.filter(pk=rule.pk).first()
    if before and (before.action, before.conditions) != (rule.action, rule.conditions):
        RuleHit.objects.filter(rule=before).delete()
    rule.save()


def renew_keys() -> None:
    """After the phone region, the site's fields or the reading of text has changed."""
    book = rulebook()
    for page in sql.pages(Rule.objects.exclude(keyed_for=book.keyed_for).values_list("pk", flat=True), 500):
        with transaction.atomic():
            rules = Rule.objects.select_for_update().filter(pk__in=page)
            renewed = [_with_keys(Ready.of(rule, book.subjects), book) for rule in rules]
            Rule.objects.bulk_update(renewed, _KEY_COLUMNS)


@transaction.atomic
def switch_on(rules: Sequence[Rule]) -> tuple[int, list[str]]:
    """How many were, and why each of the others was not."""
    take_turn()
    for rule in rules:
        rule.is_on = True
    refused = faults(rules)
    fit = [rule for place, rule in enumerate(rules) if place not in refused]
    Rule.objects.bulk_update(fit, ("is_on", *_KEY_COLUMNS), batch_size=500)
    return len(fit), [f"{rules[place]}: {fault}" for place, fault in refused.items()]
