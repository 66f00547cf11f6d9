import pytest
from django.apps import apps
from django.utils import timezone

from analytics.experiments.building import WantedArm, create_experiment
from analytics.models import Commentary, ReportLink
from analytics.survey_worker import finalize_surveys, update_survey
from surveys.accounts.audit import list_account_entries
from surveys.accounts.sharing import notify_team, share_survey
from surveys.authoring.editing import edit_survey
from surveys.invitations.issuing import make_invitations
from surveys.invitations.mail.letters import Letter
from surveys.invitations.mail.mailings import mail_invitations
from surveys.models import Undelivered
from tests.browser.owning import log_in
from tests.helpers import cast, fill
from tests.instance import SQLITE, Instance
from tests.mail import MailServer, make_addresses
from tests.paper.files import accept_without_unpacking
from tests.servers import wait_for
from tests.team.furnished import make_finished_survey
from tests.traces import dump_tables, find_files_with

NOT_OF_A_SURVEY = {
    f"surveys_{name}"
    for name in ("apitoken", "installation", "provideridentity", "scrub", "sentform")
}
MARK = "Zeppelin"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("way", ["admin", "api"])
def test_deleting_leaves_every_table_as_it_was_before_the_survey(
    make_survey, owner, outsider, owner_client, api, settings, way
):
    settings.MAIL_ENABLED = True  # Mail is only queued: no worker runs.
    before = dump_tables()
    finished, *_ = make_finished_survey(make_survey, title=MARK, completion_code="C")
    running = make_survey(access="invitation", title=MARK)
    edit_survey(running, owner, {"opens_at": timezone.now()})
    share_survey(running, owner, "outsider", "editor")
    notify_team(running, owner, MARK)
    cast(running, {"tabs": 1}, invitation=make_invitations(running, owner, 5)[0])
    update_survey(running)
    mail_invitations(running, owner, make_addresses(5), Letter())
    Undelivered.objects.create(mailing=running.mailings.get(), address="a@example.org", attempts=1)
    typed = make_survey(title=MARK)
    accept_without_unpacking(typed, "tabs\nyes\n")
    totals = fill(make_survey(release="tables", title=MARK), [({"tabs": 1}, 9)])
    api.post(f"/api/v1/surveys/{totals.slug}/rehearsal/", {"responses": 20})
    Commentary.objects.create(survey=finished, text=MARK)
    ReportLink.objects.create(survey=totals)
    arms = [make_survey(title=MARK), make_survey(title=MARK)]
    create_experiment(owner, [WantedArm(arm, 1) for arm in arms])
    update_survey(arms[0])
    ours = [
        model for model in apps.get_models() if model._meta.app_label in ("surveys", "analytics")
    ]
    unused = {model._meta.db_table for model in ours if not model.objects.exists()}
    assert unused <= NOT_OF_A_SURVEY, "A new table: give these surveys a row in it."
    links = [running.url, finished.url, f"/r/{finished.publication.token}"]
    assert [owner_client.get(link).status_code for link in links[::2]] == [200, 200]

    for survey in (totals, finished, running, typed, *arms):
        if way == "api":
            api.delete(f"/api/v1/surveys/{survey.slug}/")
        else:
            owner_client.post(f"/admin/surveys/survey/{survey.pk}/delete/", {"post": "yes"})

    finalize_surveys()
    deletions = list_account_entries().filter(action="deleted a survey", username="owner")
    details = [entry.detail for entry in deletions]
    assert details == [*["of owner, which was open"] * 4, *["of owner, which was closed"] * 2]
    deletions.delete()
    after = dump_tables()
    assert MARK not in repr(dict(owner_client.session))
    assert {table for table in after if after[table] != before[table]} <= {"django_session"}
    wait_for(lambda: [owner_client.get(link).status_code for link in links] == [404] * 3)


@pytest.mark.own_stack
@pytest.mark.slow
def test_a_deleted_survey_leaves_sqlites_files(tmp_path, page):
    with MailServer() as mail, Instance(tmp_path, EMAIL_URL=mail.url, **SQLITE) as instance:
        other = instance.open_survey()
        slug = instance.open_survey(title=MARK, access="invitation")
        letter = {"addresses": make_addresses(5)}
        instance.api.post(f"surveys/{slug}/invitations/mail/", json=letter).raise_for_status()
        wait_for(lambda: len(mail.mails) == 5)
        receipt = "5ca1ab1e" * 4
        link = mail.list_links("person0@example.org")[0]
        instance.submit(slug, {"tabs": 1}, id=receipt, invitation=link).raise_for_status()
        instance.submit(other, {"tabs": 1}).raise_for_status()
        traces = (MARK, slug, receipt, "@example.org")
        assert all(find_files_with(instance, trace) for trace in traces)

        log_in(page, instance.url)
        page.get_by_role("link", name=MARK).click()
        page.get_by_role("link", name="Edit").click()
        page.get_by_role("link", name="Delete…").click()
        page.get_by_role("button", name="Yes").click()
        page.get_by_text("The survey is deleted.").wait_for()

        assert wait_for(lambda: not any(find_files_with(instance, trace) for trace in traces))
        assert instance.results(other)["received"] == 1
