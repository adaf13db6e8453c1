"""How many fakes are still rejected once their text is disguised, by a model that has met no disguise.

python -m tests.benchmarks.disguises FILE...    # CSV with product, details, label and fold
"""

import csv
import random
import re
import sys
from pathlib import Path

import numpy as np

from classifier.evidence.batch import Facts
from tests.scoring.models import learned

_REJECTED_FROM = 0.8  # the default threshold
_WORD = re.compile("[A-Za-z]{2,}")
_BETWEEN_CHINESE = re.compile("(?<=[\u4e00-\u9fff])(?=[\u4e00-\u9fff])")
_CHINESE_PAIR = re.compile("([\u4e00-\u9fff]{2})(?=[\u4e00-\u9fff])")
_DRAW = random.Random(0)


def _each_word(change):
    return lambda text: _WORD.sub(lambda word: change(word[0]), text)


def _swapped(plain, disguised):
    return lambda text: text.translate(str.maketrans(plain, disguised))


EITHER = {
    "Spaces between all characters": " ".join,
    "A symbol between all characters": "*".join,
    "Zero-width spaces": "\u200b".join,
    "HTML entities": lambda text: "".join(f"&#{ord(c)};" if c.isalpha() else c for c in text),
}
ENGLISH = {
    "Cyrillic a, e, o, p, c": _swapped("aeopc", "аеорс"),
    "Greek and Cyrillic capitals too": _swapped("aeoviABEHKMNOPT", "αеονіΑΒΕΗΚМΝОРТ"),
    "Small capitals": _swapped("abcdefghijklmnoprstuvwyz", "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ"),
    "Dots between letters": _each_word(".".join),
    "One dot in each word": _each_word(lambda word: f"{word[: len(word) // 2]}.{word[len(word) // 2 :]}"),
    "A hyphen in long words": _each_word(lambda word: f"{word[:2]}-{word[2:]}" if len(word) > 5 else word),
    "Spaces between letters, none added between words": _each_word(" ".join),
    "One space in each word": _each_word(lambda word: f"{word[: len(word) // 2]} {word[len(word) // 2 :]}"),
    "One space in long words": _each_word(lambda word: f"{word[:3]} {word[3:]}" if len(word) > 5 else word),
    "A space after every second letter of a word": _each_word(lambda word: " ".join(re.findall("..?", word))),
}
CHINESE = {
    "A symbol between Chinese characters": lambda text: _BETWEEN_CHINESE.sub("★", text),
    "Commas between them": lambda text: _BETWEEN_CHINESE.sub("，", text),
    "Mixed symbols between them": lambda text: _BETWEEN_CHINESE.sub(
        lambda _: _DRAW.choice("*~.·|/ 😀"), text
    ),
    "A symbol after every second": lambda text: _CHINESE_PAIR.sub(r"\1/", text),
    "A space after every second": lambda text: _CHINESE_PAIR.sub(r"\1 ", text),
}


def measure(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        leads = list(csv.DictReader(file))
    texts = [(lead.get("product", ""), lead.get("details", "")) for lead in leads]
    fake = np.array([lead["label"] == "fake" for lead in leads], int)
    folds = np.array([lead["fold"] for lead in leads])
    is_chinese = sum(bool(_BETWEEN_CHINESE.search("".join(pair))) for pair in texts) > len(texts) / 2
    ways = {"None": str} | (CHINESE if is_chinese else ENGLISH) | EITHER
    chances = {name: np.zeros(len(leads)) for name in ways}
    for fold in np.unique(folds):
        known = (folds != fold).nonzero()[0]
        model = learned([Facts(*texts[at])._asdict() | {"label": leads[at]["label"]} for at in known])
        for name, disguise in ways.items():
            held_out = ((folds == fold) & (fake | (name == "None")).astype(bool)).nonzero()[0]
            chances[name][held_out] = model.score(
                [Facts(*map(disguise, texts[at])) for at in held_out]
            ).p_fake
    right = np.where(fake, chances["None"], 1 - chances["None"])
    print(f"\n{path.name}: log loss on clean text {-np.log(right.clip(1e-6)).mean():.4f}\n")
    print("| Disguise | Fakes rejected |\n|---|---|")
    for name, found in chances.items():
        print(f"| {name} | {(found[fake == 1] >= _REJECTED_FROM).mean():.1%} |")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        measure(Path(name))
