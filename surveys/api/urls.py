from django.urls import path

from surveys.api import plans, surveys, writing

urlpatterns = [
    path("surveys/", surveys.SurveyList.as_view()),
    path("surveys/<slug:slug>/", surveys.SurveyDetail.as_view()),
    path("surveys/<slug:slug>/open/", surveys.OpenSurvey.as_view()),
    path("surveys/<slug:slug>/pause/", surveys.PauseSurvey.as_view()),
    path("surveys/<slug:slug>/close/", surveys.CloseSurvey.as_view()),
    path("surveys/<slug:slug>/copy/", surveys.CopySurvey.as_view()),
    path("surveys/<slug:slug>/definition.json", writing.DefinitionView.as_view()),
    path("surveys/<slug:slug>/qr.svg", writing.QrCodeView.as_view()),
    path("imports/", writing.ImportView.as_view()),
    path("surveys/<slug:slug>/registration/", plans.RegistrationView.as_view()),
]
