"""Store an instance for later releases to open: `python -m tests.releases 1.1`."""

import os
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.releases.storing import store_release  # noqa: E402

store_release(sys.argv[1])
