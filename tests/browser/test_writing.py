import pytest

from surveys.models import Survey
from tests.browser.owning import log_in


@pytest.mark.django_db(transaction=True)
def test_enter_and_a_pasted_list_carry_on_in_new_cards(page, live_server, owner):
    log_in(page, live_server.url, "owner")
    page.get_by_role("link", name="New survey").click()
    page.get_by_label("Title").fill("Habits")
    page.get_by_label("Question text").press_sequentially("First?\nLast?")
    page.get_by_label("Question text").first.fill("First?\nSecond?\n\nThird?\n")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("Saved.").wait_for()
    texts = [question.text for question in Survey.objects.get().get_questions()]
    assert texts == ["First?", "Second?", "Third?", "Last?"]
