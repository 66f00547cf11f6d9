"""The addresses under /r/, which are read without an account."""

from django.urls import include, path, re_path

from analytics.reports.links import views as links
from analytics.reports.public import views as public

_PAGE, _JSON = r"^(?P<token>[0-9a-f]{32})/?$", r"^(?P<token>[0-9a-f]{32})\.json$"
_LINKS = [
    re_path(_PAGE, links.link_page, name="page"),
    re_path(_JSON, links.link_json, name="json"),
]
_PUBLIC = [
    re_path(_PAGE, public.report_page, name="page"),
    re_path(_JSON, public.report_json, name="json"),
    re_path("", public.missing_page),
]
urlpatterns = [
    path("staff/", include((_LINKS, "report_link"))),
    path("", include((_PUBLIC, "report"))),
]
