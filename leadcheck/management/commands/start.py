import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.urls import reverse

from classifier import scratch
from classifier.services.site import setup, upgrade
from leadcheck import serving


class Command(BaseCommand):
    help = "Set up or upgrade the installation, and serve it with a background worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves other computers too")
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, 4))
        parser.add_argument("--no-worker", action="store_true", help="where workers are run separately")

    def handle(self, *args: Any, **options: Any) -> None:
        with serving.claimed_address(options["host"], options["port"]) as address:
            self._start(address, options)

    def _start(self, address: str, options: dict[str, Any]) -> None:
        scratch.sweep()
        serving.allow_host(options["host"])
        if saved := upgrade.migrate(settings.DATA_DIR / "backups"):
            self.stdout.write(f"The database was upgraded. Its backup is {saved}")
        url = settings.PUBLIC_URL or serving.url_of(options["host"], options["port"])
        greeting = f"leadcheck is running at {url}/ (Ctrl+C stops it). Data: {settings.DATA_DIR}"
        if setup.is_needed():
            link = url + reverse("setup", args=[setup.link_key()])
            greeting += f"\nOpen this link to create the first admin; it works once:\n  {link}"
        serving.serve(
            address, options["port"], max(options["processes"], 1), not options["no_worker"], greeting
        )
