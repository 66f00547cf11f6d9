"""Read settings from the environment. A bad setting raises a one-line error that names it."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from email.utils import parseaddr
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.crypto import salted_hmac

DEFAULT_BASE_URL = "http://127.0.0.1:8000"
# `serve` leaves its address in the data folder, so that other commands print links that work.
ADDRESS_FILE = "address"
# prometheus-client reads this variable once, when it is imported.
METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
MIN_TOKEN_LENGTH = 16
# Anymail knows more providers, but these two let each mail turn tracking off.
_MAIL_PROVIDERS = {
    "mailgun": "mailgun://KEY@api.eu.mailgun.net/mg.example.org",
    "postmark": "postmark://TOKEN@api.postmarkapp.com/broadcast",
}
_PROVIDER_URL = re.compile(r"([-\w]+)@([-\w.]+(?::[0-9]{1,5})?)(?:/([-\w.]+))?/?", re.ASCII)
_POSTGRESQL_OPTIONS = {
    # PostgreSQL logs a statement that fails. This keeps ids and answers out of its text.
    "server_side_binding": True,
    "application_name": "twocoin",
    # Notice within seconds a server that has vanished without closing its connections.
    "connect_timeout": 5,
    "tcp_user_timeout": 15_000,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
}


def read_data_dir() -> Path:
    given = os.environ.get("TWOCOIN_DATA_DIR")
    path = Path(given).expanduser().resolve() if given else platformdirs.user_data_path("twocoin")
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"TWOCOIN_DATA_DIR: cannot use {path} as a folder: {error.strerror}."
        ) from None
    return path


def read_secret_key(data_dir: Path) -> str:
    if key := os.environ.get("TWOCOIN_SECRET_KEY"):
        return key
    path = data_dir / "secret_key"
    try:
        if not path.exists():
            # If two processes start at once, only one link succeeds, and both read that key.
            with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"TWOCOIN_DATA_DIR: cannot keep the secret key in {data_dir}: {error.strerror}."
        ) from None


def read_base_url(data_dir: Path) -> str:
    served = data_dir / ADDRESS_FILE
    url = os.environ.get("TWOCOIN_BASE_URL") or (served.exists() and served.read_text())
    url = (url or DEFAULT_BASE_URL).rstrip("/")
    with suppress(ValueError):
        parts = urlsplit(url)
        bare = not (parts.path or parts.query or parts.fragment or parts.username)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and bare:
            return url.lower()
    raise ImproperlyConfigured(
        f"TWOCOIN_BASE_URL must look like https://surveys.example.org, with no path, not {url!r}."
    )


def record_base_url(data_dir: Path, url: str) -> None:
    with suppress(OSError):  # A container's folder may be read-only.
        (data_dir / ADDRESS_FILE).write_text(url)


def read_count(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not (text.isascii() and text.isdigit()):
        raise ImproperlyConfigured(f"{name} must be a whole number, 0 or more, not {text!r}.")
    return int(text)


def read_retention_limit() -> int | None:
    """Refuse 0, which could be meant as "no limit" but would delete responses at closing."""
    name = "TWOCOIN_MAX_RETENTION_DAYS"
    if not (text := os.environ.get(name, "").strip()):
        return None
    if not (re.fullmatch("[0-9]{1,5}", text) and 1 <= int(text) <= 36_500):
        raise ImproperlyConfigured(
            f"{name} must be a number of days from 1 to 36500, or unset for no limit, not {text!r}."
        )
    return int(text)


def read_metrics_token() -> str:
    token = os.environ.get("TWOCOIN_METRICS_TOKEN", "").strip()
    if token and not re.fullmatch(f"[!-~]{{{MIN_TOKEN_LENGTH},}}", token):
        raise ImproperlyConfigured(
            f"TWOCOIN_METRICS_TOKEN must be {MIN_TOKEN_LENGTH} or more ASCII characters, with no "
            "space. Make one with `openssl rand -hex 32`."
        )
    return token


def read_networks(name: str) -> tuple[IPv4Network | IPv6Network, ...]:
    text = os.environ.get(name, "")
    try:
        return tuple(ip_network(item, strict=False) for item in text.replace(",", " ").split())
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} must list addresses or networks, such as 127.0.0.1,10.0.0.0/8, not {text!r}."
        ) from None


def _check_url(name: str, url: str, schemes: tuple[str, ...]) -> str:
    """Check an address without quoting it in the error, since it may hold a password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if not url or (parts.scheme in schemes and parts.port != 0):
            return url
    if url.partition("://")[0] in schemes:
        raise ImproperlyConfigured(
            f"{name} has a host or port that cannot be read. "
            "In a password, write / as %2F, ? as %3F and # as %23."
        )
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise ImproperlyConfigured(f"{name} must be a valid address that starts with {starts}.")


def read_redis_url() -> str:
    url = _check_url("REDIS_URL", os.environ.get("REDIS_URL", ""), ("redis", "rediss"))
    if not re.fullmatch("/?[0-9]*", urlsplit(url).path):
        raise ImproperlyConfigured("REDIS_URL must end in the number of a database, such as /0.")
    return url


def read_database(data_dir: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "")
    _check_url("DATABASE_URL", url, ("postgres", "postgresql", "sqlite"))
    database: dict[str, Any] = (
        environ.Env.db_url_config(url)
        if url
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(data_dir / "twocoin.sqlite3")}
    )
    if database.get("NAME") in (None, "", ":memory:"):
        raise ImproperlyConfigured("DATABASE_URL must end in the name of a database.")
    database["CONN_MAX_AGE"] = None
    if database["ENGINE"].endswith("sqlite3"):
        _create_private_file(Path(database["NAME"]))
        database["ENGINE"] = "twocoin.hosting.sqlite3"
        database["OPTIONS"] = {
            "timeout": 15,
            # Without fullfsync, macOS leaves a commit in the drive's cache, lost in a power cut.
            "init_command": (
                "PRAGMA secure_delete=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
                "PRAGMA fullfsync=ON"
            ),
        }
    else:
        database["CONN_HEALTH_CHECKS"] = True
        database["OPTIONS"] = {**_POSTGRESQL_OPTIONS, **database.get("OPTIONS", {})}
    return database


def _create_private_file(path: Path) -> None:
    """Create the file for its owner alone. SQLite gives its journals the same permissions."""
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise ImproperlyConfigured(
            f"TWOCOIN_DATA_DIR or DATABASE_URL: cannot create {path}: {error.strerror}."
        ) from None


def read_mail() -> dict[str, Any]:
    """Return Django's EMAIL_* settings, or nothing if no mail server is named."""
    if not (url := os.environ.get("EMAIL_URL", "")):
        return {}
    scheme, _, rest = url.strip().partition("://")
    if scheme.lower() in _MAIL_PROVIDERS:
        return _read_mail_provider(scheme.lower(), rest)
    # Providers hand out passwords with a slash. Only the login can stand before the last @.
    url = re.sub("(?<=://).*(?=@)", lambda login: quote(login[0], safe="%:"), url, count=1)
    schemes = ("smtp", "smtps", "smtp+tls", "smtp+ssl", *_MAIL_PROVIDERS)
    parts = urlsplit(_check_url("EMAIL_URL", url, schemes))
    if not parts.hostname:
        raise ImproperlyConfigured("EMAIL_URL must name a host, as in smtps://mail.example.org.")
    mail = dict(environ.Env.email_url_config(url, "surveys.invitations.mail.smtp.SmtpBackend"))
    # smtps:// is written for both kinds of TLS. Where the port does not say which, both are tried.
    if parts.scheme == "smtps" and parts.port not in (25, 587):
        mail.update(EMAIL_USE_SSL=True, EMAIL_USE_TLS=False)
        if parts.port != 465:
            mail["EMAIL_STARTTLS_PORT"] = parts.port or 25
    return mail


def _read_mail_provider(name: str, address: str) -> dict[str, Any]:
    """Return the settings for Anymail. No error quotes the address, because it holds the key."""
    if not (parts := _PROVIDER_URL.fullmatch(address)):
        raise ImproperlyConfigured(f"EMAIL_URL must look like {_MAIL_PROVIDERS[name]}.")
    if not os.environ.get("TWOCOIN_MAIL_FROM"):
        raise ImproperlyConfigured(
            f"TWOCOIN_MAIL_FROM must be set to a sender that {name.title()} has verified."
        )
    if not find_spec("anymail"):
        raise ImproperlyConfigured(
            f"EMAIL_URL: {name.title()} needs Twocoin's extra anymail. "
            'Add it with "pip install django-anymail".'
        )
    key, host, path = parts.groups()
    return {
        "EMAIL_BACKEND": f"surveys.invitations.mail.provider_api.{name.title()}Backend",
        "EMAIL_HOST": host,
        "EMAIL_HOST_PASSWORD": key,
        "ANYMAIL": {
            # A tracked link would pass through the provider, which records who clicked, and when.
            "SEND_DEFAULTS": {"track_clicks": False, "track_opens": False},
            "MAILGUN_API_URL": f"https://{host}/v3/",
            "MAILGUN_API_KEY": key,
            "MAILGUN_SENDER_DOMAIN": path,
            "POSTMARK_API_URL": f"https://{host}/",
            "POSTMARK_SERVER_TOKEN": key,
            "POSTMARK_SEND_DEFAULTS": {"esp_extra": {"MessageStream": path} if path else {}},
        },
    }


def read_sender(login: str, host: str) -> str:
    """Default to the login's address, since most mail servers take mail only from that one."""
    sender = os.environ.get("TWOCOIN_MAIL_FROM")
    if not sender:
        return login if "@" in login else f"twocoin@{'localhost' if ':' in host else host}"
    mailbox, _, domain = parseaddr(sender)[1].partition("@")
    if not (mailbox and domain and mailbox.isascii() and sender.isprintable()):
        raise ImproperlyConfigured(
            f"TWOCOIN_MAIL_FROM must look like Surveys <surveys@example.org>, not {sender!r}."
        )
    return sender


def fingerprint_key() -> str:
    return salted_hmac("twocoin.fingerprint", "", algorithm="sha256").hexdigest()[:16]
