"""Pages about one survey, in the namespace `survey`. Each takes its primary key."""

from django.urls import path

from surveys.admin import lifecycle, preview

urlpatterns = [
    path("", lifecycle.home, name="home"),
    path("open/", lifecycle.open_page, name="open"),
    path("pause/", lifecycle.pause, name="pause"),
    path("close/", lifecycle.close_page, name="close"),
    path("copy/", lifecycle.copy, name="copy"),
    path("preview/", preview.preview, name="preview"),
]
