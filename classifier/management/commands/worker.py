import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from classifier.management import base
from classifier.services.jobs import worker


class Command(base.Command):
    help = "Do the background work. The start command runs one of these for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="do what is due, and exit")
        parser.add_argument("--until-input-ends", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["once"]:
            worker.catch_up()
            return
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())

        def watch_parent() -> None:
            os.read(sys.stdin.fileno(), 1)
            stop.set()

        if options["until_input_ends"]:
            threading.Thread(target=watch_parent, daemon=True).start()
        worker.run_until(stop)
        os._exit(0)  # without waiting for a duty that is in the middle of something
