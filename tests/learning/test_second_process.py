WITH_A_HELPER = """
from classifier.learning import store
from classifier.learning.second_process import SecondLearner
Lead.objects.bulk_create(Lead(product="pump", label="real") for _ in range(5))
print(store.poll().changes)
with SecondLearner() as helper:
    helper.keep_learning()
print(store.poll().changes)
"""


def test_the_helper_learns_what_is_waiting(installation):
    installation.run("migrate")
    assert installation.python(WITH_A_HELPER).split() == ["0", "5"]
