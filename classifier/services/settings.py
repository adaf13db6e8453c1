from django.db import transaction

from classifier.learning import learner, search
from classifier.models import Settings


def save(settings: Settings) -> None:
    with transaction.atomic():
        before = Settings.load()
        settings.save()
        if settings.phone_region != before.phone_region:
            search.reindex_all()
        elif settings.alpha != before.alpha:
            learner.new_version()
