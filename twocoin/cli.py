"""The `twocoin` command, which is `manage.py` under another name."""

import os
import sys

OVERVIEW = """\
usage: twocoin COMMAND

  serve     run the web server and the worker
  demo      add two example surveys
  token     print a new API token for a user
  backup    copy a SQLite instance while it runs
  analyze   analyse a file of randomized answers

`twocoin COMMAND --help` explains one. `twocoin help` lists Django's commands, which work too."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(OVERVIEW)
        return
    if sys.argv[1:] == ["--version"]:
        from importlib.metadata import version

        print(version("twocoin"))
        return
    if sys.argv[1:2] == ["analyze"]:
        # A file needs no data folder or database, and Django takes half a second to load.
        # NumPy's idle threads would only slow the start. It reads this as it is imported.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from analytics.data_files.command import main as analyze

        sys.exit(analyze(sys.argv[2:]))

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twocoin.settings")
    from django.core.exceptions import ImproperlyConfigured

    try:
        if sys.argv[1:2] == ["serve"]:
            from twocoin.hosting.supervisor import main as serve

            serve(sys.argv[2:])
        else:
            _run_django_command()
    except ImproperlyConfigured as error:
        sys.exit(f"twocoin: {error}")


def _run_django_command() -> None:
    from django.conf import settings
    from django.core.management import execute_from_command_line

    from twocoin.hosting.database_errors import explain_database_faults

    settings.INSTALLED_APPS  # noqa: B018  Django would hide a bad setting behind its effects.
    with explain_database_faults():
        execute_from_command_line()
