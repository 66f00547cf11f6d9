"""Make 100,000 invitations on a real server, and see what respondents notice of it.

Run from the project's root: python -m benchmarks.invitations
"""

from benchmarks import workbench  # noqa: F401  # isort: skip

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.instance import Instance, connect
from tests.mail import MailServer, make_addresses
from tests.servers import wait_for

COUNT = 100_000


def watch(instance, name, job):
    """While the job runs, one respondent after another answers a second survey."""
    slug, waits = instance.open_survey(), []
    start = time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lambda: (job(), time.perf_counter() - start)[1])
        while not running.done():
            sent = time.perf_counter()
            instance.submit(slug, {"tabs": 1}).raise_for_status()
            waits.append(1000 * (time.perf_counter() - sent))
            time.sleep(0.02)
    print(
        f"{name}: {running.result():.1f} s. {len(waits)} responses meanwhile waited "
        f"{statistics.median(waits):.0f} ms (median) and at most {max(waits):.0f} ms"
    )


def main(instance, owner, mail_server):
    def post(slug, route, **request):
        return owner.post(f"surveys/{slug}/invitations/{route}", **request).raise_for_status()

    def download(format):
        slug = instance.open_survey(access="invitation")
        return lambda: post(slug, "", json={"count": COUNT, "format": format})

    def mail():
        slug = instance.open_survey(access="invitation")
        roster = "\n".join(["email", *make_addresses(COUNT)])
        read = post(slug, "roster/", files={"file": ("staff.csv", roster)}).json()
        post(slug, "mail/", json={"addresses": read["addresses"]})
        wait_for(lambda: mail_server.mails)

    watch(instance, "Idle", lambda: time.sleep(3))
    watch(instance, "As CSV", download("csv"))
    watch(instance, "As XLSX", download("xlsx"))
    watch(instance, "From a roster to the first mail", mail)
    before = len(mail_server.mails)
    watch(instance, "Sending", lambda: time.sleep(12))
    print(f"{(len(mail_server.mails) - before) / 12:.0f} mails a second")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        MailServer() as server,
        Instance(Path(folder), EMAIL_URL=server.url) as served,
        connect(served.api.base_url) as client,
    ):
        client.headers = served.api.headers
        main(served, client, server)
