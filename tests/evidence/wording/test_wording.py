from pathlib import Path

import pytest

from classifier.evidence.batch import Batch, Facts
from classifier.evidence.tokens import Text
from classifier.evidence.wording import WORDINGS, wordings_in


def read_posts():
    for line in Path(__file__).with_name("posts.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif "|" in line and not line.startswith("#"):
            product, details = map(str.strip, line.split("|"))
            yield kind, Facts(product=product, details=details)


POSTS = list(read_posts())


def kinds_of(leads):
    found = wordings_in(Batch(leads, "CN"))
    return [{kind for kind in found if lead in found[kind]} for lead in range(len(leads))]


@pytest.mark.parametrize(("kind", "lead"), POSTS, ids=[lead.product for _kind, lead in POSTS])
def test_a_post_is_known_for_its_kind_and_a_look_alike_is_not(kind, lead):
    [found] = kinds_of([lead])
    assert not found if kind == "honest" else kind in found


def test_a_lead_is_judged_alike_whatever_its_neighbours():
    leads = [Facts(), *(lead for _kind, lead in POSTS), Facts()]
    assert kinds_of(leads) == [kinds_of([lead])[0] for lead in leads]


def test_every_phrase_is_spelled_as_folded_text_is():
    phrases = [phrase for wording in WORDINGS.values() for clue in wording.clues for phrase in clue.phrases()]
    assert Text(phrases).string.split("\n")[1:-1] == phrases
