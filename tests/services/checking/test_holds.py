import pytest

from classifier.models import Event, Lead, Settings
from classifier.scoring.model import Model
from classifier.services.checking import checks, rescoring
from tests.rules import add_rule


@pytest.fixture
def follow(trained, monkeypatch):
    """Submits a lead at the first P(fake), lets it drift through the rest, and gives the feed's outcomes."""
    score_batch, chance = Model.score_batch, [0.0]

    def scored(model, batch):
        scores = score_batch(model, batch)
        scores[0][:] = chance
        return scores

    def drift(*chances):
        for chance[0] in chances:
            if not Lead.objects.filter(label=None).exists():
                checks.submit(Lead(product="pump"))
            rescoring.rescore(Lead.objects.all())
            lead = Lead.objects.get(label=None)
            assert (lead.verdict, lead.p_fake) == (checks.score([lead])[0].verdict, pytest.approx(chance[0]))
            assert lead.queue_reason or lead.verdict != "review"
        return [event.outcome for event in Event.objects.filter(kind="verdict").order_by("id")]

    monkeypatch.setattr(Model, "score_batch", scored)
    return drift


@pytest.mark.parametrize(
    ("chances", "outcomes"),
    [
        ([0.19, 0.21, 0.19, 0.22, 0.16, 0.21], ["review"]),
        ([0.81, 0.79, 0.82, 0.78, 0.85], ["review"]),
        ([0.5, 0.19, 0.14, 0.19, 0.15], ["real"]),
        ([0.5, 0.81, 0.86, 0.81], ["fake"]),
        ([0.19, 0.81], ["fake"]),
    ],
)
def test_a_lead_near_a_threshold_stays_in_review_until_it_is_clear(follow, chances, outcomes):
    assert follow(*chances) == outcomes


def test_new_thresholds_take_effect_at_once(follow):
    follow(0.25)
    Settings.objects.update(real_threshold=0.26)
    assert follow(0.25) == ["real"]


def test_a_rule_does_not_wait_for_the_margin(follow):
    follow(0.21, 0.19)
    add_rule(("phrase", "pump"))
    assert follow(0.19) == ["fake"]
