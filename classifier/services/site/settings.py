from django.db import transaction

from classifier.learning import learner
from classifier.models import Settings
from classifier.search import index


def save(settings: Settings) -> None:
    with transaction.atomic():
        before = Settings.load()
        settings.save()
        if settings.phone_region != before.phone_region:
            index.reindex_all()
        elif settings.alpha != before.alpha:
            learner.new_version()
