"""Hold the load, and watch memory and the ballots that wait."""

import time

from benchmarks.speed.contenders import enter_twocoin, start_twocoin
from benchmarks.speed.load import finish_load, measure_megabytes, start_load
from tests.instance import count_backlog

REPORTS = 10


def soak(stack, seconds, workers):
    with start_twocoin(stack, workers) as instance:
        contender = enter_twocoin(instance)
        slug = contender.page_url.split("/")[-2]
        wrk = start_load(contender.submit_url, seconds, contender.form)
        print("| Seconds | Received | A second | Memory, MB | Backlog past the threshold, s |")
        print("|---|---|---|---|---|")
        start, received = time.monotonic(), 0
        for report in range(1, REPORTS + 1):
            excess = 0
            while time.monotonic() < start + report * seconds / REPORTS:
                results = instance.results(slug)
                excess = max(excess, count_backlog(results))
                time.sleep(0.25)
            rate = (results["received"] - received) / (seconds / REPORTS)
            received = results["received"]
            print(
                f"| {report * seconds / REPORTS:.0f} | {received:,} | {rate:,.0f} "
                f"| {measure_megabytes(instance.process):.0f} | {excess / rate:.1f} |",
                flush=True,
            )
        load = finish_load(wrk)
        start = time.monotonic()
        counted = instance.close_survey(slug)["counted"]
        print(
            f"\n{load.replies - load.failures:,} acknowledged, {load.failures} failed, p99 "
            f"{load.p99_ms:.0f} ms. {counted:,} counted, final {time.monotonic() - start:.1f} s "
            "after closing."
        )
        assert counted >= load.replies - load.failures, "An acknowledged response was lost."
