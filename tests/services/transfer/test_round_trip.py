"""Export, edit anything on both sides, and import with Update: no change is lost."""

import csv
import random
import re
import subprocess
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils.escape import unescape

from classifier.evidence.flags import FLAGS
from classifier.learning import learner
from classifier.models import Lead, SiteField
from classifier.models.derivation import GIVEN, stated
from classifier.services.transfer import differences
from tests.conftest import program, run
from tests.services.transfer.imports import as_csv, assert_accounted_for, last_job

LEADS = 120
RESPELT = re.compile(r"0\d+|1\.50|50%")
# As typed into a cell. A lead may start with any; edits choose among the first four.
VALUES = {
    "product": ["pump", "不锈钢管", 'pipe, 6"', "valve", "=2+3", "Total", "007", "NULL"],
    "details": ["", "one\ntwo", "请报价", "urgent", "a\r\nb", "-5", "1.50", "x" * 3000],
    "quantity": ["", "5", "1200", "100 or 200", "0.25", "123456789.123"],
    "phone": [
        "",
        "13800138000",
        "139 0013 9000",
        "13700137000",
        "+8613800138000",
        "138****8000",
        "02012345678",
    ],
    "company": ["", "Example Ltd", "示例公司", "A & B", "@home", "50%"],
    "posted_at": [
        "",
        *(f"2026-0{month}-02 03:04:05+08:00" for month in (1, 2, 3)),
        "2026-04-02 03:04:05.678901+00:00",
    ],
    **{flag: ["yes", "no", "unknown", *[""] * (flag in GIVEN)] for flag in FLAGS},  # blank: derive it
    "label": ["", "real", "fake"],
    "Country": ["", "AE", "中国", "IN", "NA", "01"],
    "Age": ["", "3", "40", "2.5", "-1.125"],
}


def as_columns(name, text):
    if name in FLAGS:
        return stated(name, {"yes": True, "no": False, "": None}.get(text, text))
    if name == "quantity":
        is_number = text and " " not in text
        return {name: float(text) if is_number else None, "quantity_text": "" if is_number else text}
    if name == "posted_at":
        return {name: datetime.fromisoformat(text) if text else None}
    return {name: text or None} if name == "label" else {name: text}


def set_in_app(lead, values, keys):
    for name, text in values.items():
        if name in keys:
            lead.fields = lead.fields | {keys[name]: text}
        else:
            lead.__dict__.update(as_columns(name, text))
    lead.as_loaded = {}  # as if it were new, so that every flag that is not given is derived
    lead.save()


def says(lead, name, text, keys):
    if name in keys:
        return lead.fields[keys[name]] == text
    wanted = as_columns(name, text)
    if wanted.get(GIVEN.get(name)) is False:
        del wanted[name]
    return all(getattr(lead, column) == value for column, value in wanted.items())


def read(path):
    if path.suffix == ".csv":
        return list(csv.DictReader(path.open(encoding="utf-8-sig", newline="")))
    header, *rows = openpyxl.load_workbook(path).active.values
    return [
        {name: unescape(cell) if isinstance(cell, str) else cell or "" for name, cell in zip(header, row)}
        for row in rows
    ]


def save(path, rows):
    if path.suffix == ".csv":
        path.write_bytes(as_csv(rows).encode("utf-8-sig"))
        return
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([list(rows[0]), *(row.values() for row in rows)]):
            sheet.write_row(number, 0, row)


def through_libreoffice(path):
    """The file as LibreOffice saves it after opening it, with commas and UTF-8 if it is CSV."""
    profile, folder = path.parent / "profile", path.parent / "saved"
    formats = ["--convert-to", "xlsx"]
    if path.suffix == ".csv":
        formats = ["--infilter=CSV:44,34,76", "--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76"]
    command = [program("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless", *formats]
    subprocess.run([*command, "--outdir", folder, path], check=True, capture_output=True, timeout=300)
    return folder / path.name


def some_edits(draw, before):
    names = draw.sample(list(VALUES), draw.choice([0, 1, 2, 6]))
    return {name: text for name in names if (text := draw.choice(VALUES[name][:4])) != before[name]}


@pytest.mark.parametrize(
    ("kind", "seed", "in_libreoffice"),
    [(kind, seed, seed == 0) for kind in ("csv", "xlsx") for seed in range(3)],
)
def test_no_change_on_either_side_is_lost(db, tmp_path, kind, seed, in_libreoffice):
    draw, path = random.Random(f"{kind}{seed}"), tmp_path / f"leads.{kind}"
    keys = {
        name: str(SiteField.objects.create(name=name, type=sort).pk)
        for name, sort in (("Country", "category"), ("Age", "number"))
    }
    starts = [{name: draw.choice(texts) for name, texts in VALUES.items()} for _ in range(LEADS)]
    leads = [Lead(external_id=draw.choice([None, f"rfq-{n}", f"00{n + 1}"])) for n in range(LEADS)]
    for lead, start in zip(leads, starts):
        set_in_app(lead, start, keys)
    run("export_leads", path)

    rows, cases = read(path), []
    for lead, start, row in zip(leads, starts, rows):
        here = some_edits(draw, start)
        there = {name: text for name, text in some_edits(draw, start).items() if text != row[name]}
        set_in_app(lead, here, keys)
        row |= there
        if is_deleted := draw.random() < 0.1:
            Lead.objects.filter(pk=lead.pk).delete()
        cases.append((lead, start, here, there, is_deleted, row))
    draw.shuffle(cases)
    blank = dict.fromkeys(rows[0], "")
    save(path, [*(case[-1] for case in cases), blank | {"product": "typed in"}])
    run("import_leads", through_libreoffice(path) if in_libreoffice else path, "--update")

    assert_accounted_for(last_job())
    conflicts = {
        (row.row, change.column)
        for row in differences.of(last_job())
        for change in row.changes
        if change.fate == "conflicts"
    }
    expected, now = set(), Lead.objects.in_bulk()
    for number, (lead, start, here, there, is_deleted, _row) in enumerate(cases, 2):
        if is_deleted:
            assert lead.pk not in now
            expected |= {(number, keys.get(name, name)) for name in there}
            continue
        after = now.pop(lead.pk)
        assert after.external_id == lead.external_id
        for name, text in (start | there | here).items():
            assert says(after, name, text, keys), (number, name)
        expected |= {
            (number, keys.get(name, name)) for name in there if here.get(name, there[name]) != there[name]
        }
    # Where the lead has changed too, a number that LibreOffice respelt cannot be told from an edit.
    respelt = {
        (number, keys.get(name, name))
        for number, (_lead, _start, here, _there, is_deleted, row) in enumerate(cases, 2)
        for name, text in row.items()
        if in_libreoffice and kind == "csv" and (is_deleted or name in here) and RESPELT.fullmatch(text)
    }
    assert expected and expected <= conflicts <= expected | respelt
    assert [lead.product for lead in now.values()] == ["typed in"] and learner.differences() == []
