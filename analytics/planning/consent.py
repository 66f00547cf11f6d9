"""The paragraph that Twocoin offers for a consent form, and whether a pasted copy still holds."""

from collections import Counter

from django.template.loader import render_to_string

from analytics.planning.survey_design import SurveyDesign
from surveys.definition.mechanisms import OWN_METHODS, ItemList
from surveys.models import Survey

_GUIDES = (*(method.guide for method in OWN_METHODS.values()), ItemList.guide)
# Every version of the paragraph has some of these words.
_MARKS = ("chance may replace it", "whoever runs the server can read it", "you never enter")


def write_consent_paragraph(survey: Survey) -> str:
    design, questions = SurveyDesign(survey), survey.get_questions()
    own = Counter(question.mechanism.guide for question in questions.with_methods)
    context = {
        "survey": survey,
        "coins": design.coins,
        "private": len(questions.with_coins),
        "own": [(guide, own[guide]) for guide in _GUIDES if own[guide]],
        "has_choices": design.has_private_choices,
        "direct": len(questions.direct),
    }
    return " ".join(render_to_string("methods/consent.txt", context).split())


def warn_of_consent(survey: Survey) -> str:
    """Warn of a pasted paragraph that is out of date, since it may promise too much cover."""
    consent = " ".join(survey.consent.split())
    if not any(mark in consent for mark in _MARKS) or write_consent_paragraph(survey) in consent:
        return ""
    return (
        "The consent text has a paragraph from the Methods tab, but not as it reads there now. "
        "If the questions, the privacy settings or the wave have changed, paste it again. "
        "If you reworded it, check that it is still true."
    )
