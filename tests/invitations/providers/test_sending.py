"""Invitations through a provider's API keep the retries and refusals of SMTP."""

import re

import pytest

from surveys.invitations.mail import mailings
from surveys.invitations.mail.letters import Letter
from surveys.invitations.mail.sending import RETRY_SECONDS
from surveys.models import Mailing, Undelivered
from tests.instance import Instance
from tests.invitations.providers.stand_in import HANG_UP, KEY, Provider, write_certificate
from tests.invitations.working import FIRST, PEOPLE, work, work_later
from tests.servers import free_port, wait_for
from twocoin.hosting.environment import read_mail

SENDER = "Équipe RH <surveys@example.org>"
both = pytest.mark.parametrize("name", ["mailgun", "postmark"])
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return str(write_certificate(tmp_path_factory.mktemp("tls") / "provider.pem"))


@pytest.fixture
def name():
    return "postmark"


@pytest.fixture
def use_url(settings, monkeypatch):
    def use(url):
        monkeypatch.setenv("EMAIL_URL", url)
        for name, value in read_mail().items():
            setattr(settings, name, value)

    return use


@pytest.fixture
def provider(name, certificate, use_url, survey, owner, settings, monkeypatch):
    """The stand-in, with six invitations queued for it."""
    with Provider(name, certificate) as server:
        monkeypatch.setenv("TWOCOIN_MAIL_FROM", SENDER)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", certificate)
        settings.MAIL_ENABLED, settings.DEFAULT_FROM_EMAIL = True, SENDER
        use_url(server.url)
        mailings.mail_invitations(survey, owner, PEOPLE, Letter("Ça va ? {{x}}", "<b>Hi</b> & bye"))
        yield server


def read_progress():
    (mailing,) = mailings.list_progress(Mailing.objects.get().survey)
    return mailing.sent, mailing.waiting, mailing.failed


def read_problem():
    return Mailing.objects.get().problem


def find_code(mail):
    return re.search(r"http\S+#(\S+)", mail.text)[1]


def postmark_error(code, message):
    return 422, {"ErrorCode": code, "Message": message}


@pytest.mark.parametrize(
    ("name", "path", "tracking"),
    [
        (
            "mailgun",
            "/v3/example.org/messages",
            {"o:tracking-clicks": "no", "o:tracking-opens": "no"},
        ),
        ("postmark", "/email", {"TrackLinks": "None", "TrackOpens": False}),
    ],
)
def test_each_person_gets_plain_text_with_their_own_link_and_no_tracking(provider, path, tracking):
    work()

    assert read_progress() == (6, 0, 0)
    assert [mail.to for mail in provider.mails] == PEOPLE
    assert len(set(map(find_code, provider.mails))) == 6
    for mail in provider.mails:
        assert (mail.path, mail.sender, mail.subject) == (path, SENDER, "Ça va ? {{x}}")
        assert mail.text.startswith("<b>Hi</b> & bye\n")
        assert mail.headers["Auto-Submitted"] == "auto-generated"
        assert tracking.items() <= mail.fields.items()
        assert not [field for field in mail.fields if "html" in field.lower()]


@slow
@pytest.mark.parametrize("name", ["mailgun"])
def test_mailgun_can_send_from_a_domain_other_than_the_senders(provider, use_url):
    use_url(f"{provider.url}/mg.example.org")
    work()
    assert {mail.path for mail in provider.mails} == {"/v3/mg.example.org/messages"}


@pytest.mark.parametrize(("path", "stream"), [("", None), ("/broadcast", "broadcast")])
def test_postmark_sends_through_the_stream_that_is_named(provider, use_url, path, stream):
    use_url(provider.url + path)
    work()
    assert [mail.fields.get("MessageStream") for mail in provider.mails] == [stream] * 6


@slow
@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("mailgun", (400, {"message": "to parameter is not a valid address. please check"})),
        ("mailgun", (403, {"message": "This sender is not allowed to send there"})),
        ("postmark", postmark_error(300, f"Invalid 'To' address: '{FIRST}'.")),
        (
            "postmark",
            postmark_error(406, f"Found inactive addresses: {FIRST}. Inactive recipients"),
        ),
        ("postmark", postmark_error(406, "This address, in words that Anymail does not know")),
    ],
)
def test_a_refused_address_fails_at_once_and_alone(provider, reply):
    provider.on_mail = lambda mail: reply if mail.to == FIRST else None
    work()

    assert (read_progress(), read_problem()) == ((5, 0, 1), "")
    assert Undelivered.objects.get().reason == f"{reply[0]} {[*reply[1].values()][-1]}"


@slow
@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("mailgun", (429, {"message": "Too many requests"}), "slow down"),
        ("mailgun", (403, {"message": f"Not allowed to send to {PEOPLE[5]}"}), "Not allowed"),
        ("mailgun", (404, {"message": "Domain not found: example.org"}), "Domain not found"),
        ("postmark", postmark_error(400, "Sender signature not found"), "Sender signature"),
        ("postmark", postmark_error(405, "Out of credits"), "Out of credits"),
        ("postmark", (503, "Maintenance"), "not available"),
        ("postmark", (500, "Internal error"), "Internal error"),
        ("postmark", (200, "<html>Some other site</html>"), "Some other site"),
    ],
)
def test_the_providers_trouble_stops_a_mailing_fails_nobody_and_passes(provider, reply, cause):
    provider.on_mail = lambda mail: reply if provider.mails else None
    for _ in range(len(RETRY_SECONDS) + 2):
        work_later()
    assert read_progress() == (1, 5, 0)
    assert cause in read_problem()
    assert "@" not in read_problem()

    provider.on_mail = lambda mail: None
    work_later()
    assert (read_progress(), read_problem()) == ((6, 0, 0), "")
    assert sorted(mail.to for mail in provider.mails) == PEOPLE


@slow
@pytest.mark.parametrize("reply", [(500, "Internal error"), HANG_UP])
def test_trouble_with_one_mail_is_tried_five_more_times_with_the_same_link(provider, reply):
    codes = []

    def refuse_the_first(mail):
        if mail.to == FIRST:
            codes.append(find_code(mail))
            return reply
        return None

    provider.on_mail = refuse_the_first
    for _ in range(len(RETRY_SECONDS) + 3):
        work_later()

    assert read_progress() == (5, 0, 1)
    assert codes == codes[:1] * 6


@slow
@both
def test_a_wrong_key_is_named_and_never_shown(provider):
    provider.key = "another"
    work()

    assert "refused the key in EMAIL_URL" in read_problem()
    assert KEY not in read_problem()
    assert (read_progress(), Undelivered.objects.count()) == ((0, 6, 0), 0)


@slow
def test_a_reply_that_quotes_the_link_is_stored_without_its_code(provider):
    codes = []

    def quote_the_link(mail):
        codes.append(find_code(mail))
        return postmark_error(300, f"Spam: #{codes[-1]}")

    provider.on_mail = quote_the_link
    work()

    stored = read_problem() + str(list(Undelivered.objects.values_list("reason")))
    assert "Spam" in stored
    assert not [code for code in codes if code in stored]


@slow
def test_a_provider_that_is_down_uses_up_no_addresss_tries(provider, use_url):
    use_url(f"postmark://{KEY}@127.0.0.1:{free_port()}")
    work()

    assert "cannot be reached" in read_problem()
    assert (read_progress(), Undelivered.objects.count()) == ((0, 6, 0), 0)


@slow
def test_nothing_is_sent_without_a_trusted_certificate(provider, monkeypatch, tmp_path):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(write_certificate(tmp_path / "other.pem")))
    work()

    assert "certificate that cannot be trusted" in read_problem()
    assert (read_progress(), provider.mails) == ((0, 6, 0), [])


@slow
@pytest.mark.any_database
def test_a_served_instance_mails_links_that_work_once_and_logs_no_address(certificate, tmp_path):
    with Provider("postmark", certificate) as server:
        mail = {"EMAIL_URL": server.url, "TWOCOIN_MAIL_FROM": SENDER}
        with Instance(tmp_path, REQUESTS_CA_BUNDLE=certificate, **mail) as instance:
            slug = instance.open_survey(access="invitation")
            instance.api.post(f"surveys/{slug}/invitations/mail/", json={"addresses": PEOPLE})
            wait_for(lambda: len(server.mails) == 6)
            code = find_code(server.mails[0])
            replies = [instance.submit(slug, {"tabs": 1}, invitation=code) for _ in range(2)]

    assert [reply.status_code for reply in replies] == [201, 403]
    assert "@" not in instance.log
