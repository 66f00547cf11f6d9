from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from surveys.accounts.credentials import create_token


class Command(BaseCommand):
    help = "Print a new API token for a user."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--read-only", action="store_true", help="allow GET requests only")

    def handle(self, *, username: str, read_only: bool, **_: Any) -> None:
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(f"There is no active user named {username!r}.")
        self.stdout.write(create_token(user, "Made on the command line", read_only))
