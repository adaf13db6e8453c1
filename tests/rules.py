"""Making rules in tests."""

from classifier.models import Rule
from classifier.models.rules import Condition
from classifier.services.rules import editing


def rule(*conditions, **fields):
    """Unsaved. A condition is a field and a value, and True after them if it is negated."""
    return Rule(conditions=[Condition(*condition) for condition in conditions], **fields)


def add_rule(*conditions, **fields):
    editing.save(made := rule(*conditions, **fields))
    return made


def own_rules():
    return Rule.objects.filter(starter="").order_by("id")
