"""A sheet of rules, one to a row, as teams keep their block lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.files import (
    Cell,
    CellError,
    FileError,
    Row,
    columns,
    dates,
    headers,
    layout,
    values,
    with_option,
)
from classifier.files.body import Body
from classifier.files.conventions import Convention
from classifier.files.header_rows import Naming
from classifier.files.options import IGNORE, Options
from classifier.files.parsers import check_has_a_value
from classifier.files.reading import Problem
from classifier.models.rules import MAX_TEXT_LENGTH

_HEADERS = {
    "action": "action list 动作 操作 名单 处理方式",
    "field": "field kind type 字段 类型 检查项",
    "value": "value 值 取值 内容",
    "reason": "reason why note notes comment 原因 理由 备注 说明",
    "expires_at": "expiresat expires expiry expirydate until 到期 到期时间 到期日 过期时间 有效期至",
    "name": "name rule rulename 名称 规则名称",
}
COLUMNS = tuple(_HEADERS)
_NEEDED = ("action", "field", "value")
_KNOWN = {name: column for column, names in _HEADERS.items() for name in names.split()}
_NO_EXPIRY = ("never", "permanent", "forever", "永久", "长期", "永不", "永久有效", "长期有效")
_BATCH_ROWS = 2000


@dataclass(frozen=True)
class RuleRow:
    number: int
    action: str
    field: str
    value: str
    reason: str = ""
    expires_at: datetime | None = None
    name: str = ""


@dataclass(frozen=True)
class RuleList:
    rows: list[RuleRow]
    problems: list[Problem]
    unused: list[str]  # columns
    left_out: list[int]  # the numbers of title and footer rows


def _naming(options: Options) -> Naming:
    chosen = {headers.simplified(name): to for name, to in options.columns.items() if not name.isdecimal()}
    known = {name: column for name, column in (_KNOWN | chosen).items() if column != IGNORE}
    return lambda text: known.get(headers.simplified(text))


def _places(table: layout.Table, options: Options) -> dict[str, int]:
    chosen: dict[int, str] = {}
    for name, target in options.columns.items():
        if target not in (*COLUMNS, IGNORE):
            message = _("“%(name)s” is not a field. The fields are: %(fields)s.")
            raise FileError(message % {"name": target, "fields": ", ".join((*COLUMNS, IGNORE))})
        chosen |= dict.fromkeys(columns.places_named(name, table.names), target)
    names = table.names if table.header_row else COLUMNS[: len(table.names)]
    guessed = {at: _KNOWN.get(headers.simplified(name)) for at, name in enumerate(names) if at not in chosen}
    # A column that is headed by its public name goes before one that is only likely.
    by_certainty = sorted(guessed, key=lambda at: (names[at].lower() == guessed[at], -at))
    found = {guessed[at]: at for at in by_certainty}
    found.update((target, at) for at, target in chosen.items())
    if missing := [column for column in _NEEDED if column not in found]:
        message = _("A file of rules needs the columns action, field and value. This one lacks: %(names)s.")
        raise FileError(with_option(message % {"names": ", ".join(missing)}, f"--column NAME={missing[0]}"))
    return {column: found[column] for column in COLUMNS if column in found}


def _text(cell: Cell, column: str, is_csv: bool) -> str:
    check_has_a_value(cell)
    text = values.identifier(cell) if column == "value" else values.as_text(cell)
    values.check_text(text, MAX_TEXT_LENGTH)
    return values.unescaped(text) if is_csv else text


def _read(
    rows: list[Row], places: dict[str, int], table: layout.Table, orders: Convention
) -> Iterator[RuleRow | Problem]:
    zone, is_csv = timezone.get_default_timezone(), bool(table.sheet.separator)
    for number, cells in rows:
        if any(map(values.as_text, cells[len(table.names) :])):
            yield Problem(number, "", "", _("This row has more cells than the header."))
            continue
        texts, expiry = {}, None
        try:
            for column, place in places.items():
                cell = cells[place] if place < len(cells) else ""
                if column == "expires_at":
                    check_has_a_value(cell)
                    if values.as_text(cell).lower() not in _NO_EXPIRY:
                        expiry = dates.moment(cell, zone, orders)
                else:
                    texts[column] = _text(cell, column, is_csv)
        except CellError as error:
            yield Problem(number, table.names[place] or column, values.as_text(cell)[:100], str(error))
        else:
            yield RuleRow(number, expires_at=expiry, **texts)


def read(path: Path, options: Options) -> RuleList:
    tables = layout.open_tables(path, options, naming := _naming(options))
    table = layout.only_one([one for one in tables if one.targets(naming) >= set(_NEEDED)] or tables)
    places, body = _places(table, options), Body(table, options.keep_footer)
    rows, orders = (
        [row for batch in body.batches(_BATCH_ROWS) for row in batch],
        Convention(options.date_order),
    )
    found = list(_read(rows, places, table, orders))
    if orders.settle():
        found = list(_read(rows, places, table, orders))
    return RuleList(
        [row for row in found if isinstance(row, RuleRow)],
        [problem for problem in found if isinstance(problem, Problem)],
        [name for at, name in enumerate(table.names) if name and at not in places.values()],
        body.left_out,
    )
