from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0005_contact_lists_and_lexicon_keys"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeletedField",
            fields=[
                ("key", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("last_cleared", models.BigIntegerField(default=0)),
            ],
        ),
    ]
