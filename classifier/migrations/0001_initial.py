import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.functions.datetime
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import classifier.models.settings
import classifier.models.validators


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Chore",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("done_for", models.TextField(blank=True)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("result", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="FittedWeights",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("weights", models.JSONField(null=True)),
                ("columns", models.JSONField()),
                ("model_version", models.BigIntegerField()),
                ("changes_learned", models.BigIntegerField()),
                ("real", models.BigIntegerField()),
                ("fake", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="LexiconTerm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("term", models.CharField(max_length=100, verbose_name="term")),
                ("key", models.TextField(editable=False, unique=True)),
            ],
            options={
                "verbose_name": "lexicon term",
                "verbose_name_plural": "lexicon",
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "scope",
                    models.CharField(
                        choices=[
                            ("score", "Score only"),
                            ("submit", "Score and submit"),
                            ("label", "Score, submit and label"),
                        ],
                        default="submit",
                        max_length=6,
                        verbose_name="scope",
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created at"
                    ),
                ),
                ("revoked", models.BooleanField(default=False, verbose_name="revoked")),
            ],
            options={
                "verbose_name": "API token",
                "verbose_name_plural": "API tokens",
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import", "Import leads"),
                            ("score", "Score a file"),
                            ("lexicon", "Import lexicon"),
                            ("export", "Export leads"),
                            ("erase", "Erase a contact"),
                        ],
                        max_length=7,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("asking", "Needs your answer"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("undone", "Undone"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=7,
                    ),
                ),
                ("step", models.CharField(max_length=7)),
                ("language", models.CharField(default="en", max_length=10)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(blank=True, max_length=255)),
                ("size", models.BigIntegerField(default=0)),
                ("options", models.JSONField(default=dict)),
                ("outcome", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("holder", models.CharField(blank=True, max_length=32)),
                ("lease_until", models.DateTimeField(null=True)),
                ("attempts", models.IntegerField(default=0)),
                ("command_key", models.CharField(blank=True, max_length=64)),
                ("phase", models.CharField(blank=True, max_length=10)),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(default=0)),
                ("rows_stored", models.BigIntegerField(default=0)),
                ("rows_digest", models.CharField(blank=True, max_length=64)),
                (
                    "user",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FilePart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("upload", "Upload"),
                            ("head", "Head"),
                            ("result", "Result"),
                            ("problems", "Problems"),
                            ("digests", "Digests"),
                            ("replaced", "Replaced"),
                        ],
                        max_length=8,
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="classifier.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LabelAction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("review", "Review desk"),
                            ("group", "Review desk, as a group"),
                            ("admin", "Admin"),
                            ("import", "Import"),
                            ("api", "API"),
                            ("example", "Example leads"),
                            ("undo", "Undo"),
                            ("delete", "Deleted"),
                        ],
                        max_length=7,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("advert", "Advert"),
                            ("price_fishing", "Price fishing"),
                            ("duplicate", "Duplicate"),
                            ("unreachable", "Unreachable"),
                            ("test", "Test"),
                            ("prohibited", "Prohibited"),
                            ("other", "Other"),
                        ],
                        max_length=13,
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=1000)),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="classifier.labelaction",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "token",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="classifier.token",
                    ),
                ),
            ],
            options={
                "verbose_name": "labelling step",
                "verbose_name_plural": "labelling steps",
            },
        ),
        migrations.CreateModel(
            name="Lead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(
                        blank=True,
                        max_length=200,
                        null=True,
                        unique=True,
                        validators=[classifier.models.validators.storable],
                        verbose_name="external id",
                    ),
                ),
                (
                    "product",
                    models.CharField(
                        blank=True,
                        db_default="",
                        default="",
                        max_length=1000,
                        validators=[classifier.models.validators.storable],
                        verbose_name="product",
                    ),
                ),
                (
                    "details",
                    models.TextField(blank=True, max_length=32000, null=True, verbose_name="details"),
                ),
                (
                    "quantity",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[classifier.models.validators.possible_quantity],
                        verbose_name="quantity",
                    ),
                ),
                (
                    "phone",
                    models.CharField(
                        blank=True,
                        db_default="",
                        default="",
                        max_length=100,
                        validators=[classifier.models.validators.storable],
                        verbose_name="phone",
                    ),
                ),
                (
                    "company",
                    models.CharField(
                        blank=True,
                        db_default="",
                        default="",
                        max_length=300,
                        validators=[classifier.models.validators.storable],
                        verbose_name="company",
                    ),
                ),
                ("posted_at", models.DateTimeField(blank=True, null=True, verbose_name="posted at")),
                ("in_lexicon", models.BooleanField(blank=True, null=True, verbose_name="Product in lexicon")),
                ("phone_verified", models.BooleanField(blank=True, null=True, verbose_name="Phone verified")),
                ("has_details", models.BooleanField(blank=True, null=True, verbose_name="Has details")),
                ("is_member", models.BooleanField(blank=True, null=True, verbose_name="Member")),
                (
                    "label",
                    models.CharField(
                        blank=True,
                        choices=[("real", "Real"), ("fake", "Fake")],
                        max_length=4,
                        null=True,
                        verbose_name="label",
                    ),
                ),
                ("in_lexicon_given", models.BooleanField(editable=False, null=True)),
                ("has_details_given", models.BooleanField(editable=False, null=True)),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        default=django.utils.timezone.now,
                        editable=False,
                        verbose_name="received at",
                    ),
                ),
                ("is_example", models.BooleanField(db_default=False, default=False, editable=False)),
                ("revision", models.IntegerField(db_default=0, default=0, editable=False)),
                (
                    "verdict",
                    models.CharField(
                        choices=[("real", "Real"), ("fake", "Fake"), ("review", "Needs review")],
                        editable=False,
                        max_length=6,
                        null=True,
                        verbose_name="verdict",
                    ),
                ),
                ("p_fake", models.FloatField(editable=False, null=True, verbose_name="P(fake)")),
                ("certainty", models.FloatField(editable=False, null=True)),
                (
                    "queue_reason",
                    models.CharField(
                        choices=[
                            ("doubtful", "Doubtful verdict"),
                            ("provisional", "Provisional verdict"),
                            ("disputed", "Disputed by an operator"),
                            ("random", "Random sample"),
                        ],
                        editable=False,
                        max_length=11,
                        null=True,
                        verbose_name="queued because",
                    ),
                ),
                ("random_share", models.FloatField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                (
                    "claimed_by",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "imported_by",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="classifier.job",
                    ),
                ),
                (
                    "label_action",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="classifier.labelaction",
                    ),
                ),
                (
                    "submitted_by",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="submitted by",
                    ),
                ),
            ],
            options={
                "verbose_name": "lead",
                "verbose_name_plural": "leads",
            },
        ),
        migrations.CreateModel(
            name="LabelEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.TextField(null=True, verbose_name="external id")),
                (
                    "old",
                    models.CharField(
                        choices=[("real", "Real"), ("fake", "Fake")],
                        max_length=4,
                        null=True,
                        verbose_name="old label",
                    ),
                ),
                (
                    "new",
                    models.CharField(
                        choices=[("real", "Real"), ("fake", "Fake")],
                        max_length=4,
                        null=True,
                        verbose_name="new label",
                    ),
                ),
                ("deleted", models.BooleanField(verbose_name="lead deleted")),
                ("created_at", models.DateTimeField(verbose_name="when")),
                ("model_version", models.BigIntegerField()),
                (
                    "action",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="classifier.labelaction",
                    ),
                ),
                (
                    "lead",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="label_events",
                        to="classifier.lead",
                    ),
                ),
            ],
            options={
                "verbose_name": "label change",
                "verbose_name_plural": "label history",
            },
        ),
        migrations.CreateModel(
            name="Dispute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "verdict",
                    models.CharField(
                        choices=[("real", "Real"), ("fake", "Fake"), ("review", "Needs review")],
                        max_length=6,
                        null=True,
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=1000)),
                (
                    "user",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "lead",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="disputes",
                        to="classifier.lead",
                    ),
                ),
            ],
            options={
                "verbose_name": "dispute",
                "verbose_name_plural": "disputes",
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("submission", models.CharField(max_length=64, null=True, unique=True)),
                ("result", models.JSONField()),
                (
                    "user",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "lead",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="classifier.lead",
                    ),
                ),
            ],
            options={
                "verbose_name": "check",
                "verbose_name_plural": "checks",
            },
        ),
        migrations.CreateModel(
            name="ListEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "list",
                    models.CharField(
                        choices=[("block", "Block list"), ("allow", "Allow list")],
                        default="block",
                        max_length=5,
                        verbose_name="list",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("phone", "Phone"), ("company", "Company"), ("phrase", "Phrase")],
                        default="phone",
                        max_length=7,
                        verbose_name="kind",
                    ),
                ),
                ("value", models.CharField(max_length=300, verbose_name="value")),
                ("reason", models.CharField(max_length=300, verbose_name="why")),
                ("expires_at", models.DateTimeField(blank=True, null=True, verbose_name="expires at")),
                (
                    "added_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="added at"
                    ),
                ),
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
                "verbose_name": "list entry",
                "verbose_name_plural": "block and allow lists",
            },
        ),
        migrations.CreateModel(
            name="Settings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "real_threshold",
                    models.FloatField(
                        default=0.2,
                        help_text="A lead with P(fake) at or below this is judged real.",
                        validators=[classifier.models.validators.share],
                        verbose_name="real at or below",
                    ),
                ),
                (
                    "fake_threshold",
                    models.FloatField(
                        default=0.8,
                        help_text="A lead with P(fake) at or above this is judged fake. Between the two, it needs review.",
                        validators=[classifier.models.validators.share],
                        verbose_name="fake at or above",
                    ),
                ),
                (
                    "alpha",
                    models.FloatField(
                        default=1.0,
                        help_text="Added to each count in the flag table, so that no probability is zero.",
                        validators=[classifier.models.validators.above_zero],
                        verbose_name="smoothing (α)",
                    ),
                ),
                (
                    "random_share",
                    models.FloatField(
                        default=0.02,
                        help_text="0.02 sends a random 2 in 100 to the queue, to measure accuracy on easy leads too.",
                        validators=[classifier.models.validators.share],
                        verbose_name="share of confident verdicts to review",
                    ),
                ),
                (
                    "phone_region",
                    models.CharField(
                        default="CN",
                        help_text="The country of phone numbers written without a country code.",
                        max_length=2,
                        validators=[classifier.models.settings.known_region],
                        verbose_name="phone region",
                    ),
                ),
                (
                    "site_id",
                    models.CharField(
                        default=classifier.models.settings.new_site_id, editable=False, max_length=8
                    ),
                ),
            ],
            options={
                "verbose_name": "settings",
                "verbose_name_plural": "settings",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="settings_one_row"),
                    models.CheckConstraint(
                        condition=models.Q(("alpha__gt", 0), ("alpha__lte", 1000000.0)), name="settings_alpha"
                    ),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(fields=["label", "id"], name="lead_label"),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                django.db.models.functions.comparison.Coalesce("posted_at", "created_at"), name="lead_date"
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("is_example", True)), fields=["label"], name="lead_example"
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("label", None), ("verdict", None)),
                fields=["label", "verdict", "id"],
                name="lead_unscored",
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("verdict__isnull", False)), fields=["verdict", "id"], name="lead_verdict"
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("queue_reason__isnull", False)),
                fields=["label", "id"],
                name="lead_queue_reason",
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("queue_reason__isnull", False)),
                fields=["label", "certainty", "id"],
                name="lead_certainty",
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("submitted_by__isnull", False)),
                fields=["submitted_by", "id"],
                name="lead_submitted_by",
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("imported_by__isnull", False)),
                fields=["imported_by"],
                name="lead_imported_by",
            ),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("claimed_by__isnull", False)),
                fields=["claimed_by"],
                name="lead_claimed_by",
            ),
        ),
        migrations.AddConstraint(
            model_name="lead",
            constraint=models.CheckConstraint(
                condition=models.Q(("label__in", ["real", "fake"])), name="lead_label_is_known"
            ),
        ),
        migrations.AddConstraint(
            model_name="listentry",
            constraint=models.CheckConstraint(
                condition=models.Q(("list", "block"), ("kind", "phone"), _connector="OR"),
                name="only_phones_are_allowed",
                violation_error_message="Only phones can be allowed, since anyone can type a trusted name.",
            ),
        ),
    ]
