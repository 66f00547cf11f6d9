from typing import Any

from django.core.management import BaseCommand

from surveys.invitations.voiding import void_invitations
from surveys.models import Installation
from twocoin.hosting.environment import fingerprint_key
from twocoin.hosting.startup import has_other_key


class Command(BaseCommand):
    help = "Accept the present secret key. Owners are logged out, and unused invitations are void."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        for survey in void_invitations(has_other_key()):
            self.stdout.write(f"{survey.owner} must invite people again to {survey.url}")
        Installation.objects.update(key_fingerprint=fingerprint_key())
        self.stdout.write(
            "The database now expects this secret key. Restart every process with it."
        )
