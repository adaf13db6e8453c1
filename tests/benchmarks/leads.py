"""Made-up Chinese and English leads: a long-tailed vocabulary, 20 to 500 characters, with phones."""

import csv
from datetime import date, timedelta

import numpy as np

from classifier.evidence.batch import Facts
from classifier.fields import names

HEADER = ["external_id", *names(learned=True), "posted_at", "label"]
_VOCABULARY = 200_000
_FAKE_SHARE = 0.25
_FLAG_RATES = np.array([[0.7, 0.8, 0.8, 0.6], [0.55, 0.5, 0.55, 0.3]])
_CUES = [" 加微信 wx%d", " WhatsApp +44 7400 %d", " www.shop%d.com", " sales%d@example.com"]


def _zipf(random, size, count):
    """Ranks whose chance falls as 1/rank."""
    return (np.exp(random.random(size) * np.log(count / 2 + 1)) * 2).astype(int) - 2


def _vocabularies():
    random = np.random.default_rng(0)
    syllables = [a + b + c for a in "bcdfghklmnprstvw" for b in "aeiou" for c in ("", "n", "r", "s", "t")]
    hanzi = [bytes([high, low]).decode("gb2312") for high in range(0xB0, 0xD7) for low in range(0xA1, 0xFF)]
    found = []
    for parts, shortest, ending in ((syllables, 1, " "), (hanzi, 1, "")):
        random.shuffle(parts)
        picks = _zipf(random, (_VOCABULARY, 4), len(parts)).tolist()
        sizes = (shortest + np.log10(np.arange(_VOCABULARY) + 1) / 2.5 + random.random(_VOCABULARY)).astype(
            int
        )
        found.append(["".join(parts[i] for i in row[:size]) + ending for row, size in zip(picks, sizes)])
    found[0][::9] = [word[:-1] + ", " for word in found[0][::9]]
    found[1][::9] = [word + "，" for word in found[1][::9]]
    return found


def generate(count, seed, labelled=1.0):
    """Rows in the order of HEADER. Fakes favour other words, other flags and a few busy phones."""
    vocabularies, random = _vocabularies(), np.random.default_rng(seed)
    for number in range(count):
        fake, chinese = (random.random(2) < (_FAKE_SHARE, 0.5)).tolist()
        length = int(20 * 25 ** random.random())
        ranks = _zipf(random, length // (1 if chinese else 3) + 4, _VOCABULARY - 1)
        if fake:
            ranks += (ranks % 5 == 0) & (random.random(len(ranks)) < 0.8)
        words = [vocabularies[chinese][rank] for rank in ranks.tolist()]
        product = "".join(words[:2]).strip(" ,，")
        chance, contact, firm, amount, *flags = random.random(8).tolist()
        cue = _CUES[number % 4] % random.integers(10**5, 10**6) if chance < (0.02, 0.25)[fake] else ""
        contact = int(contact * (2000 if fake and chance > 0.8 else 10**8))
        yield [
            f"{seed}-{number}",
            product,
            ("".join(words[2:])[: max(length - len(product) - len(cue), 1)].strip() + cue),
            int(10 ** (4 * amount)),
            f"13{contact % 10}{contact * 7919 % 10**8:08}" if chinese else f"+4474{contact % 10**8:08}",
            vocabularies[chinese][int(firm**2 * (_VOCABULARY - 1))].strip(" ,，")
            + ("有限公司" if chinese else " Ltd"),
            *[value < rate for value, rate in zip(flags, _FLAG_RATES[int(fake)].tolist())],
            (date(2026, 1, 1) + timedelta(days=365 * number // count)).isoformat(),
            ("real", "fake")[fake] if random.random() < labelled else None,
        ]


def facts_and_labels(rows):
    rows = list(rows)
    return [Facts(*row[1:-2]) for row in rows], np.array([row[-1] == "fake" for row in rows], int)


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        writer.writerows(
            [("no", "yes")[cell] if type(cell) is bool else cell for cell in row] for row in rows
        )
    return path
