from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from classifier.management import base
from classifier.models import Token
from classifier.services.site import api_tokens


class Command(base.Command):
    help = "Make an API token and print it. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--scope", choices=Token.Scope.values, default=Token.Scope.SUBMIT.value)

    def handle(self, *args: Any, **options: Any) -> None:
        token = Token(name=options["name"], scope=options["scope"])
        try:
            token.clean_fields(exclude=["digest"])
        except ValidationError as error:
            raise CommandError(f"name: {error.messages[0]}") from error
        self.stdout.write(api_tokens.issue(token))
