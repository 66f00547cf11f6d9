from django.urls import path

from surveys.accounts import usernames  # noqa: F401  It registers the path converters.
from surveys.api import (
    colleagues,
    invitations,
    ownership,
    responses,
    surveys,
    team,
    writing,
)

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
    path("surveys/<slug:slug>/team/", team.TeamView.as_view()),
    path("surveys/<slug:slug>/team/<username:username>/", team.TeammateView.as_view()),
    path("surveys/<slug:slug>/audit/", team.SurveyAudit.as_view()),
    path("surveys/<slug:slug>/hand-over/", ownership.HandOverSurvey.as_view()),
    path("all-surveys/", ownership.AllSurveysList.as_view()),
    path("all-surveys/<int:number>/transfer/", ownership.TransferAnySurvey.as_view()),
    path("all-surveys/<int:number>/delete/", ownership.DeleteAnySurvey.as_view()),
    path("notices/", ownership.NoticeList.as_view()),
    path("notices/<int:number>/dismiss/", ownership.DismissNotices.as_view()),
    path("audit/", team.AccountAudit.as_view()),
    path("colleagues/", colleagues.ColleagueList.as_view()),
    path("colleagues/<username:username>/", colleagues.ColleagueDetail.as_view()),
    path("colleagues/<username:username>/reset-password/", colleagues.PasswordReset.as_view()),
]
