import random

import pytest

from classifier.evidence.batch import Facts
from classifier.scoring.explanation import explain_fully
from tests import samples
from tests.scoring.models import learned


@pytest.mark.parametrize(
    ("taught", "asked"),
    [
        ("www.shop{}.com", "m.shop{}[.]com"),
        ("li{}@qq.com", "LI{}(at)qq.com"),
        ("微信abc12{}", "t.me/abc12{}"),
    ],
)
def test_a_contact_carries_its_record_in_any_spelling(taught, asked):
    """The words cannot tell these contacts apart, since they read every digit as 0."""
    leads, draw = samples.made_up(240), random.Random(0)
    for lead in leads:
        lead["details"] += " " + taught.format(draw.choice("123" if lead["label"] == "fake" else "456"))
    model = learned(leads)
    bad, good, new = [explain_fully(model, Facts("pump", asked.format(digit))) for digit in "149"]
    assert bad.p_fake > new.p_fake > good.p_fake and "text_contacts" not in new.terms
    record = bad.precedents["text_contacts"]
    assert (record.real, record.fake) == (0, sum(taught.format(1) in lead["details"] for lead in leads))


def test_a_contact_met_in_one_fake_points_to_fake_though_no_real_lead_has_any():
    leads = samples.made_up(240)
    for number, lead in enumerate(leads[::3]):
        lead["details"] += f" www.shop{number % 3 if number else 7}.com"
    assert explain_fully(learned(leads), Facts("pump", "shop7.com")).terms["text_contacts"] > 0
