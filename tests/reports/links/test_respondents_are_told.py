"""A totals-only survey tells its respondents that totals may be shared, wherever they answer."""

import pytest
from django.utils import translation

from surveys.authoring.editing import start_next_wave
from surveys.authoring.lifecycle import open_survey, pause_survey
from surveys.common.languages import BUILT_IN
from surveys.models import Survey

SENTENCE = (
    "The totals for everyone and for each group may be shared with others, such as managers and "
    "colleagues."
)
TOTALS_ONLY = {"release": "tables", "results": "after_close"}


def read_pages(client, survey):
    """Such a survey cannot be answered on paper or on a shared device."""
    pages = [client.get(f"/s/{survey.slug}/{page}") for page in ("", "own-coins/", "privacy/")]
    assert {page.status_code for page in pages} == {200}
    return [page.text for page in pages]


@pytest.mark.parametrize("language", BUILT_IN)
def test_every_way_of_answering_has_the_sentence(client, make_survey, language):
    survey = make_survey(language=language, **TOTALS_ONLY)
    with translation.override(language):
        sentence = translation.gettext(SENTENCE)

    assert (sentence == SENTENCE) == (language == "en")
    assert all(sentence in page for page in read_pages(client, survey))
    assert Survey.objects.get(pk=survey.pk).told_of_sharing


@pytest.mark.parametrize("min_group", [1, 5])
def test_a_survey_with_rows_says_nothing_of_it(client, make_survey, min_group):
    survey = make_survey(min_group=min_group)

    assert not any(SENTENCE in page for page in read_pages(client, survey))
    assert not Survey.objects.get(pk=survey.pk).told_of_sharing


def test_a_survey_opened_without_the_sentence_never_gains_it_but_its_next_wave_does(
    client, make_survey, owner
):
    survey = make_survey(**TOTALS_ONLY)
    Survey.objects.update(told_of_sharing=False)
    pause_survey(survey, owner)
    open_survey(survey, owner)
    open_survey(following := start_next_wave(survey, owner), owner)

    assert not any(SENTENCE in page for page in read_pages(client, survey))
    assert list(Survey.objects.filter(told_of_sharing=True)) == [following]
