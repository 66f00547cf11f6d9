from argparse import ArgumentParser
from typing import Any

from axes.utils import reset as reset_lockout
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from surveys.accounts.single_sign_on.fresh_logins import confirms_with_code, make_setup_password
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.accounts.two_factor import turn_off_two_factor


class Command(BaseCommand):
    help = "Let a user try to log in again after too many wrong attempts."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--two-factor", action="store_true", help="also turn off their two-factor login"
        )

    def handle(self, *, username: str, two_factor: bool, **_: Any) -> None:
        user = User.objects.filter(username=username).first()
        if user is None:
            raise CommandError(f"There is no user named {username!r}.")
        reset_lockout(username=username)
        if two_factor:
            turn_off_two_factor(user, None)
        self.stdout.write(f"{username} can log in again.")
        if two_factor and confirms_with_code() and uses_provider(user):
            self.stdout.write(f"Their setup password works for a day: {make_setup_password(user)}")
