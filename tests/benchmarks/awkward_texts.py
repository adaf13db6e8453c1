"""What the longest texts cost beside prose of their length, in scoring, masking and indexing.

python -m tests.benchmarks.awkward_texts
"""

import random
import time
from itertools import count

from classifier.evidence.batch import Facts
from classifier.evidence.masks import mask_phones
from classifier.evidence.phrases import Sought
from classifier.scoring.explanation import explain_fully
from classifier.search.pieces import keys_of_text
from tests import samples
from tests.scoring.models import learned

_LENGTH = 32_000
_DRAW = random.Random(0)
_RUNS = count()  # so that no text is read twice, which would be cached


def _repeated(piece):
    return "".join(piece() for _ in range(_LENGTH))[:_LENGTH]


def _digits(size):
    return "".join(_DRAW.choices("0123456789", k=size))


def texts():
    words = [word for lead in samples.made_up(50) for word in lead["details"].split() if word.isascii()]
    pieces = {
        "English prose": lambda: _DRAW.choice(words) + " ",
        "Chinese prose": lambda: chr(_DRAW.randrange(0x4E00, 0x5A00)) + "，" * (_DRAW.random() < 0.1),
        "Table of numbers": lambda: _digits(_DRAW.randint(1, 5)) + _DRAW.choice("  \t\n"),
        "Single digits": lambda: _digits(1) + " ",
        "One run of digits": lambda: _digits(1),
        "Prices and part numbers": lambda: f"No {_digits(7)} {_digits(2)}.{_digits(2)} kg\n",
        "Phones": lambda: f"139{_digits(8)} ",
        "Introduced numbers": lambda: f"tel {_digits(3)} {_digits(4)} ",
        "Plus signs": lambda: "+" + " ".join(_digits(12)),
        "Chinese numerals": lambda: _DRAW.choice("一二三四五六七八九零"),
        "Addresses": lambda: f"a{_digits(3)}@b.com ",
        "Dots": lambda: "a.",
        "Short spelled-out words": lambda: " ".join(_DRAW.choices("abcdefg", k=5)) + " word ",
        "Entities": lambda: f"&#{_DRAW.randint(97, 122)};",
        "One blocked phrase": lambda: "ton ",
    }
    return {name: _repeated(piece) for name, piece in pieces.items()}


def _milliseconds(work, text):
    def once(text):
        start = time.process_time()
        work(text)
        return time.process_time() - start

    return 1000 * min(once(f"{text} {next(_RUNS)}") for _ in range(4))


def main():
    model, sought = learned(samples.made_up(240)), Sought(["ton", "代开发票"])
    works = {
        "Score": lambda text: model.score([Facts("pump", text)]),
        "Explain": lambda text: explain_fully(model, Facts("pump", text)),
        "Mask": lambda text: mask_phones(text, "CN"),
        "Block phrases": lambda text: list(sought.spans_in(text)),
        "Index": keys_of_text,
    }
    print(f"| ms | {' | '.join(works)} |\n|{'---|' * (len(works) + 1)}")
    for name, text in texts().items():
        print(f"| {name} | {' | '.join(f'{_milliseconds(work, text):.0f}' for work in works.values())} |")


if __name__ == "__main__":
    main()
