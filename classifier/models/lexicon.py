"""The site's product lexicon, and looking products up in it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from classifier.evidence.folding import fold
from classifier.evidence.phrases import MAX_PHRASE_LENGTH, Phrases, possible_phrases
from classifier.models import sql

# Up to this many terms, every process keeps the whole lexicon. Beyond it, a few products are
# looked up by index instead, so that an edit never makes a check wait for a reload.
_SMALL_LEXICON = 20_000
_FEW_PRODUCTS, _MOST_LOOKUPS = 1000, 1_000_000


class TermQuerySet(models.QuerySet["LexiconTerm"]):
    def bulk_create(self, objs: Iterable[Any], *args: Any, **kwargs: Any) -> list[Any]:
        terms = list(objs)
        for term in terms:
            term.key = fold(term.term)
        return super().bulk_create(terms, *args, **kwargs)


class LexiconTerm(models.Model):
    term = models.CharField(_("term"), max_length=MAX_PHRASE_LENGTH)
    key = models.TextField(unique=True, editable=False)

    objects = TermQuerySet.as_manager()

    class Meta:
        verbose_name = _("lexicon term")
        verbose_name_plural = _("lexicon")

    def __str__(self) -> str:
        return self.term

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = fold(self.term)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.term and not fold(self.term):
            raise ValidationError({"term": _("This has only invisible characters, so it could never match.")})
        if self.term and LexiconTerm.objects.filter(key=fold(self.term)).exclude(pk=self.pk).exists():
            raise ValidationError({"term": _("The lexicon already has this term.")})


@lru_cache(maxsize=1)
def _size(stamp: int) -> int:
    return LexiconTerm.objects.all()[: _SMALL_LEXICON + 1].count()


@lru_cache(maxsize=1)
def _whole(stamp: int) -> Phrases:
    return Phrases(LexiconTerm.objects.values_list("key", flat=True).iterator(chunk_size=20_000))


def _terms_within(product: str) -> bool:
    return any(
        sql.rows(
            f"SELECT 1 FROM classifier_lexiconterm WHERE key IN ({sql.marks(len(parts))}) LIMIT 1", *parts
        )
        for parts in sql.chunks(possible_phrases(product))
    )


def in_lexicon(products: Sequence[str]) -> list[bool | None]:
    """Whether each product holds a term. Unknown for no product, or while the lexicon is empty."""
    if not any(products) or not (size := _size(stamp := sql.stamp("lexicon"))):
        return [None] * len(products)
    folded = {product: text for product in set(products) if (text := fold(product))}
    lookups = (len(text) * min(len(text), MAX_PHRASE_LENGTH) for text in folded.values())
    if size > _SMALL_LEXICON and len(products) <= _FEW_PRODUCTS and sum(lookups) <= _MOST_LOOKUPS:
        found = {product: _terms_within(text) for product, text in folded.items()}
    else:
        found = {product: any(_whole(stamp).found_in(text)) for product, text in folded.items()}
    return [found.get(product) for product in products]
