from django.urls import path

from surveys.translator import api, pages

survey_pages = [
    path("languages/", pages.languages_page, name="languages"),
    path("languages/<tag>.csv", pages.download, {"suffix": "csv"}, name="translation_csv"),
    path("languages/<tag>.xlsx", pages.download, {"suffix": "xlsx"}, name="translation_xlsx"),
    path("languages/<tag>/", pages.translation_page, name="translation"),
]

api_routes = [
    path("surveys/<slug:slug>/languages/", api.LanguagesView.as_view()),
    path("surveys/<slug:slug>/languages/<str:tag>.csv", api.TranslationSheetView.as_view()),
    path("surveys/<slug:slug>/languages/<str:tag>.xlsx", api.TranslationWorkbookView.as_view()),
    path("surveys/<slug:slug>/languages/<str:tag>/", api.TranslationUploadView.as_view()),
]
