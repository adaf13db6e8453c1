import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.db import migrations, models

import classifier.models.webhooks


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0012_lists_become_rules"),
    ]

    operations = [
        migrations.RenameModel("LabelEvent", "Event"),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="name")),
                (
                    "url",
                    models.CharField(
                        max_length=2000,
                        validators=[classifier.models.webhooks.web_address],
                        verbose_name="address",
                    ),
                ),
                (
                    "is_on",
                    models.BooleanField(
                        default=True,
                        help_text="While it is off, events wait and none is lost.",
                        verbose_name="switched on",
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=classifier.models.webhooks.new_secret,
                        editable=False,
                        max_length=100,
                        verbose_name="secret",
                    ),
                ),
                ("old_secret", models.CharField(blank=True, editable=False, max_length=100)),
                ("old_secret_until", models.DateTimeField(editable=False, null=True)),
                ("cursor", models.BigIntegerField(default=0, editable=False)),
                ("message_id", models.CharField(blank=True, editable=False, max_length=40)),
                ("message_cursor", models.BigIntegerField(editable=False, null=True)),
                ("holder", models.CharField(blank=True, editable=False, max_length=32)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "last_success_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last success"),
                ),
                ("failures", models.IntegerField(default=0, editable=False)),
                ("failing_since", models.DateTimeField(editable=False, null=True)),
                ("last_error", models.TextField(blank=True, editable=False)),
                ("last_error_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "webhook",
                "verbose_name_plural": "webhooks",
            },
        ),
        migrations.CreateModel(
            name="LabelEvent",
            fields=[],
            options={
                "verbose_name": "label change",
                "verbose_name_plural": "label history",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("classifier.event",),
        ),
        migrations.AlterModelOptions(
            name="event",
            options={},
        ),
        migrations.AddField(
            model_name="event",
            name="cursor",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[("label", "Label"), ("verdict", "Verdict")], default="label", max_length=7
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="reasons",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="verdict",
            field=models.CharField(
                choices=[("real", "Real"), ("fake", "Fake"), ("review", "Needs review")],
                max_length=6,
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="lead",
            name="answered",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="lead",
            name="doubt",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="lead",
            name="reasons",
            field=models.TextField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="event",
            name="created_at",
            field=models.DateTimeField(
                db_default=django.db.models.functions.datetime.Now(), db_index=True, verbose_name="when"
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="lead",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="events",
                to="classifier.lead",
            ),
        ),
        migrations.AlterField(
            model_name="labelaction",
            name="source",
            field=models.CharField(
                choices=[
                    ("review", "Review desk"),
                    ("group", "Review desk, as a group"),
                    ("admin", "Admin"),
                    ("import", "Import"),
                    ("api", "API"),
                    ("example", "Example leads"),
                    ("edit", "Edited by the buyer"),
                    ("undo", "Undo"),
                    ("delete", "Deleted"),
                ],
                max_length=7,
            ),
        ),
        migrations.AlterField(
            model_name="lead",
            name="queue_reason",
            field=models.CharField(
                choices=[
                    ("doubtful", "Doubtful verdict"),
                    ("provisional", "Provisional verdict"),
                    ("disputed", "Disputed by an operator"),
                    ("edited", "Edited after it was labelled real"),
                    ("random", "Random sample"),
                ],
                editable=False,
                max_length=11,
                null=True,
                verbose_name="queued because",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("cursor", None)), fields=["cursor", "id"], name="event_unnumbered"
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(
                condition=models.Q(("cursor__isnull", False)), fields=("cursor",), name="event_cursor"
            ),
        ),
    ]
