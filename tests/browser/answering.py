"""Answer a survey as a respondent does."""


def choose_answers(page, answers):
    """An answer is 1 or 0 for yes or no, a choice's index from 0, or None to leave it out."""
    for key, value in answers.items():
        if value is not None:
            page.locator(f'[data-key="{key}"] input[value="{int(value)}"]').check()


def wait_for_view(page, view):
    page.locator(f'body[data-view="{view}"]').wait_for(state="attached")


def answer_survey(page, url, answers, code=None):
    """Answer as a new person, wait for the acknowledgement, and return the JSON that was sent."""
    page.goto("about:blank")
    page.goto(url)
    page.locator("body[data-view]").wait_for(state="attached")
    if page.locator("body").get_attribute("data-view") == "answered":
        page.locator('[data-action="startAfresh"]:visible').click()
        wait_for_view(page, "start")
    if page.locator("#consent-choice").is_visible():
        page.locator('[data-action="agree"]').click()
    if code is not None:
        page.locator("#code").fill(code)
    choose_answers(page, answers)
    with page.expect_request("**/submit") as request:
        page.locator("#send").click()
    wait_for_view(page, "sent")
    return request.value.post_data_json
