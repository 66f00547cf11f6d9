import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from twocoin.hosting.environment import read_mail


@pytest.fixture
def read(monkeypatch):
    def read_url(url, sender="surveys@example.org"):
        monkeypatch.setenv("EMAIL_URL", url)
        monkeypatch.setenv("TWOCOIN_MAIL_FROM", sender)
        return read_mail()

    return read_url


def test_a_providers_address_is_read_in_any_letter_case(read):
    anymail = read("Mailgun://hunter2@api.example.org/mg.example.org/ ")["ANYMAIL"]
    parts = [anymail[f"MAILGUN_{name}"] for name in ("API_URL", "API_KEY", "SENDER_DOMAIN")]
    assert parts == ["https://api.example.org/v3/", "hunter2", "mg.example.org"]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postmark://hunter2", "must look like postmark://TOKEN@"),
        ("postmark://api.example.org", "must look like postmark://TOKEN@"),
        ("postmark://hunter2@api.example.org/email/batch", "must look like postmark://TOKEN@"),
        ("mailgun://api:hunter2@api.example.org", "must look like mailgun://KEY@"),
        ("mailgun://hunter2@api.example.org/v3/example.org", "must look like mailgun://KEY@"),
        ("sendgrid://hunter2@api.example.org", "or mailgun:// or postmark://"),
    ],
)
def test_a_bad_address_is_refused_without_its_key(read, url, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as refusal:
        read(url)
    assert "hunter2" not in str(refusal.value)


def test_a_provider_needs_a_sender(read):
    with pytest.raises(ImproperlyConfigured, match="TWOCOIN_MAIL_FROM must be set"):
        read("postmark://hunter2@api.example.org", sender="")


def test_a_provider_needs_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "anymail", None)
    with pytest.raises(ImproperlyConfigured, match="pip install django-anymail"):
        read("postmark://hunter2@api.example.org")
