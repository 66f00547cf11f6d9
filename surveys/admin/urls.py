"""Pages about one survey, in the namespace `survey`. Each takes its primary key."""

from django.urls import path

from surveys.admin import copying, importing, lifecycle, preview

urlpatterns = [
    path("", lifecycle.home, name="home"),
    path("pause/", lifecycle.pause, name="pause"),
    path("close/", lifecycle.close_page, name="close"),
    path("import/", importing.import_questions_page, name="import"),
    path("copy/", copying.copy_page, name="copy"),
    path("definition.json", copying.download_definition, name="definition"),
    path("preview/", preview.preview, name="preview"),
]
