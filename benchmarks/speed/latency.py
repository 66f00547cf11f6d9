"""How long an otherwise idle Twocoin keeps one person waiting."""

import random
import statistics
import time
from contextlib import suppress

import httpx

from benchmarks.speed.contenders import NUMBERS, open_survey
from tests.instance import count_backlog
from tests.servers import wait_for

# Straight into the ballot box, since a million requests would take minutes. The count is real.
_ADD_BALLOTS = """
import random
from surveys.models import Ballot, Survey
survey = Survey.objects.get(slug={slug!r})
for _ in range({count} // 1000):
    Ballot.objects.bulk_create(
        Ballot(random.getrandbits(63), survey.pk, bytes(random.choices((0, 1), k={width})))
        for _ in range(1000)
    )
"""


def time_results(instance, sizes):
    """For each number of responses, the median milliseconds of a request for live results."""
    slugs = [open_survey(instance) for _ in sizes]
    for slug, count in zip(slugs, sizes, strict=True):
        instance.run("shell", "-c", _ADD_BALLOTS.format(slug=slug, count=count, width=len(NUMBERS)))
        wait_for(lambda slug=slug: count_backlog(instance.results(slug)) < 0, seconds=600)
        assert instance.results(slug)["received"] == count
    rounds = [[_time(instance.results, slug) for slug in slugs] for _ in range(200)]
    return [1000 * statistics.median(times) for times in zip(*rounds, strict=True)]


def time_new_results(instance, trials):
    """The slowest of the waits from the response that completes a batch to its results."""
    waits = []
    for _ in range(trials):
        slug = open_survey(instance)
        time.sleep(random.random())  # Land anywhere between two sweeps.
        for _ in range(10):  # Five to count and five to stay behind.
            instance.submit(slug, {f"q{number}": 1 for number in NUMBERS}).raise_for_status()
        waits.append(_time(_poll, lambda slug=slug: instance.results(slug)["counted"]))
    return max(waits)


def time_start(instance, trials):
    """The median seconds from the command to a survey's page."""
    page = f"/s/{open_survey(instance)}/"

    def is_served():
        with suppress(httpx.TransportError):
            return instance.http.get(page).is_success

    waits = []
    for _ in range(trials):
        instance.stop()
        waits.append(_time(instance.launch) + _time(_poll, is_served))
    return statistics.median(waits)


def _poll(check):
    wait_for(check, pause=0.02)


def _time(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start
