from classifier.evidence.batch import Batch, Facts
from classifier.services.campaigns.wording import read, wordings_of


def test_case_script_numbers_and_punctuation_change_nothing():
    assert (
        len(
            {
                one.keys
                for one in read(["请先缴纳500元保证金，再签合同", "請先繳納 12,000 元保證金!再簽合同。"])
            }
        )
        == 1
    )
    assert len({one.keys for one in read(["Pay the $5 fee to us", "PAY, the fee: 120 to us!"])}) == 1


def test_a_text_reads_the_same_alone_and_among_others():
    texts = [
        "",
        "two words",
        "四个汉字",
        "!!! 123",
        "we need 不锈钢管 for our plant",
        "one two three four",
        "x",
    ]
    assert read(texts) == [read([text])[0] for text in texts]
    assert [len(one.runs) for one in read(texts)] == [0, 0, 0, 0, 5, 1, 0]


def test_the_product_counts_only_without_details():
    title, details = "one two three four", "five six seven eight"
    assert wordings_of(Batch([Facts(title, details), Facts(title, None)], "CN")) == read([details, title])


def test_joining_two_known_sentences_says_nothing_more():
    one, other, both = read(
        ["send your best price", "we need it soon", "Send your best price. We need it soon."]
    )
    assert both.beyond(one.keys | other.keys) == set()
