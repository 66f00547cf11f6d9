from surveys.models import Ballot
from tests.browser.answering import answer_survey


def test_two_people_answer_on_one_device(page, live_server, survey):
    for _ in range(2):
        sent = answer_survey(page, f"{live_server.url}/s/{survey.slug}/", {"tabs": 1, "team": 2})
        assert sent["answers"]["team"] == 2
    assert Ballot.objects.count() == 2
