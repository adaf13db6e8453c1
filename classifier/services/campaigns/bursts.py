"""Finding wording that is new to a site and suddenly comes from many contacts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain

from classifier.evidence.folding import bare
from classifier.services.campaigns.wording import WORD, Wording

CONTACTS = 5
_WITHIN = timedelta(days=1)
# How much of a post must be new and shared with another contact: both of these, or else _AMPLE.
_LEAST, _LEAST_SHARE, _AMPLE = 12 * WORD, 0.4, 25 * WORD
# Buyers of one product have the same few things to say about it.
_LEAST_FOR_ONE_PRODUCT, _ONE_PRODUCT_SHARE = 24 * WORD, 0.7
# Wording that the past has is new only if it has become this many times as common.
_RISE = 20
# How easily steady wording may have missed all the earlier leads: one run of words, and a whole burst.
_CHANCE_OF_RUN, _CHANCE_OF_BURST = 0.25, 0.001
# Every site has a template, which is looked at again and again, and will sometimes bunch by luck.
_CHANCE_OF_FIXED_TEXT = 0.000_01
# The core is what this share of the posts say. Mixed posts have less than that share of their wording in it.
_CORE_SHARE, _MIXED_CORE = 0.7, 0.4
_LINKING_RUNS, _LINKING_SHARE, _OWN_SHARE = 5, 0.3, 0.7
_FIRST_POSTS, _UNLIKE_SHARE, _SENTENCE = 50, 0.25, 6 * WORD
# The posts of a script say little else, and all its sentences would fill only a few of them.
_SCRIPT_LEAST, _SCRIPT_SHARE, _SCRIPT_POOL = 20 * WORD, 0.75, 5


@dataclass(frozen=True)
class Post:
    lead_id: int
    sender: str  # equal for the posts of one contact
    date: datetime
    product: str
    wording: Wording


@dataclass(frozen=True)
class Burst:
    lead_ids: frozenset[int]
    shared: frozenset[int]  # the new runs that several of its contacts use
    unshared: frozenset[int]  # those that only one has used so far


class _Search:
    """Posts are named by their places in `posts`."""

    def __init__(self, posts: Sequence[Post], past: Sequence[Wording], known: Collection[int]) -> None:
        self.posts, self.past_size, self.known = posts, len(past), set(known)
        counts = Counter(chain.from_iterable(post.wording.keys for post in posts))
        self.in_past = Counter(chain.from_iterable(wording.runs for wording in past))
        repeated = {run for run, count in counts.items() if count > 1}
        self.carriers: dict[int, list[int]] = defaultdict(list)
        for place, post in enumerate(posts):
            for run in post.wording.keys & repeated:
                self.carriers[run].append(place)
        self.old = {run for run in counts.keys() & self.in_past.keys() if run not in repeated}
        self.old.update(run for run in repeated if not self._is_new(run))
        self.old.difference_update(known)
        self.new = repeated - self.old

    def _chance(self, places: Sequence[int]) -> float:
        """That so many leads, spread evenly over past and present, would all be as recent as these."""
        return ((len(self.posts) - places[0]) / (len(self.posts) + self.past_size)) ** len(places)

    def _is_new(self, run: int) -> bool:
        places = self.carriers[run]
        rate = len(places) / (len(self.posts) - places[0])
        return rate * self.past_size >= _RISE * self.in_past[run] and self._chance(places) <= _CHANCE_OF_RUN

    def _shared(self, runs: dict[int, set[int]]) -> set[int]:
        """Those of the posts' runs that come from more than one contact."""
        by_sender = defaultdict[str, set[int]](set)
        for place, own in runs.items():
            by_sender[self.posts[place].sender] |= own
        return {run for run, count in Counter(chain(*by_sender.values())).items() if count > 1}

    def _amount(self, place: int, runs: Collection[int]) -> int:
        wording = self.posts[place].wording
        return (wording.places(runs) & ~wording.places(self.old)).bit_count()

    def _says_enough(self, place: int, runs: Collection[int]) -> bool:
        needed = min(max(_LEAST, _LEAST_SHARE * self.posts[place].wording.length), _AMPLE)
        return self._amount(place, runs) >= needed

    def suspects(self) -> dict[int, set[int]]:
        """The posts that have enough new wording in common with each other, and that wording."""
        found = {
            place: post.wording.beyond(self.old) & self.new
            for place, post in enumerate(self.posts)
            if not self.new.isdisjoint(post.wording.runs)
        }
        while True:
            shared = self._shared(found)
            kept = {place: runs & shared for place, runs in found.items() if self._says_enough(place, shared)}
            if len(kept) == len(found):
                return kept
            found = kept

    def groups(self, suspects: dict[int, set[int]]) -> Iterator[list[int]]:
        """A post joins a group that has a good part of its wording. One phrase in common links nothing."""
        left = set(suspects)
        while left:
            group, pool, in_pool = [min(left)], set[int](), Counter[int]()
            left.remove(group[0])
            for place in group:
                in_pool.update(chain.from_iterable(self.carriers[run] for run in suspects[place] - pool))
                pool |= suspects[place]
                near = [
                    other
                    for other in left & in_pool.keys()
                    if in_pool[other] >= max(_LINKING_RUNS, _LINKING_SHARE * len(suspects[other]))
                ]
                group += near
                left.difference_update(near)
            yield sorted(group)

    def _is_mixed(self, group: list[int], shared: set[int]) -> bool:
        """Whether the posts draw on a pool of sentences. Those of a template have a core in common."""
        wordings = [self.posts[place].wording for place in group]
        uses = Counter(chain.from_iterable(one.keys & shared for one in wordings))
        core = {run for run, count in uses.items() if count >= _CORE_SHARE * len(group)}
        in_core, in_all = (sum(one.covered(runs) for one in wordings) for runs in (core, shared))
        return in_core < _MIXED_CORE * in_all

    def _is_sudden(self, group: list[int], shared: set[int]) -> bool:
        dates = sorted({self.posts[place].sender: self.posts[place].date for place in group}.values())
        is_close = any(last - first <= _WITHIN for first, last in zip(dates, dates[CONTACTS - 1 :]))
        chance = _CHANCE_OF_BURST if self._is_mixed(group, shared) else _CHANCE_OF_FIXED_TEXT
        return is_close and self._chance(group) <= chance

    def _users(self, runs: set[int]) -> list[int]:
        """The posts with a sentence or more of this wording."""
        near = {place for run in runs for place in self.carriers[run]}
        return [place for place in near if self.posts[place].wording.covered(runs) >= _SENTENCE]

    def starts_unlike_the_past(self) -> bool:
        """Whether many of the first posts repeat wording that the past lacks, and few are like it."""
        unknown = self.carriers.keys() - self.in_past.keys() - self.known
        first = [post.wording for post in self.posts[:_FIRST_POSTS]]
        unlike = sum(one.covered(unknown) > max(one.covered(self.in_past), _SENTENCE) for one in first)
        alike = sum(one.covered(self.in_past) >= max(one.covered(unknown), _SENTENCE) for one in first)
        return unlike > max(_UNLIKE_SHARE * len(first), 2 * alike)

    def _is_script(self, group: list[int], shared: set[int]) -> bool:
        amount = sum(self._amount(place, shared) for place in group) / len(group)
        wordings = [self.posts[place].wording for place in group]
        length = sum(one.length - one.covered(self.in_past) for one in wordings) / len(group)
        # What one more run adds to a text: a word, or a Chinese character.
        step = sum(one.length for one in wordings) / sum(len(one.runs) for one in wordings)
        is_common = len(group) > _UNLIKE_SHARE * len(self.posts)
        return (
            (is_common or (amount >= _AMPLE and self._is_mixed(group, shared)))
            and amount >= max(_SCRIPT_SHARE * length, _SCRIPT_LEAST)
            and len(shared) * step <= _SCRIPT_POOL * amount
        )

    def _is_honest(self, group: list[int], shared: set[int]) -> bool:
        """Whether it looks like a surge of one product, or everyday sentences that the past lacks."""
        is_brief = sum(self._amount(place, shared) for place in group) < _LEAST_FOR_ONE_PRODUCT * len(group)
        if is_brief and _name_one_product([self.posts[place] for place in group]):
            return True
        # A campaign's sentences go with each other. Everyday ones also turn up alone, in other posts.
        return len(self._users(shared)) * _OWN_SHARE > len(group)

    def _own(self, group: list[int]) -> set[int]:
        """The group's new runs that are seldom used outside it."""
        uses = Counter(chain.from_iterable(self.posts[place].wording.beyond(self.old) for place in group))
        return {run for run in uses if uses[run] > _OWN_SHARE * len(self.carriers.get(run, ()))}

    def bursts(self, only_scripts: bool = False) -> Iterator[Burst]:
        suspects = self.suspects()
        for linked in self.groups(suspects):
            own = self._own(linked)
            shared = self._shared({place: suspects[place] for place in linked}) & own
            group = [place for place in linked if self._says_enough(place, shared)]
            if len(group) < _OWN_SHARE * len(linked) or not self._is_sudden(group, shared):
                continue
            if not self._is_honest(group, shared) and (not only_scripts or self._is_script(group, shared)):
                lead_ids = frozenset(self.posts[place].lead_id for place in group)
                yield Burst(lead_ids, frozenset(shared), frozenset(own - shared))


def _name_one_product(posts: Sequence[Post]) -> bool:
    """Whether most titles have a word in common: four letters, or two Chinese characters."""
    pieces = Counter[str]()
    for title in (bare(post.product) for post in posts):
        size = 4 if title.isascii() else 2
        pieces.update({title[at : at + size] for at in range(len(title) - size + 1)})
    return max(pieces.values(), default=0) >= _ONE_PRODUCT_SHARE * len(posts)


def find(posts: Sequence[Post], past: Sequence[Wording], known: Collection[int] = ()) -> list[Burst]:
    """`posts` are in the order of arrival. `known` runs are a campaign's already, however old."""
    search = _Search(posts, past, known)
    if not search.starts_unlike_the_past():
        return list(search.bursts())
    # Either campaigns are much of the traffic, or the history came from a form with other wording.
    scripts = list(search.bursts(only_scripts=True))
    scripted = {lead_id for script in scripts for lead_id in script.lead_ids}
    return scripts + [one for one in _Search(posts, (), known).bursts() if scripted.isdisjoint(one.lead_ids)]
