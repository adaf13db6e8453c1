"""The background worker. Any number may run: jobs and chores are claimed in the database."""

import logging
import threading
from collections.abc import Callable

from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from classifier import scratch
from classifier.learning import examples, learner, live, weights
from classifier.models import Lead, sql
from classifier.search import index
from classifier.services.alerts import watching
from classifier.services.campaigns import noticing
from classifier.services.checking import activity, rescoring
from classifier.services.feed import events, webhooks
from classifier.services.jobs import chores, leases, steps, stored_files
from classifier.services.reports import model_report, overview, period_requests
from classifier.services.rules import editing
from classifier.services.site import site_fields

logger = logging.getLogger("leadcheck.worker")
_REST_SECONDS = 0.5
_MOST_ROUNDS = 3  # on a busy site there is always more


def run_a_job() -> bool:
    if run := leases.take_next():
        logger.info("job %d: %s", run.job.pk, run.job.step)
        steps.execute(run)
        logger.info("job %d: %s", run.job.pk, run.job.state)
    return run is not None


def keep_learning() -> bool:
    """What a reviewer is waiting for. True if there is more to do at once."""
    if leases.an_import_is_running():
        return False  # it learns as it goes, and would only be slowed by company
    learner.drain()
    examples.settle()
    if weights.refit_is_due():
        chores.do_if_due("weights", live.status(None).stamp, weights.refit)
    live.compact()
    rescoring.score_new_leads()
    chores.do_if_due("rescore recent", rescoring.basis(), rescoring.rescore_recent)
    chores.do_if_due("rescore queue", rescoring.basis(), lambda: rescoring.rescore(Lead.objects.in_queue()))
    return any([events.number_some(), index.index_some()])


def keep_sighting() -> bool:
    return not leases.an_import_is_running() and activity.keep_up()


def post_the_feed() -> bool:
    webhooks.start_due()
    return False


def _tidy() -> None:
    stored_files.delete_old_files()
    period_requests.forget_old_answers()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()


def do_slow_chores() -> bool:
    scratch.sweep()
    if not leases.an_import_is_running():
        rescoring.follow_the_lexicon()
        chores.do_if_due("rule keys", (sql.stamp("settings"), sql.stamp("rules")), editing.renew_keys)
        model_report.refresh_if_due()
        chores.do_if_due("rescore all", rescoring.basis(), lambda: rescoring.rescore(Lead.objects.all()))
        overview.refresh_if_due()
        chores.do_if_due("tidy", timezone.now().strftime("%F %H"), _tidy)
    return False


DUTIES = (
    run_a_job,
    site_fields.clear_some,
    keep_sighting,
    keep_learning,
    noticing.keep_watch,
    do_slow_chores,
)
# These only look at what the others have done, so `catch_up` leaves them to the end.
_OBSERVERS = (post_the_feed, period_requests.answer_those_waiting, watching.keep_watch)


def catch_up() -> None:
    """Do all that is due, and return. One duty's work may make another's due, so they go round again."""
    for _ in range(_MOST_ROUNDS):
        before = rescoring.basis(), sql.stamp("lexicon")
        for duty in DUTIES:
            chores.end_rests()
            while duty():
                pass
        rescoring.score_new_leads()
        if before == (rescoring.basis(), sql.stamp("lexicon")):
            break
    for sender in webhooks.start_due():
        sender.join()
    period_requests.answer_those_waiting()
    watching.catch_up()


def _keep_doing(duty: Callable[[], bool], stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            if not duty():
                stop.wait(_REST_SECONDS)
        except Exception:
            logger.exception("%s failed, and will be tried again", duty.__name__)
            connection.close()
            stop.wait(5)


def run_until(stop: threading.Event) -> None:
    """Each duty has a thread, so that a long one holds up no other. All are safe to cut off."""
    for duty in (*DUTIES, *_OBSERVERS):
        threading.Thread(target=_keep_doing, args=(duty, stop), daemon=True).start()
    stop.wait()
