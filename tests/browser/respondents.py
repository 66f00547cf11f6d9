"""What the tests of the respondent's pages share."""

import json

from surveys.invitations.tokens import digest_token
from surveys.models import Ballot, Invitation
from surveys.submissions import SKIP

# Bytes that the randomizer reads as a coin's sides.
TAILS, HEADS = 0, 1
NO_CRYPTO = "Object.defineProperty(window, 'crypto', {value: undefined})"
BLOCK_STORAGE = """for (const name of ['localStorage', 'sessionStorage'])
    Object.defineProperty(window, name, {get() { throw new DOMException('', 'SecurityError') }})"""


def link(server, survey, rest=""):
    return f"{server.url}/s/{survey.slug}/{rest}"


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
                bytes.length === 1 && draws.length ? bytes.fill(draws.shift()) : real(bytes);
        }""",
        draws,
    )


def record_requests(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    return requests


def list_posts(requests):
    return [request.post_data for request in requests if request.method == "POST"]


def read_storage(page):
    values = page.evaluate("[...Object.values(localStorage), ...Object.values(sessionStorage)]")
    return [json.loads(value) for value in values]


def lose_replies(page):
    """The server stores the response, and its reply never arrives."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route("**/submit", lose)
