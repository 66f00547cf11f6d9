"""How long an owner waits for a public report of a million responses.

Run from the project's root: python -m benchmarks.publishing
"""

from benchmarks import workbench  # isort: skip

import tempfile
from pathlib import Path

from django.conf import settings

from tests.instance import SQLITE, Instance
from tests.servers import wait_for

PRIVATE, CHOICES = 40, [8] * 12
CASES = {
    "12 tables of counts, in a worker that has yet to load OpenDP": {},
    "40 breakdowns by one question": {
        "tables": [{"question": f"q{number}", "by": ["b0"]} for number in range(PRIVATE)]
    },
    "10 breakdowns by two questions": {
        "tables": [{"question": f"q{number}", "by": ["b0", "b1"]} for number in range(10)]
    },
}


def publish(instance, survey, fields):
    """From the request to the whole page, through a real server and its worker's next sweep."""
    reply = instance.api.post(f"surveys/{survey.slug}/publication/", json=fields)
    links = reply.raise_for_status().json()
    wait_for(lambda: instance.http.get(links["json_url"]).json()["ready"])
    instance.http.get(links["url"]).raise_for_status()


if __name__ == "__main__":
    survey = workbench.make_final_survey(PRIVATE, CHOICES, counted=1_000_000)
    workbench.OWNER.username, workbench.OWNER.is_staff = "admin", True
    workbench.OWNER.save()
    with (
        tempfile.TemporaryDirectory() as folder,
        Instance(Path(folder), **SQLITE, TWOCOIN_DATA_DIR=str(settings.DATA_DIR)) as instance,
    ):
        instance.close_survey(instance.open_survey())  # By then the worker has started.
        for name, fields in CASES.items():
            print(f"| {name} | {workbench.time_once(publish, instance, survey, fields):.1f} s |")
