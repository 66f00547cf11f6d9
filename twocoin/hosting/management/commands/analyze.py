"""Lists `analyze` among Django's commands. `twocoin analyze` itself runs without Django."""

import sys

from django.core.management.base import BaseCommand

from analytics.data_files.arguments import SUMMARY, build_parser
from analytics.data_files.command import main


class Command(BaseCommand):
    help = SUMMARY

    def print_help(self, prog_name: str, subcommand: str) -> None:
        build_parser().print_help()

    def run_from_argv(self, argv: list[str]) -> None:
        sys.exit(main(argv[2:]))
