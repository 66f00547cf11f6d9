import pytest

from tests.invitations.working import PEOPLE
from tests.mail import MailServer


@pytest.fixture
def survey(make_survey):
    return make_survey(access="invitation")


@pytest.fixture
def routes(survey):
    return f"/api/v1/surveys/{survey.slug}/invitations/"


@pytest.fixture
def pages(survey):
    return f"/admin/surveys/survey/{survey.pk}/invitations/"


@pytest.fixture
def mail_server(settings):
    with MailServer() as server:
        settings.MAIL_ENABLED = True
        settings.EMAIL_BACKEND = "surveys.invitations.mail.smtp.SmtpBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


@pytest.fixture
def progress(api, routes, mail_server):
    """Queue the invitations, and give a function that reads the latest mailing's progress."""
    assert api.post(f"{routes}mail/", {"addresses": PEOPLE}).status_code == 202

    def read():
        mailing = api.get(routes).json()["mailings"][-1]
        return mailing["sent"], mailing["waiting"], mailing["failed"]

    return read
