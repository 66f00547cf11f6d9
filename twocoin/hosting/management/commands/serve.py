"""`twocoin.cli` starts `serve` before Django loads. This lists it in `twocoin help`."""

from argparse import ArgumentParser

from django.core.management import BaseCommand

from twocoin.hosting import supervisor


class Command(BaseCommand):
    help = supervisor.DESCRIPTION

    def add_arguments(self, parser: ArgumentParser) -> None:
        supervisor.add_arguments(parser)
