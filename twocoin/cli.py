"""The `twocoin` command, which is `manage.py` under another name."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["analyze"]:
        # A file needs no data folder or database, and Django takes half a second to load.
        from analytics.offline.command import main as analyze

        sys.exit(analyze(sys.argv[2:]))

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twocoin.settings")
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        settings.INSTALLED_APPS  # noqa: B018  Django would hide a bad setting behind its effects.
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"twocoin: {error}")
