"""Methods, lists, random questions and conditions in the editor."""

import pytest
from playwright.sync_api import expect

from surveys.definition.covers import STOCK_QUESTIONS
from tests.browser.admin.test_long_surveys import click, edit, find_card, find_heading, save  # noqa: F401
from tests.browser.admin.test_meanings import check_page
from tests.surveys.authoring.test_imported_designs import DEPARTMENTS, DESIGNS

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def use(page, key):
    (card := find_card(page, key)).get_by_label("Question text").click()
    return card


def add_private(page, text, method):
    click(page, "Add a private question")
    page.keyboard.type(text)
    click(card := page.locator(".tc-question").last, "More")
    click(card, "Use another method…")
    card.get_by_label("Protected by").select_option(label=method)
    return card


def test_methods_and_conditions_are_built_from_menus(page, edit, make_draft):  # noqa: F811
    edit(make_draft(questions=DESIGNS[:2]))
    for words in ("method", "only if", "random", "Every row”"):
        expect(page.locator(".tc-questions").get_by_text(words).filter(visible=True)).to_have_count(
            0
        )
    page.get_by_text("Which kind do I need?").click()
    click(page, "add a random question")
    page.keyboard.type("Block")
    page.get_by_label("Weights").fill("3:1")

    card = add_private(page, "Doped?", "Crosswise")
    card.get_by_role("button", name="Duplicate").dblclick()
    page.keyboard.type("Bribed?")
    expect(card.get_by_role("option", name="Their mother (used in question 4)")).to_be_disabled()
    card.get_by_label("Protected by").select_option(label="Extended crosswise")
    add_private(page, "Lied?", "An unrelated question")
    add_private(page, "Stole?", "Forced response").get_by_label("forced yes").fill("20%")
    card.get_by_label("forced no").fill("1 in 12")
    click(card, "Show only if…")
    card.get_by_label("Choose an earlier question…").select_option(label="2. Age")
    expect(card.get_by_label("Earlier question")).to_be_focused()
    card.get_by_label("At least").fill("18")
    card.get_by_label("And only if…").select_option(label="1. Department")
    for label in DEPARTMENTS[:2]:
        card.get_by_label(label).check()
    sentence = card.locator(".tc-sentence").inner_text()
    check_page(page, ".tc-questions")

    add_private(page, "I cheated", "A list").get_by_label("other statements").fill("I ran\nI swam")
    click(card, "Start a section here")
    page.keyboard.type("Last\n")
    click(card, "Show its section only if…")
    (heading := page.locator(".tc-heading")).get_by_role("combobox").select_option(label="3. Block")
    heading.get_by_label("B", exact=True).check()
    assert len(save(page)) == 2
    expect(card).to_contain_text("a survey can have no list question")
    expect(heading).to_contain_text("This section is shown only if “Block” is “B”.")
    check_page(page, ".tc-questions")

    page.get_by_role("radio", name="every row").check()
    _, _, block, doped, bribed, lied, stole, cheated = questions = save(page)
    mother, father, friend = (each.methods for each in STOCK_QUESTIONS[:3])
    assert doped.cover_texts == (mother["crosswise"]["unrelated"],)
    assert bribed.method.to_json() == {"name": "crosswise", **father["extended-crosswise"]}
    assert lied.method.to_json() == {"name": "unrelated", **friend["unrelated"]}
    assert (stole.method.chances, block.weights) == ({"yes": 0.2, "no": "1/12"}, (3, 1))
    assert stole.show_if.to_json() == {"age": {"min": 18}, "dept": DEPARTMENTS[:2]}
    assert sentence == f"Shown only if {stole.show_if.describe(questions)}."
    assert (cheated.kind, cheated.items) == ("list", ("I ran", "I swam"))
    assert cheated.section_if.to_json() == {block.key: ["B"]}
    page.get_by_label("Title").fill("Again")
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert save(page) == questions


def test_moving_removing_and_renaming_lose_no_condition(page, edit, make_draft):  # noqa: F811
    edit(draft := make_draft(questions=DESIGNS, min_group=1))
    before = draft.get_questions()
    use(page, "dept").get_by_role("button", name="Remove").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("question 7 and question 8 depend on this")
    click(page, "Keep it")
    (heading := find_heading(page, "Money").first).get_by_label("Section heading").click()
    click(heading, "Remove heading")
    click(page, "Keep it")

    use(page, "car").get_by_label("Move down").focus()
    for _ in range(5):
        page.keyboard.press("Enter")
    expect(find_card(page, "car")).to_contain_text("question 5 can no longer depend on this")
    expect(find_card(page, "car")).to_contain_text("It has left a section with a condition")
    assert save(page) == before
    expect(find_card(page, "fare")).to_contain_text("'car' comes later")
    use(page, "car").get_by_label("Move up").focus()
    for _ in range(5):
        page.keyboard.press("Enter")
    expect(page.locator(".tc-broken")).to_have_count(0)

    find_card(page, "car").get_by_label("“Not applicable” answer").fill("No licence")
    click(dept := use(page, "dept"), "More")
    dept.get_by_label("Key, its name").fill("unit")
    dept.get_by_label("Choices, one").press("Control+Home")
    page.keyboard.press("Shift+End")
    page.keyboard.press("Delete")
    expect(find_card(page, "lied")).to_contain_text("“Sales”, which is no answer to question 1")
    page.keyboard.type("Trade")
    page.keyboard.press("Control+End")
    page.keyboard.type("\nLegal")
    expect(dept).to_contain_text("now name “Trade” in place of “Sales”")
    click(use(page, "age"), "Remove")
    click(page, "Remove it, and ask regardless of its answer")
    after = {question.key: question for question in save(page)}
    assert after["lied"].show_if.to_json() == {"unit": ["Trade", DEPARTMENTS[1]]}
    assert after["fare"].show_if.to_json() == {"car": ["yes", "No licence"]}
    assert [after[key] for key in ("block", "tax", "bribe")] == [*before[3:5], before[-1]]
