import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0010_activity_on_arrival"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=300, verbose_name="name")),
                (
                    "action",
                    models.CharField(
                        choices=[("block", "Block"), ("review", "Review"), ("allow", "Allow")],
                        default="block",
                        max_length=6,
                        verbose_name="action",
                    ),
                ),
                ("stored_conditions", models.JSONField(default=list, editable=False)),
                ("reason", models.CharField(blank=True, max_length=300, verbose_name="why")),
                ("expires_at", models.DateTimeField(blank=True, null=True, verbose_name="expires at")),
                ("is_on", models.BooleanField(default=True, verbose_name="switched on")),
                (
                    "starter",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("flood", "Flood from one contact"),
                            ("copied_text", "Copied text"),
                            ("advert", "A seller's advert"),
                            ("advance_fee", "A fee asked of the supplier"),
                            ("phishing", "A link that asks for a password"),
                            ("test_post", "A test post or keyboard noise"),
                            ("off_topic", "An off-topic trade"),
                        ],
                        editable=False,
                        max_length=11,
                        verbose_name="starter rule",
                    ),
                ),
                (
                    "added_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="added at"
                    ),
                ),
                ("source", models.CharField(blank=True, editable=False, max_length=40)),
                ("keys", models.TextField(blank=True, editable=False)),
                ("keyed_for", models.CharField(blank=True, editable=False, max_length=16)),
                (
                    "added_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="added by",
                    ),
                ),
            ],
            options={
                "verbose_name": "rule",
                "verbose_name_plural": "rules",
            },
        ),
        migrations.CreateModel(
            name="RuleHit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lead",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="classifier.lead",
                    ),
                ),
                (
                    "rule",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hits",
                        to="classifier.rule",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="rule",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False)), fields=["expires_at"], name="rule_expiry"
            ),
        ),
        migrations.AddIndex(
            model_name="rule",
            index=models.Index(fields=["starter"], name="rule_starter"),
        ),
        migrations.AddConstraint(
            model_name="rule",
            constraint=models.CheckConstraint(
                condition=models.Q(("starter", ""), ("action", "review"), _connector="OR"),
                name="starter_rules_only_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="rulehit",
            constraint=models.UniqueConstraint(fields=("rule", "lead"), name="one_hit_for_each_lead"),
        ),
    ]
