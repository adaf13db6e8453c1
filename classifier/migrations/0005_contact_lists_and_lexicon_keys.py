from typing import Any

from django.db import migrations, models

from classifier.evidence.folding import fold
from classifier.models import sql


def fold_lexicon_keys_again(apps: Any, editor: Any) -> None:
    """A term that now folds as another does, or to nothing, keeps its old key, so that no term is lost."""
    terms = apps.get_model("classifier", "LexiconTerm").objects
    for page in sql.pages(terms.values_list("id", "term", "key", named=True)):
        for row in page:
            if (key := fold(row.term)) not in ("", row.key) and not terms.filter(key=key).exists():
                terms.filter(pk=row.id).update(key=key)


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0004_erased_contacts_and_guesses"),
    ]

    operations = [
        migrations.AlterField(
            model_name="listentry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("phone", "Phone"),
                    ("company", "Company"),
                    ("phrase", "Phrase"),
                    ("domain", "Domain"),
                    ("email", "E-mail address"),
                    ("messenger", "Messenger id"),
                ],
                default="phone",
                max_length=9,
                verbose_name="kind",
            ),
        ),
        migrations.RunPython(fold_lexicon_keys_again, migrations.RunPython.noop),
    ]
