import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from surveys.ballot_box import counting, group_commit
from surveys.ballot_box.casting import AlreadyStored, cast_ballots, digest_token
from surveys.ballot_box.group_commit import GroupCommit
from surveys.ballot_box.submissions import Submission
from surveys.models import Ballot, Receipt
from surveys.models.tally import Tally
from tests.helpers import cast, finish, payload


def run(coroutine):
    """In a thread, since Playwright may have left its event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def commit_behind_a_slow_one(items, giving_up=()):
    """Return the later batches that were tried, and each item's outcome."""
    batches, disk = [], threading.Semaphore(0)

    def store(key, batch):
        batches.append(batch)
        if batch == ["slow"]:
            disk.acquire()
        if "bad" in batch:
            raise ValueError(key)
        if "outage" in batch:
            raise OSError(key)

    async def send(commits):
        slow = asyncio.create_task(commits.commit("survey", "slow"))
        while not batches:
            await asyncio.sleep(0.001)
        assert await commits.commit("another survey", "free") is None
        calls = {item: asyncio.create_task(commits.commit("survey", item)) for item in items}
        await asyncio.sleep(0.01)
        for item in giving_up:
            calls.pop(item).cancel()
        answered_early = slow.done()
        disk.release()
        assert not answered_early
        return await asyncio.gather(*calls.values())

    with ThreadPoolExecutor(2) as writers:
        outcomes = run(send(GroupCommit(store, writers, shared_faults=(OSError,))))
    return batches[2:], outcomes


def test_what_arrives_during_a_commit_shares_the_next():
    assert commit_behind_a_slow_one(["a", "b", "c"]) == ([["a", "b", "c"]], [None] * 3)


def test_a_bad_item_fails_alone():
    batches, outcomes = commit_behind_a_slow_one(["a", "b", "bad", "c"])

    assert [batch for batch in batches if "bad" not in batch] == [["a", "b"], ["c"]]
    assert [repr(each) for each in outcomes] == ["None", "None", "ValueError('survey')", "None"]


def test_an_outage_fails_the_whole_batch_at_the_first_try():
    batches, outcomes = commit_behind_a_slow_one(["a", "outage"])

    assert batches == [["a", "outage"]]
    assert [type(outcome) for outcome in outcomes] == [OSError, OSError]


def test_one_who_gives_up_does_not_strand_the_others():
    assert commit_behind_a_slow_one(["a", "b"], giving_up=["a"]) == ([["a", "b"]], [None])


def test_a_full_queue_refuses_and_stores_nothing_more(monkeypatch):
    monkeypatch.setattr(group_commit, "MAX_WAITING", 2)

    batches, (stored, refused) = commit_behind_a_slow_one(["a", "b"])

    assert (batches, stored, refused.status) == ([["a"]], None, 503)


@pytest.mark.django_db(transaction=True)
def test_retries_reused_invitations_and_bad_answers_in_one_batch_get_their_own_replies(make_survey):
    survey = make_survey(access="invitation")
    for token in ("retried", "reused"):
        survey.invitations.create(digest=digest_token(survey.pk, token))
    bodies = [payload({"tabs": 7}, invitation="retried")]
    bodies += [payload({"tabs": 1}, invitation="retried")] * 3
    bodies += [payload({"tabs": 0}, invitation="reused") for _ in range(3)]

    async def send(commits):
        calls = [commits.commit(survey.slug, Submission.from_fields(body)) for body in bodies]
        return await asyncio.gather(*calls)

    with ThreadPoolExecutor(1) as writer:
        outcomes = run(send(GroupCommit(cast_ballots, writer)))
        writer.submit(lambda: connection.close())

    assert [outcome and getattr(outcome, "code", type(outcome)) for outcome in outcomes] == [
        "wrong_value",
        *[None, AlreadyStored, AlreadyStored],
        *[None, "invitation_invalid", "invitation_invalid"],
    ]
    assert Ballot.objects.count() == Receipt.objects.count() == 2


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("responses", [19, 20, 21, 35, 64])
def test_a_large_backlog_is_counted_in_steps_of_at_least_min_group(survey, monkeypatch, responses):
    monkeypatch.setattr(counting, "MAX_BATCH", 20)
    steps, fold = [], counting._fold_batch
    monkeypatch.setattr(counting, "_fold_batch", lambda s: steps.append(fold(s)) or steps[-1])
    cast(survey, {"tabs": 1}, times=responses)

    finish(survey)

    assert Tally.objects.get().counted == responses
    assert all(survey.min_group <= step <= 20 for step in steps if step)
