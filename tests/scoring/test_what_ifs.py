import pytest

from classifier.evidence.batch import Facts
from classifier.scoring.explanation import explain_fully
from tests import samples
from tests.scoring.models import learned


@pytest.fixture(scope="module")
def model():
    return learned(samples.made_up(400))


def what_ifs(model, lead):
    return {(one.flag, one.value): one.p_fake for one in explain_fully(model, lead).what_ifs}


def test_without_details_the_text_goes_too(model):
    lead = Facts("pump", "加微信详聊, earn money fast", has_details=True)
    [removed] = model.score([Facts("pump", "", has_details=False)]).p_fake
    assert what_ifs(model, lead)["has_details", False] == pytest.approx(removed)


def test_nothing_is_promised_of_details_that_are_not_written(model):
    found = what_ifs(model, Facts("pump", "", has_details=False))
    assert ("has_details", True) not in found
    assert ("is_member", True) in found


def test_where_leads_have_no_text_the_flag_is_all_that_changes():
    model = learned([lead | {"product": "", "details": None} for lead in samples.made_up(200)])
    [with_details] = model.score([Facts(has_details=True)]).p_fake
    assert what_ifs(model, Facts(has_details=False))["has_details", True] == pytest.approx(with_details)
