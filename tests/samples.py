"""Made-up leads that read like real ones, and the files of ../shared where it is present."""

import csv
import random

import pytest

from classifier.evidence.batch import Facts
from classifier.fields import names
from tests.installation import ROOT

ALL_NO = {"in_lexicon": False, "phone_verified": False, "has_details": False, "is_member": False}
HEADER = ["external_id", *names(learned=True), "posted_at", "label"]
PRODUCTS = [
    "不锈钢管",
    "瓦楞纸箱",
    "深沟球轴承",
    "工业手套",
    "steel pipe",
    "carton box",
    "ball bearing",
    "water pump",
]
_PHRASES = {
    "real": [
        *["请报含税价", "需要先寄样品", "月底前交货到宁波", "要求提供质检报告", "按图纸加工", "长期采购"],
        *["please quote FOB", "samples needed first", "delivery by March", "test report required"],
    ],
    "fake": [
        *["加微信详聊", "厂家直销全网最低", "兼职日结", "诚招代理", "点击链接领取"],
        *["best price click here", "we supply all kinds", "contact me on WhatsApp", "earn money fast"],
    ],
}
_EITHER = ["急需", "谢谢", "规格不限", "尽快回复", "thanks", "urgent", "any brand", "reply soon"]


def made_up(count, seed=0, labelled=True):
    """As dicts of a lead's fields. A third are fake, and the text tells more than the flags do."""
    draw = random.Random(seed)
    leads = []
    for number in range(count):
        label = "fake" if number % 3 == 0 else "real"
        sides = draw.choices([label, "real", "fake"], [6, 1, 1], k=3)
        phrases = [draw.choice(_PHRASES[side]) for side in sides] + draw.sample(_EITHER, 2)
        draw.shuffle(phrases)
        leads.append(
            {
                "external_id": f"s{seed}-{number}",
                "product": draw.choice(PRODUCTS),
                "details": ", ".join(phrases),
                "quantity": float(draw.randrange(1, 2000)),
                "phone": f"139{draw.randrange(10**8):08}",
                "company": f"Example Trading {draw.randrange(10**4)}",
                **{flag: draw.random() < (0.45 if label == "fake" else 0.7) for flag in ALL_NO},
                "posted_at": f"2026-{number * 12 // count + 1:02}-{number % 28 + 1:02} 09:00+08:00",
                "label": label if labelled else None,
            }
        )
    return leads


def facts(leads):
    return [Facts(**{name: lead[name] for name in Facts._fields if name in lead}) for lead in leads]


def write_csv(path, leads):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(leads[0]))
        writer.writeheader()
        writer.writerows(leads)
    return path


def shared(name):
    if not (path := ROOT.parent / "shared" / name).exists():
        pytest.skip(f"../shared/{name} is not here")
    return path
