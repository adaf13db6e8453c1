"""What happens around a migration, and after a lead is saved."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from classifier.learning import learner, schema, store
from classifier.models import Settings, sql


def pending_migrations() -> list[Any]:
    executor = MigrationExecutor(connection)
    return executor.migration_plan(executor.loader.graph.leaf_nodes())


def before_migrate(plan: Sequence[Any], **kwargs: Any) -> None:
    # SQLite rebuilds a table to alter it, which loses its triggers or fails on them.
    if plan:
        schema.drop_triggers()


def after_migrate(plan: Sequence[Any] | None = None, **kwargs: Any) -> None:
    if any(migration.app_label == "classifier" for migration, _ in pending_migrations()):
        return
    was_flushed = plan is None
    with transaction.atomic():
        if was_flushed or not schema.is_installed():
            schema.install(store.new_stamp())
        if was_flushed:  # emptying the leads fired their triggers
            sql.run("DELETE FROM classifier_event")
        Settings.load()
    learner.drain()


def learn_on_commit(**kwargs: Any) -> None:
    # The change is safely logged, so a failure here must not look like a failed save.
    transaction.on_commit(lambda: learner.drain(learner.BACKLOG_BOUND), robust=True)
