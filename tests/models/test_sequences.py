import pytest
from django.db import connection, models

from classifier.learning import learner
from classifier.models import LexiconTerm, sequences


@pytest.mark.django_db(transaction=True)
def test_altering_a_table_does_not_free_the_ids_of_deleted_rows():
    deleted = LexiconTerm.objects.create(term="pump").pk
    LexiconTerm.objects.all().delete()
    old, new = LexiconTerm._meta.get_field("term"), models.CharField(max_length=999)
    new.set_attributes_from_name("term")
    new.model = LexiconTerm

    sequences.before_migrate()
    with connection.schema_editor() as editor:
        editor.alter_field(LexiconTerm, old, new)
        editor.alter_field(LexiconTerm, new, old)
    sequences.after_migrate()
    learner.repair()  # the rebuild took the table's triggers with it
    assert LexiconTerm.objects.create(term="valve").pk == deleted + 1
