"""Importing and exporting the rules that have one condition."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.files import CellError, headers, rule_lists, values
from classifier.files.options import Options
from classifier.files.reading import Problem
from classifier.files.rule_lists import RuleRow
from classifier.models import Rule, sql
from classifier.models.rules import Condition
from classifier.services import Refusal
from classifier.services.rules import editing
from classifier.services.rules.matching import rulebook
from classifier.services.rules.readings import SITE_FIELD

_ACTIONS = {
    "block": "block blocked blocklist blacklist deny 拦截 屏蔽 拉黑 黑名单",
    "review": "review reviewlist hold 送审 审核 待审 复核",
    "allow": "allow allowed allowlist whitelist 放行 允许 白名单",
}
_ACTION_NAMES = {name: action for action, names in _ACTIONS.items() for name in names.split()}
_ANYWHERE = "any "  # marks a built-in field whose name a site's field has taken
_FIELDS = {
    "phone": "mobile phonenumber 电话 手机 手机号",
    "company": "companyname 公司 公司名称",
    "phrase": "keyword word 短语 词语 关键词",
    "domain": "域名",
    "email": "emailaddress 邮箱",
    "messenger": "messengerid wechat qq 微信 聊天账号",
}


def _written_fields() -> dict[str, str]:
    """What a file calls each field. A site's own goes by its name, even if that is "Email" or "Domain"."""
    subjects = rulebook().subjects
    own = {field: str(subject.title) for field, subject in subjects.items() if field.startswith(SITE_FIELD)}
    taken = set(map(headers.spelling, own.values()))
    return {field: _ANYWHERE * (headers.spelling(field) in taken) + field for field in subjects} | own


def _field_names() -> dict[str, str]:
    """By their spelling."""
    names = {
        name: field for field, others in _FIELDS.items() for name in (_ANYWHERE + field, *others.split())
    }
    names |= {name: field for field, name in _written_fields().items()}
    return {headers.spelling(name): field for name, field in names.items()}


def _rule(row: RuleRow, fields: dict[str, str]) -> Rule:
    if (action := _ACTION_NAMES.get(headers.spelling(row.action))) is None:
        raise Refusal(
            _("“%(action)s” is not an action. Write block, review or allow.") % {"action": row.action}
        )
    if (field := fields.get(headers.spelling(row.field))) is None:
        message = _("“%(field)s” is not a field. Write phone, company, phrase or the name of a site field.")
        raise Refusal(message % {"field": row.field})
    if field == "phone":
        values.phone(row.value)  # refuses a number that another system has masked
    rule = Rule(action=action, name=row.name, reason=row.reason, expires_at=row.expires_at)
    rule.conditions = [Condition(field, row.value)]
    return rule


@dataclass(frozen=True)
class Imported:
    added: int
    problems: list[Problem]
    unused: list[str]
    left_out: list[int]


def import_rules(path: Path, options: Options, skip_invalid: bool) -> Imported:
    """One bad row stores nothing, unless `skip_invalid`."""
    read, fields = rule_lists.read(path, options), _field_names()
    problems, rows, rules = list(read.problems), [], []
    for row in read.rows:
        try:
            rules.append(_rule(row, fields))
            rows.append(row)
        except (Refusal, CellError) as error:
            problems.append(Problem(row.number, "", row.value, str(error)))
    # Checking takes long, so other writers wait for it only if the rules have changed meanwhile.
    checked_against, faults = rulebook(), editing.faults(rules)
    with transaction.atomic():
        editing.take_turn()
        if rulebook() is not checked_against:
            faults = editing.faults(rules)
        problems += [Problem(rows[at].number, "", rows[at].value, fault) for at, fault in faults.items()]
        fit = [rule for at, rule in enumerate(rules) if at not in faults and (skip_invalid or not problems)]
        Rule.objects.bulk_create(fit, batch_size=2000)
    return Imported(len(fit), sorted(problems), read.unused, read.left_out)


class Export:
    """The site's own rules that are in force and fit a row, so that another site can import them all."""

    header = rule_lists.COLUMNS

    def __init__(self) -> None:
        self.written = self.left_out = 0

    def rows(self) -> Iterator[tuple[str, ...]]:
        fields = _written_fields()
        for page in sql.pages(Rule.objects.filter(starter="")):
            for rule in page:
                fitting = [one for one in rule.conditions if one.field in fields and not one.negated]
                if len(fitting) == len(rule.conditions) == 1 and rule.is_on and not rule.has_expired:
                    [condition] = fitting
                    expiry = timezone.localtime(rule.expires_at).isoformat(" ") if rule.expires_at else ""
                    self.written += 1
                    yield (
                        rule.action,
                        fields[condition.field],
                        condition.value,
                        rule.reason,
                        expiry,
                        rule.name,
                    )
                else:
                    self.left_out += 1
