from pytest_django.asserts import assertContains, assertNotContains

from classifier.learning import weights
from classifier.learning.evaluation import evaluate
from classifier.models import Lead
from classifier.services.reports import model_report


def test_whole_phrases_are_listed_with_their_counts(trained):
    report = evaluate()
    fake, real = ({word.text: word for word in words} for words in (report.fake_words, report.real_words))
    assert {"厂家直销全网最低", "best price click here"} <= set(fake)
    assert {"需要先寄样品", "please quote FOB"} <= set(real)
    assert not {"thanks", "谢谢"} & {*fake, *real}
    having = Lead.objects.filter(details__contains="兼职日结")
    found = fake["兼职日结"]
    assert [found.real, found.fake] == [having.filter(label=label).count() for label in ("real", "fake")]
    assert having.filter(pk=found.lead_id).exists()


def test_a_contact_in_a_phrase_is_hidden(trained, operator):
    text = "代开发票请打13812345678, write to spammer@example.com"
    Lead.objects.bulk_create(Lead(product=f"pump {n}", details=text, label="fake") for n in range(30))
    weights.bring_up_to_date()
    model_report.refresh_if_due()
    page = operator.get("/model/")
    assertContains(page, "代开发票请打138••••••78")
    assertNotContains(page, "13812345678")
    assertNotContains(page, "spammer")
