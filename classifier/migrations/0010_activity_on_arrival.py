from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0009_examples_that_left"),
    ]

    operations = [
        migrations.AddField(
            model_name="lead",
            name="activity",
            field=models.CharField(blank=True, db_default="", default="", editable=False, max_length=30),
        ),
    ]
