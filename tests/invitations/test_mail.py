"""The worker's functions, against a real mail server."""

import email
from datetime import timedelta
from email.header import decode_header, make_header

import pytest
from django.utils import timezone

from surveys.authoring.lifecycle import close_survey, open_survey, pause_survey
from surveys.errors import Refused
from surveys.invitations.mail import sending, smtp
from surveys.invitations.mail.letters import Letter
from surveys.invitations.mail.mailings import mail_invitations
from surveys.models import Invitation, Mailing, Survey, Undelivered
from tests.helpers import cast, finish
from tests.invitations.working import FIRST, PEOPLE, work, work_later
from tests.mail import find_link, make_addresses
from tests.traces import find_tables_with


def test_each_person_gets_a_link_of_their_own_that_works_once(survey, progress, mail_server):
    assert progress() == (0, 6, 0)
    work()
    assert progress() == (6, 0, 0)
    assert [mail.recipients for mail in mail_server.mails] == [[address] for address in PEOPLE]
    for mail in mail_server.mails:
        assert mail["Subject"] == "Invitation: Team habits"
        cast(survey, {"tabs": 1}, invitation=find_link(mail))
        with pytest.raises(Refused):
            cast(survey, {"tabs": 1}, invitation=find_link(mail))


def test_a_reminder_reaches_everyone_alike_with_the_same_link(
    survey, api, routes, progress, mail_server
):
    assert api.post(f"{routes}remind/").json()["error"] == "still_sending"
    api.post(f"{routes}mail/", {"addresses": make_addresses(5, start=6)})
    work()
    cast(survey, {"tabs": 1}, invitation=mail_server.list_links(FIRST)[0])

    assert api.post(f"{routes}remind/", {"message": "One week left"}).status_code == 202
    work()

    bodies = set()
    for address, mail in zip(make_addresses(11), mail_server.mails[11:], strict=True):
        invitation, reminder = mail_server.list_links(address)
        assert invitation == reminder
        bodies.add(mail.get_content().replace(reminder.partition("#")[2], ""))
    assert len(bodies) == 1
    assert Invitation.objects.count() == 11


def test_try_later_is_retried_and_a_refusal_is_listed(api, routes, progress, mail_server):
    mail_server.replies = {FIRST: ["451 Greylisted"], PEOPLE[1]: ["550 No such user"]}
    work()
    assert progress() == (4, 1, 1)
    work_later()
    assert progress() == (5, 0, 1)
    failures = [{"address": PEOPLE[1], "reason": "550 No such user"}]
    assert api.get(f"{routes}failures/").json() == failures

    api.post(f"{routes}retry/")
    work()
    assert progress() == (6, 0, 0)
    assert len(mail_server.mails) == 6


@pytest.mark.parametrize("reply", ["452 Mailbox full", "421 Going away"])
def test_retries_end_and_one_address_holds_up_no_other(progress, mail_server, reply):
    mail_server.replies = {FIRST: [reply] * 10}
    for _ in range(8):
        work_later()
    assert progress() == (5, 0, 1)
    assert len(mail_server.replies[FIRST]) == 4


def test_a_server_that_is_down_fails_no_address(owner_client, pages, progress, mail_server):
    mail_server.stop()
    for _ in range(8):
        work_later()
    assert progress() == (0, 6, 0)
    assert "cannot be reached" in owner_client.get(pages).text

    mail_server.start()
    work_later()
    assert progress() == (6, 0, 0)
    assert "cannot be reached" not in owner_client.get(pages).text


def test_a_refused_sender_is_the_servers_problem(progress, mail_server):
    mail_server.sender_reply = "530 Authentication required"
    work()
    assert progress() == (0, 6, 0)
    assert "530 Authentication required" in Mailing.objects.get().problem


def test_a_server_that_takes_a_few_mails_at_a_time_is_not_kept_waiting(progress, mail_server):
    def allow_no_more(mail):
        mail_server.sender_reply = "421 Too many messages in this connection"

    mail_server.on_mail = allow_no_more
    for _ in range(5):
        mail_server.sender_reply = None
        work_later()
    assert progress() == (5, 1, 0)
    assert Mailing.objects.get().due_at <= timezone.now() + timedelta(seconds=5)


def test_a_login_that_smtp_cannot_carry_is_shown_as_the_problem(progress, mail_server, settings):
    mail_server.stop()
    mail_server.start(auth_require_tls=False)
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "surveys", "grüße"
    work()
    assert progress() == (0, 6, 0)
    assert "ASCII" in Mailing.objects.get().problem


def test_a_sender_that_cannot_be_written_is_shown_as_the_problem(progress, settings):
    settings.DEFAULT_FROM_EMAIL = "Surveys <surveys@example.org.>"
    work()
    assert progress() == (0, 6, 0)
    assert "TWOCOIN_MAIL_FROM" in Mailing.objects.get().problem


@pytest.mark.parametrize("name", ["Lee, Ann", "Отдел кадров нашей очень большой компании"])
def test_the_senders_name_arrives_whole(progress, mail_server, settings, name):
    settings.DEFAULT_FROM_EMAIL = f'"{name}" <hr@example.org>'
    work()
    header = email.message_from_bytes(mail_server.mails[0].raw)["From"]
    assert str(make_header(decode_header(header))).replace('"', "").split() == [
        *name.split(),
        "<hr@example.org>",
    ]


def test_a_refusal_that_quotes_the_link_does_not_store_it(progress, mail_server):
    mail_server.on_mail = lambda mail: f"554 Spam: {find_link(mail)}"
    work()
    assert {row.reason.partition("#")[2] for row in Undelivered.objects.all()} == {"…"}
    assert Mailing.objects.get().problem.endswith("#…")


def test_a_long_mailing_goes_out_in_turns(progress, monkeypatch):
    monkeypatch.setattr(sending, "TURN_SECONDS", 0)
    sending.send_due_mail()
    assert progress() == (1, 5, 0)
    work()
    assert progress() == (6, 0, 0)


def test_mail_waits_while_the_survey_is_scheduled_or_paused(survey, owner, progress):
    Survey.objects.update(opens_at=timezone.now() + timedelta(days=1))
    sending.send_due_mail()
    Survey.objects.update(opens_at=None)
    pause_survey(survey, owner)
    sending.send_due_mail()
    assert progress() == (0, 6, 0)
    open_survey(survey, owner)
    work()
    assert progress() == (6, 0, 0)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_closing_in_mid_mailing_stops_it_and_leaves_no_address(
    survey, owner, progress, mail_server, monkeypatch
):
    deliver = smtp.SmtpBackend.deliver
    mail_server.replies = {FIRST: ["550 No"], PEOPLE[2]: ["550 No"]}

    def close_at_the_third(server, address, *letter):
        if address == PEOPLE[2]:
            assert find_tables_with(FIRST) == {"surveys_roster", "surveys_undelivered"}
            finish(survey)
        return deliver(server, address, *letter)

    monkeypatch.setattr(smtp.SmtpBackend, "deliver", close_at_the_third)
    sending.send_due_mail()
    sending.send_due_mail()

    assert progress() == (1, 0, 5)
    assert find_tables_with("@example.org") == set()


def test_a_closed_survey_sends_nothing(survey, owner, progress, mail_server):
    close_survey(survey, owner)
    sending.send_due_mail()
    assert mail_server.mails == []


def test_a_subject_cannot_add_a_header(api, routes, owner_client, pages, mail_server):
    subject = "Hello\nBcc: spy@example.org"
    response = api.post(f"{routes}mail/", {"addresses": PEOPLE, "subject": subject})
    page = owner_client.post(f"{pages}mail/", {"addresses": " ".join(PEOPLE), "subject": subject})
    assert "one line" in response.json()["detail"]
    assert "one line" in page.text
    assert not Mailing.objects.exists()


def test_an_owners_text_arrives_as_the_plain_text_that_it_is(make_survey, owner, mail_server):
    title = "<b>Ελλάδα</b> & {{ link }} %(x)s"
    survey = make_survey(access="invitation", title=title, language="fr")
    message = "Bcc: spy@example.org\n.\n<script>" + "é" * 2000
    mail_invitations(survey, owner, PEOPLE, Letter(message=message))
    work()

    mail = mail_server.mails[0]
    assert (mail.get_content_type(), mail["Bcc"], mail.recipients) == ("text/plain", None, [FIRST])
    assert mail["Subject"].endswith(title)
    body = mail.get_content().replace("\r\n", "\n")
    assert body.startswith(f"{message}\n\n{title}\n\nVotre lien personnel")


def test_a_failed_address_is_no_formula_in_its_download(
    survey, owner, owner_client, pages, mail_server
):
    mail_server.replies = {"=1+1@example.org": ["550 No"]}
    mail_invitations(survey, owner, ["=1+1@example.org", *PEOPLE], Letter())
    work()
    rows = owner_client.get(f"{pages}failures.csv").text.splitlines()
    assert rows == ["email,reason", "'=1+1@example.org,550 No"]


def test_what_an_owner_sees_is_the_same_whoever_has_answered(
    survey, api, routes, owner_client, pages, progress, mail_server, monkeypatch
):
    monkeypatch.setattr("django.template.context_processors.get_token", lambda request: "token")
    work()
    views = []
    for address in PEOPLE[:2]:
        survey.ballots.all().delete()
        survey.invitations.update(spent=False)
        cast(survey, {"tabs": 1}, invitation=mail_server.list_links(address)[0])
        views.append(
            [api.get(routes + rest).text for rest in ("", "failures/")]
            + [owner_client.get(pages + rest).text for rest in ("", "remind/", "failures.csv")]
        )
    assert views[0] == views[1]
    assert "1 of 6 invited" in views[0][2]


@pytest.mark.slow
def test_a_mail_that_the_server_is_slow_to_accept_is_sent_once(progress, mail_server, monkeypatch):
    monkeypatch.setattr(sending, "TURN_SECONDS", 0)
    monkeypatch.setattr(smtp, "CONNECT_TIMEOUT", 1)
    mail_server.seconds_to_accept = 1.5
    while not mail_server.mails:
        sending.send_due_mail()
    assert progress() == (1, 5, 0)
    assert smtp.DELIVERY_TIMEOUT >= 10 * 60


@pytest.mark.parametrize(
    ("base_url", "greeting"),
    [
        ("https://surveys.example.org", "surveys.example.org"),
        ("https://umfrage.bücher.example", "umfrage.xn--bcher-kva.example"),
        ("http://localhost:8000", "[127.0.0.1]"),
        ("http://127.0.0.1:8000", "[127.0.0.1]"),
    ],
)
def test_the_greeting_names_the_site_and_the_message_id_the_sender(
    progress, mail_server, settings, base_url, greeting
):
    settings.BASE_URL, settings.DEFAULT_FROM_EMAIL = base_url, "people@example.com"
    work()
    assert mail_server.mails[0].greeting == greeting
    ids = {mail["Message-ID"] for mail in mail_server.mails}
    assert [id.partition("@")[2] for id in ids] == ["example.com>"] * 6


@pytest.mark.parametrize(
    "subject", ["Grüße " * 40 + "!", "=?utf-8?q?a=0ABcc:_b?=", "word " * 49 + "."]
)
def test_a_mail_is_seven_bit_and_reads_as_it_was_written(
    survey, owner, mail_server, settings, subject
):
    settings.DEFAULT_FROM_EMAIL = "Équipe RH <rh@bücher.example>"
    mail_invitations(survey, owner, PEOPLE, Letter(subject, "From Åsa\r\n… 日本語"))
    work()
    mail = mail_server.mails[0]
    assert mail.raw.isascii()
    assert mail.raw.count(b"\n") == mail.raw.count(b"\r\n")
    assert (mail["Subject"], mail["From"]) == (subject, "Équipe RH <rh@xn--bcher-kva.example>")
    assert mail.get_content().startswith("From Åsa\r\n… 日本語\r\n")


def test_sending_is_confirmed_with_how_many_and_when(
    owner_client, survey, owner, pages, mail_server
):
    def send(route, **fields):
        return owner_client.post(f"{pages}{route}/", {"subject": "Hi", **fields}, follow=True).text

    assert "6 invitations will be sent now." in send("mail", addresses="\n".join(PEOPLE))
    refused = send("remind")
    assert "Wait until the last mail" in refused
    assert "will be sent" not in refused
    work()
    pause_survey(survey, owner)
    assert "6 reminders will be sent when the survey is resumed." in send("remind")
