"""What the tests of the respondent's pages share."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from surveys.ballot_box.casting import digest_token
from surveys.definition.answer_types import SKIP
from surveys.models import Ballot, Invitation
from tests.browser.answering import choose_answers, wait_for_view

ANSWERS = {"tabs": 1, "team": 2}
# Bytes that the randomizer reads as a coin's sides.
TAILS, HEADS = 0, 1
NO_CRYPTO = "Object.defineProperty(window, 'crypto', {value: undefined})"
BLOCK_STORAGE = """for (const name of ['localStorage', 'sessionStorage'])
    Object.defineProperty(window, name, {get() { throw new DOMException('', 'SecurityError') }})"""


def link(server, survey, rest="", host="localhost"):
    return f"{server.url}/s/{survey.slug}/{rest}".replace("localhost", host)


def press(page, action):
    page.locator(f'[data-action="{action}"]:visible').click()


def send(page, view, answers=ANSWERS):
    choose_answers(page, answers)
    page.locator("#send").click()
    wait_for_view(page, view)


@contextmanager
def serve_other_site(html):
    """Yield a port that serves this page, and the list of the requests that it gets."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.path, self.headers.get("Referer")))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.server_port, seen
        finally:
            server.shutdown()


def invite(survey, token):
    Invitation.objects.create(survey=survey, digest=digest_token(survey.pk, token))


def list_ballots():
    stored = Ballot.objects.values_list("answers", flat=True)
    return [[None if code == SKIP else code for code in bytes(ballot)] for ballot in stored]


def script_throws(page, draws):
    """Have the next draws of a single byte give these values. Later ones are random again."""
    page.evaluate(
        """(draws) => {
            const real = crypto.getRandomValues.bind(crypto);
            crypto.getRandomValues = (bytes) =>
                bytes.length === 1 && draws.length ? bytes.fill(draws.pop()) : real(bytes);
        }""",
        draws[::-1],
    )


def record_requests(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    return requests


def list_posts(requests):
    """The responses sent, without the request for a completion code that follows each."""
    posts = [request for request in requests if request.method == "POST"]
    return [post.post_data for post in posts if not post.url.endswith("/completion")]


def read_storage(page):
    values = page.evaluate("[...Object.values(localStorage), ...Object.values(sessionStorage)]")
    return [json.loads(value) for value in values]


def lose_replies(page):
    """The server stores the response, and its reply never arrives."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route("**/submit", lose)
