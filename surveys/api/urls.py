from django.urls import path

from surveys.api import surveys

urlpatterns = [
    path("surveys/", surveys.SurveyList.as_view()),
    path("surveys/<slug:slug>/", surveys.SurveyDetail.as_view()),
    path("surveys/<slug:slug>/open/", surveys.OpenSurvey.as_view()),
    path("surveys/<slug:slug>/pause/", surveys.PauseSurvey.as_view()),
    path("surveys/<slug:slug>/close/", surveys.CloseSurvey.as_view()),
    path("surveys/<slug:slug>/copy/", surveys.CopySurvey.as_view()),
]
