"""Made-up files, and reading them."""

import csv
import io
import subprocess

import openpyxl
import xlwt

from classifier.fields import PUBLIC_FIELDS
from classifier.files import layout
from classifier.files.options import Options
from classifier.files.reading import Reader
from classifier.files.validation import Validated
from tests.conftest import program


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def saved(workbook):
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def as_xlsx(merged=(), **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    return saved(workbook)


def as_xls(rows):
    sheet = (workbook := xlwt.Workbook()).add_sheet("leads")
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            sheet.write(number, place, cell)
    return saved(workbook)


def saved_by_libreoffice(path, kind):
    folder = path.parent / "libreoffice"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", kind, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return (folder / f"{path.stem}.{kind}").read_bytes()


class Read:
    """A file's good rows as dicts, its problems, and the rows that were left out."""

    def __init__(self, path, site_fields=(), **answers):
        options = Options(**answers)
        self.reader = Reader(layout.find_table(path, options), options, site_fields)
        names = (*PUBLIC_FIELDS, "quantity_text", "fields", *["reason"] * self.reader.labels_only)
        with Validated(self.reader, int, False, True) as validated:
            self.leads = [
                dict(zip(names, row))
                for chunk in validated.good_chunks()
                for row in zip(*map(chunk.columns.get, names))
            ]
            self.problems, self.left_out = list(validated.problems()), self.reader.body.left_out

    def values(self, *names):
        return [tuple(lead[name] for name in names) if names[1:] else lead[names[0]] for lead in self.leads]
