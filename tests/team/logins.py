from django.test import Client

from tests.helpers import PASSWORD

HOME = "/admin/surveys/survey/"


def log_in(username, password=PASSWORD, code="", **meta):
    """The response's `client` is logged in if its status is 302."""
    fields = {"username": username, "password": password, "code": code}
    return Client().post("/admin/login/", fields, **meta)


def is_in(client):
    return client.get(HOME).status_code == 200
