"""Promise 4: an acknowledged response is counted exactly once."""

import itertools
from concurrent.futures import ThreadPoolExecutor

from tests.helpers import payload
from tests.instance import Instance


def test_parallel_repeats_during_counting_and_closing_count_once_each(tmp_path):
    with Instance(tmp_path, arguments=["--workers", "2"]) as instance:
        slug = instance.open_survey()
        bodies = [payload({"tabs": number % 2}) for number in range(600)]
        sent = itertools.count()

        def send(body):
            if next(sent) == 900:
                instance.api.post(f"surveys/{slug}/close/").raise_for_status()
            return body["id"], instance.http.post(f"/s/{slug}/submit", json=body).status_code

        with ThreadPoolExecutor(12) as pool:
            replies = list(pool.map(send, [body for body in bodies for _ in range(3)]))
        results = instance.wait_until_final(slug)

    assert {status for _, status in replies} == {200, 201, 409}
    acknowledged = {id for id, status in replies if status != 409}
    assert sorted(id for id, status in replies if status == 201) == sorted(acknowledged)
    tabs = results["questions"][0]
    assert results["received"] == results["counted"] == tabs["n"] == len(acknowledged)
    assert tabs["yes"] == sum(b["answers"]["tabs"] for b in bodies if b["id"] in acknowledged)
