from tests.helpers import PASSWORD


def log_in(page, base_url, username="admin", password=PASSWORD):
    page.goto(base_url)
    page.get_by_label("Username").fill(username)
    page.locator("[name=password]").fill(password)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="New survey").wait_for()
