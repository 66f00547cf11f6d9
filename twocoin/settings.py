"""All settings. What an operator may change comes from the environment."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from django.urls import reverse_lazy

from surveys.accounts.single_sign_on import configuration as sign_on
from twocoin.hosting import environment, institution

django_stubs_ext.monkeypatch()
# NumPy would start a thread for each core in each process, and they spin while idle.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = environment.read_data_dir()
SECRET_KEY = environment.read_secret_key(DATA_DIR)
BASE_URL = environment.read_base_url(DATA_DIR)
SUBMIT_LIMIT = environment.read_count("TWOCOIN_SUBMIT_LIMIT", 3000)
TRUSTED_PROXIES = environment.read_networks("TWOCOIN_TRUSTED_PROXIES")
INSTITUTION_NAME = institution.read_name()
INSTITUTION_LOGO = institution.read_logo(INSTITUTION_NAME)
METRICS_TOKEN = environment.read_metrics_token()
MAX_RETENTION_DAYS = environment.read_retention_limit()
REDIS_URL = environment.read_redis_url()
DATABASES = {"default": environment.read_database(DATA_DIR)}

_mail = environment.read_mail()
MAIL_ENABLED = bool(_mail)
globals().update(_mail)

DEBUG = False
_host = urlsplit(BASE_URL).hostname or ""
ALLOWED_HOSTS = [f"[{_host}]" if ":" in _host else _host, "localhost", "127.0.0.1", "[::1]"]
DEFAULT_FROM_EMAIL = environment.read_sender(_mail.get("EMAIL_HOST_USER") or "", _host)
CSRF_TRUSTED_ORIGINS = [BASE_URL]
CSRF_FAILURE_VIEW = "twocoin.http.errors.csrf_failure"
if BASE_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # A request counts as https unless the proxy says otherwise: see `http/gateway/replies.py`.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(BASE_URL).netloc
# HSTS for subdomains, and preloading, would bind hosts that are not Twocoin's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Cookies stay within the admin, so an owner who answers a survey is nobody in particular.
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = "/admin/"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

INSTALLED_APPS = [
    "twocoin.hosting",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "rest_framework",
    "rest_framework_api_key",
    "drf_spectacular",
    "surveys",
    "analytics",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "twocoin.http.middleware.serve_anonymous_routes",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "twocoin.http.middleware.add_admin_policy",
    "twocoin.http.middleware.refuse_large_uploads",
    "surveys.admin.posting.SessionMiddleware",
    "twocoin.http.middleware.AppendSlashForReading",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "surveys.admin.posting.KeepFormMiddleware",
    "surveys.admin.posting.ActOnceMiddleware",
]
ROOT_URLCONF = "twocoin.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["surveys.common.direction"],
            "libraries": {
                "experiments": "surveys.experiments.describing",
                "figures": "analytics.presentation.template_tags",
                "languages": "surveys.translations.activation",
                "respondents": "surveys.respond.template_tags",
                "twocoin": "surveys.template_tags",
            },
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # No collectstatic step.

LANGUAGE_CODE = "en"
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
SINGLE_SIGN_ON = sign_on.read_provider()
PASSWORD_LOGIN = sign_on.read_password_login(SINGLE_SIGN_ON)
AUTHENTICATION_BACKENDS = sign_on.list_backends(PASSWORD_LOGIN)
# By address alone, a stranger behind the same proxy would lock everyone out. By name alone,
# anyone anywhere could lock out a colleague.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "surveys.respond.clients.find_client_address"
AXES_LOCKOUT_CALLABLE = "surveys.accounts.login.explain_lockout"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "user_agent"]
AXES_ENABLE_ADMIN = False
OTP_TOTP_ISSUER = "Twocoin"
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024
# The editor sends up to 32 fields for each of 200 questions, with its section's heading, and one
# for each choice that lies within another question's.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
# Larger requests are refused unread, so a roster never reaches a temporary file. The margin lets
# a file that is just too large be refused on its own page.
FILE_UPLOAD_MAX_MEMORY_SIZE = 2 * DATA_UPLOAD_MAX_MEMORY_SIZE

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["surveys.api.auth.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["surveys.api.auth.TokenAllowsMethod"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 50,
    "DEFAULT_SCHEMA_CLASS": "surveys.api.base.Schema",
    "EXCEPTION_HANDLER": "surveys.api.base.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Twocoin",
    "DESCRIPTION": "Create and run randomized-response surveys, and read their results.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "AnalysisKindEnum": "surveys.definition.analyses.spec.KINDS.keys",
        "JobStateEnum": "analytics.models.JobState.values",
    },
}

# There is no access log and no error mail: either would record who answered, and when.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # The reply names the cause. Any scanner could fill the log with these tracebacks.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}

# The admin's look and menu.
UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Twocoin",
    "SITE_HEADER": "Twocoin",
    "SITE_URL": None,
    "SITE_ICON": "/static/admin/twocoin.svg",
    "SITE_FAVICONS": [
        {"rel": "icon", "type": "image/svg+xml", "href": "/static/admin/twocoin.svg"}
    ],
    "SHOW_HISTORY": False,
    "STYLES": ["/static/admin/twocoin.css"],
    "SCRIPTS": ["/static/admin/twocoin.js"],
    "COLORS": {
        "primary": {
            "50": "#f0fdfa",
            "100": "#ccfbf1",
            "200": "#99f6e4",
            "300": "#5eead4",
            "400": "#2dd4bf",
            "500": "#14b8a6",
            "600": "#0f766e",
            "700": "#115e59",
            "800": "#134e4a",
            "900": "#0b3b38",
            "950": "#042f2e",
        }
    },
    "ACCOUNT": {"navigation": "surveys.accounts.pages.base.list_account_links"},
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    {
                        "title": "Surveys",
                        "icon": "ballot",
                        "link": reverse_lazy("admin:surveys_survey_changelist"),
                    },
                    {"title": "Planner", "icon": "calculate", "link": reverse_lazy("planner")},
                    {
                        "title": "Colleagues",
                        "icon": "group",
                        "link": reverse_lazy("account:colleagues"),
                        "permission": lambda request: request.user.is_superuser,
                    },
                    {
                        "title": "All surveys",
                        "icon": "inventory_2",
                        "link": reverse_lazy("account:all_surveys"),
                        "permission": lambda request: request.user.is_superuser,
                    },
                    {"title": "API tokens", "icon": "key", "link": reverse_lazy("account:tokens")},
                ]
            }
        ]
    },
}
