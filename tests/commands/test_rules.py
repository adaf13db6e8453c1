import pytest
from django.core.management.base import CommandError

from classifier.models import Lead, SiteField
from classifier.services.checking import checks
from tests.conftest import run
from tests.rules import add_rule, own_rules

pytestmark = pytest.mark.django_db
HEADER = "action,field,value,reason,expires_at\n"


@pytest.fixture
def sheet(tmp_path):
    def written(text, encoding="utf-8"):
        (path := tmp_path / "rules.csv").write_text(text, encoding)
        return path

    return written


def stored():
    return [(one.action, one.conditions, one.reason, one.expires_at, one.name) for one in own_rules()]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_export_imports_as_the_same_rules(sheet, tmp_path, ending):
    SiteField.objects.create(name="Email", type="email")
    rows = (
        "block,phone,+86 139 1234 5678,=fraud,2099-01-31 14:30\nallow,phone,010-62345678,,\n"
        "review,EMAIL,bad.com,throwaway,\nblock,any email,li@bad.org,,\nreview,quantity,-1..0,,\n"
    )
    assert "Rules added: 5." in run("import_rules", sheet(HEADER + rows))[0]
    before = stored()
    add_rule(("phrase", "pump"), ("is_member", "no"))
    said, notices = run("export_rules", path := tmp_path / f"out.{ending}")
    assert "Rules: 5." in said and "not fitting a row: 1" in notices
    own_rules().delete()
    run("import_rules", path)
    assert stored() == before
    assert checks.score([Lead(product="pump", phone="13912345678")])[0].verdict == "fake"


def test_an_expiry_may_say_that_there_is_none(sheet):
    run("import_rules", sheet(HEADER + "block,phrase,casino,,Never\nblock,phrase,博彩,,永久\n"))
    assert [one.expires_at for one in own_rules()] == [None, None]


def test_a_teams_own_sheet_is_read(sheet):
    text = "黑名单汇总\n\n类型;内容;处理方式;备注;到期日\n"
    text += "关键词;代开发票;拦截;广告;13/02/2099\n公司;宏达;送审;;01/02/2099\n"
    run("import_rules", sheet(text, "gbk"), "--encoding", "gbk")
    assert [(one.action, one.conditions[0].field, one.expires_at.year) for one in own_rules()] == [
        ("block", "phrase", 2099),
        ("review", "company", 2099),
    ]


def test_columns_can_be_named_or_unheaded(sheet):
    with pytest.raises(CommandError, match="lacks: value"):
        run("import_rules", path := sheet("action,field,entry\nblock,phrase,pump\n"))
    run("import_rules", path, "--column", "entry=value")
    run("import_rules", sheet("block,phrase,pipe,spam\n"), "--header-row", "0")
    assert [one.conditions[0].value for one in own_rules()] == ["pump", "pipe"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("block,phone,139 1234 5678,,", "duplicate of an earlier row"),
        ("block,phrase,PUMP,,", "duplicate of rule"),
        ("block,phone,unknown,,", "Nothing could ever match"),
        ("block,phone,1.39E+10,,", "digits are lost"),
        ("block,phone,139****5678,,", "masked"),
        ("block,phrase,pipe,,2020-01-01", "in the past"),
        ("block,phrase,pipe,,soon", "Write a date"),
        ("allow,company,Acme,,", "cannot simply type"),
        ("ban it,phrase,pipe,,", "not an action"),
        ("block,colour,red,,", "not a field"),
        ("block,company,Acme,Ltd,spam,2099-01-01", "more cells"),
    ],
)
def test_a_bad_row_is_named_and_stores_nothing_unless_skipped(sheet, row, cause):
    add_rule(("phrase", "pump"))
    path = sheet(f"{HEADER}block,phone,13912345678,,\n{row}\n")
    with pytest.raises(CommandError, match="Nothing was stored"):
        run("import_rules", path)
    assert own_rules().count() == 1
    _said, problems = run("import_rules", path, "--skip-invalid")
    assert "Row 3" in problems and cause in problems and own_rules().count() == 2
