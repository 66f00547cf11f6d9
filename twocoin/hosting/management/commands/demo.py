from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from analytics.examples import add_closed_example, add_open_example
from surveys.admin.pages import get_home_url
from twocoin.hosting.startup import prepare_instance


class Command(BaseCommand):
    help = "Add two example surveys for the first superuser, and print their links."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        prepare_instance()
        owner = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
        if owner is None:
            raise CommandError("The examples need an owner: run `twocoin createsuperuser` first.")
        opened, closed = add_open_example(owner), add_closed_example(owner)
        self.stdout.write(f"Answer the open example: {opened.url}")
        self.stdout.write(f"Watch its results: {settings.BASE_URL}{get_home_url(opened)}")
        groups = reverse("survey:groups", args=[closed.pk])
        self.stdout.write(f"Read the closed example, group by group: {settings.BASE_URL}{groups}")
        self.stdout.write(f"The links work while `twocoin serve` runs. Log in as {owner}.")
