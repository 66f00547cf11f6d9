"""A Django project that serves the peer or the floor. It runs in the peer's environment.

Both get Twocoin's database settings, and run under Granian.
"""

import json
import os
import sys

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.http import HttpResponse
from django.urls import include, path
from granian import Granian

OPTIONS = json.loads(os.environ["RIVAL"])
IS_PEER = OPTIONS["name"] == "peer"
PEER_SETTINGS = {
    "INSTALLED_APPS": [
        *[f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "staticfiles")],
        "survey",
    ],
    # The least that it runs with, which leaves out the CSRF check.
    "MIDDLEWARE": [
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    "TEMPLATES": [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    "STATIC_URL": "/static/",
}

settings.configure(
    SECRET_KEY=os.urandom(32).hex(),
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    # Left alone, the peer would commit eleven times for one response.
    DATABASES={
        "default": {**OPTIONS["database"], "ATOMIC_REQUESTS": IS_PEER, "CONN_HEALTH_CHECKS": False}
    },
    **(PEER_SETTINGS if IS_PEER else {}),
)
django = get_wsgi_application()


def application(environ, start_response):
    """Return the body as a list, which costs Granian several times less than streaming it."""
    response = django(environ, start_response)
    response.close()
    return [response.content]


def insert(request):
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO floor (body) VALUES (%s)", [request.body.decode()])
    return HttpResponse(status=201)


def count_stored(request):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM {'survey_answer' if IS_PEER else 'floor'}")
        (rows,) = cursor.fetchone()
    return HttpResponse(str(rows // OPTIONS["questions"] if IS_PEER else rows))


urlpatterns = [
    path("survey/", include("survey.urls")) if IS_PEER else path("insert", insert),
    path("stored", count_stored),
]


def set_up():
    if not IS_PEER:
        connection.cursor().execute("CREATE TABLE floor (body TEXT)")
        return
    from survey.models import Survey

    call_command("migrate", verbosity=0)
    survey = Survey.objects.create(name="Habits", description="", need_logged_user=False)
    for number in range(1, OPTIONS["questions"] + 1):
        survey.questions.create(
            text=f"Question {number}?", order=number, required=True, type="radio", choices="no,yes"
        )


if __name__ == "__main__":
    set_up()
    connection.close()
    server = Granian(__name__, interface="wsgi", log_level="error", **OPTIONS["server"])
    sys.exit(server.serve(target_loader=lambda: application, wrap_loader=False))
