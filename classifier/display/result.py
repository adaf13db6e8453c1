"""A result as its page shows it: the verdict, then the reasons, then the arithmetic."""

import math

from django.utils.translation import gettext as _

from classifier.display import charts, highlights, percent, phrases
from classifier.display.flag_table import Row
from classifier.display.reasons import Why
from classifier.display.rules import ShownHit, shown_hit
from classifier.evidence.flags import FLAG_TITLES, FLAGS
from classifier.scoring.explanation import Word
from classifier.services.checking.checks import Result

_PHRASES_LISTED = 5


class ResultView(Why):
    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.has_score = self.explanation.p_fake is not None

    def missing_labels(self) -> str:
        real, fake = self.result.table.leads
        if real:
            return _(
                "There is no score yet, because no lead is labelled fake. Label or import some fake examples."
            )
        if fake:
            return _(
                "There is no score yet, because no lead is labelled real. Label or import some real examples."
            )
        return _(
            "There is no score yet, because no lead has a label. Label or import some real and fake examples."
        )

    def leaning(self) -> str:
        chance = self.explanation.p_fake
        if chance is None or chance == 0.5:
            return ""
        return _("Leans fake") if chance > 0.5 else _("Leans real")

    def hits(self) -> list[ShownHit]:
        return [shown_hit(hit, self.result.verdict) for hit in self.result.hits]

    def flags(self) -> list[tuple[str, str, bool]]:
        return [
            (_(FLAG_TITLES[flag]), phrases.flag_value(getattr(self.facts, flag)), flag in self.result.derived)
            for flag in FLAGS
        ]

    def strongest_phrases(self) -> list[highlights.Phrase]:
        return [phrase for phrase in self.phrases if not phrase.is_faint][:_PHRASES_LISTED]

    def words(self) -> list[Word]:
        """Without the tokens that hold digits or punctuation, which mean nothing to a reader."""
        return [word for word in self.explanation.words if word.text.replace(" ", "").isalpha()]

    def what_ifs(self) -> list[str]:
        now = percent(self.explanation.p_fake)
        return [
            _("%(like_this)s: %(now)s → %(then)s fake")
            % {
                "like_this": phrases.with_flag(other.flag, other.value),
                "now": now,
                "then": percent(other.p_fake),
            }
            for other in self.explanation.what_ifs
            if percent(other.p_fake) != now
        ]

    def flag_bars(self) -> list[tuple[Row, charts.Bar]]:
        rows = self.table.chosen
        return list(zip(rows, charts.bars([(0, math.log(row.odds)) for row in rows])))

    def product(self) -> list[highlights.Piece]:
        return highlights.pieces(self.facts, self.explanation.marks, "product")

    def details(self) -> list[highlights.Piece]:
        return highlights.pieces(self.facts, self.explanation.marks, "details")
