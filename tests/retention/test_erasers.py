"""Every model says when its data goes, so a new one cannot be forgotten."""

import pytest
from django.apps import apps
from django.db import models

from surveys.ballot_box.scrubbing import erasing
from surveys.models import AuditEntry, Survey, erasure
from surveys.models.erasure import ERASURES, Moment, erased_at
from tests.helpers import finish
from tests.retention.expiring import expire

# Add a model here only if it holds no response, receipt or address. Otherwise, give it `erased_at`.
KEPT_UNTIL_THE_SURVEY_IS_DELETED = {
    *("Arm", "AuditEntry", "EarlierOpeningTime", "Member", "Registration", "TeamNotice"),
    *("Analysis", "Check", "Family", "NoisyTable", "Publication", "Rehearsal", "StoredTables"),
    *("Commentary", "ReportLink"),
}
NOT_OF_ONE_SURVEY = {"ApiToken", "Experiment", "Installation", "ProviderIdentity", "SentForm"}
OUR_MODELS = [m for m in apps.get_models() if m._meta.app_label in ("surveys", "analytics")]


def goes_with_its_survey(model):
    links = [field for field in model._meta.fields if field.is_relation]
    return model is Survey or any(
        link.remote_field.on_delete is models.CASCADE and goes_with_its_survey(link.related_model)
        for link in links
    )


def test_every_model_has_an_eraser_or_is_known_to_need_none():
    without = {model.__name__ for model in OUR_MODELS if model not in ERASURES}
    assert without - {"Survey", "Scrub"} == KEPT_UNTIL_THE_SURVEY_IS_DELETED | NOT_OF_ONE_SURVEY


def test_deleting_a_survey_reaches_every_model_of_it():
    """What does not cascade is erased after the survey's own row, as it would be at closing."""
    closing = {model for model, erasure in ERASURES.items() if erasure.moment == Moment.CLOSING}
    left = {m.__name__ for m in OUR_MODELS if not (goes_with_its_survey(m) or m in closing)}
    assert left - {"Scrub"} == NOT_OF_ONE_SURVEY


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("moment", Moment)
def test_a_declaration_is_enough_to_have_a_model_erased_and_scrubbed(
    make_survey, monkeypatch, moment
):
    monkeypatch.setattr(erasure, "ERASURES", dict(ERASURES))
    erased_at(moment, by=lambda entries: entries.filter(action="opened").delete())(AuditEntry)
    scrubbed = []
    for files in (erasing.sqlite_files, erasing.postgresql_files):
        monkeypatch.setattr(files, "scrub_tables", lambda tables, _: scrubbed.append(tables))
    survey, other = make_survey(retention_days=30), make_survey()
    opened = AuditEntry.objects.filter(action="opened").values_list("survey", flat=True)

    finish(survey)
    assert (survey.pk not in opened.all()) == (moment == Moment.CLOSING)
    expire(survey)

    assert list(opened) == [other.pk]
    assert ["surveys_auditentry" in tables for tables in scrubbed] == [
        moment == Moment.CLOSING,
        True,
    ]
