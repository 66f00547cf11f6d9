from getpass import getuser
from typing import Any

from django.conf import settings
from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from surveys.accounts.colleagues import finish_reset
from surveys.accounts.single_sign_on.identities import uses_provider


class Command(changepassword.Command):
    help = "Set a user's password. Their sessions, API tokens and any lockout end."

    def handle(self, *args: Any, **options: Any) -> str:
        done = super().handle(*args, **options)
        account = User.objects.get(username=options["username"] or getuser())
        lines = [f"{done}. Their API tokens are revoked."]
        if uses_provider(account):
            lines.append("The account is no longer linked to single sign-on.")
        if not settings.PASSWORD_LOGIN:
            lines.append("The password works once Twocoin runs with TWOCOIN_PASSWORD_LOGIN=on.")
        finish_reset(None, account)
        return "\n".join(lines)
