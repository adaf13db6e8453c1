"""Made-up traffic for a marketplace, in Chinese and English: honest buyers, two floods and a campaign."""

import random

from tests import traffic_words as words


class Traffic:
    """Each method gives leads as the API takes them. The flags say little, as they do of a new trick."""

    def __init__(self, seed=0):
        self.draw = random.Random(seed)

    def _language(self):
        return self.draw.choice([words.ENGLISH, words.CHINESE])

    def _contact(self, language):
        draw = self.draw
        return {
            "phone": f"{draw.choice(['135', '139', '158', '186'])}{draw.randrange(10**8):08}",
            "company": language.space.join(map(draw.choice, (language.cities, *language.company_parts))),
        }

    def _said(self, language, sentences, product):
        draw = self.draw
        filled = [
            sentence.format(
                product=product,
                city=draw.choice(language.cities),
                use=draw.choice(language.uses),
                spec=draw.choice(language.specs),
                n=draw.choice([20, 50, 120, 300, 500, 1000, 2400, 10000]),
                days=draw.randrange(5, 60),
            )
            for sentence in sentences
        ]
        return language.space.join(filled)

    def _lead(self, language, product, sentences, **others):
        flags = {flag: self.draw.random() < 0.7 for flag in ("phone_verified", "is_member")}
        details = self._said(language, sentences, product)
        quantity = self.draw.choice([10, 50, 100, 200, 500, 1000, 5000])
        lead = {"product": product, "details": details, "quantity": quantity}
        return lead | self._contact(language) | flags | others

    def request(self, language=None, product=None, **others):
        """One in six fills in the marketplace's template. The commonest sentences are the first."""
        draw, language = self.draw, language or self._language()
        extras = draw.choices(language.extras, [1 / rank for rank in range(3, len(language.extras) + 3)], k=4)
        sentences = [draw.choice(language.openings), *dict.fromkeys(extras[: draw.randrange(5)])]
        if draw.random() < 1 / 6:
            sentences = [language.template, *sentences[1:2]]
        return self._lead(language, product or draw.choice(language.products), sentences, **others)

    def surge(self, count):
        """Buyers who all want one product that the site has not seen, and say much the same of it."""
        leads = []
        for language in (self._language() for _ in range(count)):
            lead = self.request(language, language.surge_product)
            remarks = self._said(language, self.draw.sample(language.surge_remarks, 2), lead["product"])
            leads.append(lead | {"details": lead["details"] + language.space + remarks})
        return leads

    def ordinary(self, count):
        """An eighth come from buyers who post two to five times."""
        leads = []
        while len(leads) < count // 8:
            language = self._language()
            contact = self._contact(language)
            leads += [self.request(language, **contact) for _ in range(self.draw.randint(2, 5))]
        leads += [self.request() for _ in range(count - len(leads))]
        self.draw.shuffle(leads)
        return leads

    def history(self, count):
        """Labelled, and a quarter fake in the old ways."""
        leads = [lead | {"label": "real"} for lead in self.ordinary(count - count // 4)]
        for language in (self._language() for _ in range(count // 4)):
            sentences = self.draw.sample(language.old_fakes, 2)
            leads.append(self._lead(language, self.draw.choice(language.products), sentences, label="fake"))
        self.draw.shuffle(leads)
        return leads

    def from_one_phone(self, count):
        phone = self._contact(words.CHINESE)["phone"]
        return [self.request(phone=phone) for _ in range(count)]

    def copies(self, count, language=None):
        language = language or self._language()
        lead = self._lead(language, self.draw.choice(language.products), [language.copied])
        return [lead | self._contact(language) for _ in range(count)]

    def campaign(self, count, language=None):
        """Each post opens as a request does, and takes three or four of twelve sentences in any order."""
        draw, language = self.draw, language or self._language()
        return [
            self._lead(
                language,
                draw.choice(language.products),
                [draw.choice(language.openings), *draw.sample(language.campaign, draw.randint(3, 4))],
            )
            for _ in range(count)
        ]

    def mixed(self, streams):
        """(name, lead) pairs. `streams` maps a name to its leads and the part of the run that they span."""
        timed = [
            (at, name, lead)
            for name, (leads, start, end) in streams.items()
            for at, lead in zip(sorted(self.draw.uniform(start, end) for _ in leads), leads)
        ]
        return [(name, lead) for _at, name, lead in sorted(timed, key=lambda arrival: arrival[0])]
