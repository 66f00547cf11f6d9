"""Pages about one survey, in the namespace `survey`. Each takes its primary key."""

from django.urls import path

from surveys.admin import copying, lifecycle, preview

urlpatterns = [
    path("", lifecycle.home, name="home"),
    path("pause/", lifecycle.pause, name="pause"),
    path("close/", lifecycle.close_page, name="close"),
    path("copy/", copying.copy_page, name="copy"),
    path("definition.json", copying.download_definition, name="definition"),
    path("preview/", preview.preview, name="preview"),
]
