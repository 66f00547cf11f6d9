from django.urls import path

from surveys.api import invitations, responses, surveys, writing

urlpatterns = [
    path("surveys/", surveys.SurveyList.as_view()),
    path("surveys/<slug:slug>/", surveys.SurveyDetail.as_view()),
    path("surveys/<slug:slug>/open/", surveys.OpenSurvey.as_view()),
    path("surveys/<slug:slug>/pause/", surveys.PauseSurvey.as_view()),
    path("surveys/<slug:slug>/close/", surveys.CloseSurvey.as_view()),
    path("surveys/<slug:slug>/copy/", surveys.CopySurvey.as_view()),
    path("surveys/<slug:slug>/reworded/", surveys.RewordedView.as_view()),
    path("surveys/<slug:slug>/definition.json", writing.DefinitionView.as_view()),
    path("surveys/<slug:slug>/qr.svg", writing.QrCodeView.as_view()),
    path("imports/", writing.ImportView.as_view()),
    path("surveys/<slug:slug>/registration/", surveys.RegistrationView.as_view()),
    path("surveys/<slug:slug>/invitations/", invitations.InvitationsView.as_view()),
    path("surveys/<slug:slug>/invitations/roster/", invitations.RosterView.as_view()),
    path("surveys/<slug:slug>/invitations/mail/", invitations.MailView.as_view()),
    path("surveys/<slug:slug>/invitations/remind/", invitations.ReminderView.as_view()),
    path("surveys/<slug:slug>/invitations/failures/", invitations.FailuresView.as_view()),
    path("surveys/<slug:slug>/invitations/waiting/", invitations.WaitingView.as_view()),
    path("surveys/<slug:slug>/invitations/retry/", invitations.RetryView.as_view()),
    path("surveys/<slug:slug>/form.html", responses.PaperFormView.as_view()),
    path("surveys/<slug:slug>/template.csv", responses.BlankSheetView.as_view(), {"suffix": "csv"}),
    path(
        "surveys/<slug:slug>/template.xlsx", responses.BlankSheetView.as_view(), {"suffix": "xlsx"}
    ),
    path("surveys/<slug:slug>/responses/", responses.ResponsesView.as_view()),
]
