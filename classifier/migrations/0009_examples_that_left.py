from typing import Any

from django.db import migrations


def let_the_examples_return(apps: Any, editor: Any) -> None:
    """On a site that began with them, and now has the labels that made them leave."""
    leads = apps.get_model("classifier", "Lead").objects
    began_with_them = apps.get_model("classifier", "LabelAction").objects.filter(source="example").exists()
    if began_with_them and all(leads.filter(label=label)[19:].exists() for label in ("real", "fake")):
        have_left = not leads.filter(is_example=True).exists()
        apps.get_model("classifier", "Settings").objects.update(examples_may_return=have_left)


class Migration(migrations.Migration):
    dependencies = [("classifier", "0008_examples_may_return")]
    operations = [migrations.RunPython(let_the_examples_return, migrations.RunPython.noop)]
