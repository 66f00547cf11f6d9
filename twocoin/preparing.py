"""Bring the database up to date, and give a new instance its first user."""

import os

from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.base import OutputWrapper
from django.utils.crypto import get_random_string


def prepare_instance(stdout: OutputWrapper) -> None:
    call_command("migrate", interactive=False, verbosity=0)
    if User.objects.exists():
        return
    chosen = os.environ.get("TWOCOIN_ADMIN_PASSWORD")
    password = chosen or get_random_string(20)
    User.objects.create_superuser("admin", password=password)
    if chosen:
        stdout.write("Created the user admin, with the password in TWOCOIN_ADMIN_PASSWORD.")
    else:
        stdout.write(f"Created the user admin. Its password, shown only now: {password}")
