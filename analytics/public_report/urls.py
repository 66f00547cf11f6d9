from django.urls import re_path

from analytics.public_report import views

app_name = "report"
urlpatterns = [
    re_path(r"^(?P<token>[0-9a-f]{32})/?$", views.report_page, name="page"),
    re_path(r"^(?P<token>[0-9a-f]{32})\.json$", views.report_json, name="json"),
    re_path("", views.missing_page),
]
