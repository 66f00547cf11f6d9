"""The pages about accounts (in the namespace `account`), those about a team, and the API."""

from django.contrib import admin
from django.urls import path, register_converter
from django.urls.converters import StringConverter

from surveys.accounts import api
from surveys.accounts.pages import colleagues, ownership, single_sign_on, team, tokens, two_factor


class UsernameConverter(StringConverter):
    regex = r"[\w.@+-]+"


class LinkedUsernameConverter(StringConverter):
    """A stored account may be named `.` or `..`, which a browser would drop from a link."""

    regex = rf"~?{UsernameConverter.regex}"

    def to_python(self, value: str) -> str:
        return value.removeprefix("~")

    def to_url(self, value: str) -> str:
        return f"~{value}" if value in (".", "..") else value


register_converter(UsernameConverter, "username")
register_converter(LinkedUsernameConverter, "linked_username")

app_name = "account"
protect = admin.site.admin_view

urlpatterns = [
    path("colleagues/", protect(colleagues.colleagues_page), name="colleagues"),
    path(
        "colleagues/<linked_username:username>/",
        protect(colleagues.colleague_page),
        name="colleague",
    ),
    path("tokens/", protect(tokens.tokens_page), name="tokens"),
    path("tokens/<slug:prefix>/revoke/", protect(tokens.revoke), name="revoke"),
    path("two-factor/", protect(two_factor.two_factor_page), name="two_factor"),
    path("single-sign-on/", protect(single_sign_on.single_sign_on_page), name="single_sign_on"),
    path("all-surveys/", protect(ownership.all_surveys_page), name="all_surveys"),
    path("all-surveys/<int:pk>/", protect(ownership.manage_survey_page), name="manage"),
    path("notices/<int:number>/dismiss/", protect(ownership.dismiss), name="dismiss"),
    # These wait for the provider, so the gateway gives them threads of their own.
    path("sign-on/", single_sign_on.log_in, name="sign_on"),
    path("sign-on/afresh/", protect(single_sign_on.log_in_afresh), name="sign_on_afresh"),
    path("sign-on/callback/", single_sign_on.come_back, name="sign_on_callback"),
]

survey_pages = [
    path("team/", team.team_page, name="team"),
    path("hand-over/", ownership.hand_over_page, name="hand_over"),
]

api_routes = [
    path("surveys/<slug:slug>/team/", api.TeamView.as_view()),
    path("surveys/<slug:slug>/team/<username:username>/", api.TeammateView.as_view()),
    path("surveys/<slug:slug>/audit/", api.SurveyAudit.as_view()),
    path("surveys/<slug:slug>/hand-over/", api.HandOverSurvey.as_view()),
    path("all-surveys/", api.AllSurveysList.as_view()),
    path("all-surveys/<int:number>/transfer/", api.TransferAnySurvey.as_view()),
    path("all-surveys/<int:number>/delete/", api.DeleteAnySurvey.as_view()),
    path("notices/", api.NoticeList.as_view()),
    path("notices/<int:number>/dismiss/", api.DismissNotices.as_view()),
    path("audit/", api.AccountAudit.as_view()),
    path("colleagues/", api.ColleagueList.as_view()),
    path("colleagues/<username:username>/", api.ColleagueDetail.as_view()),
    path("colleagues/<username:username>/reset-password/", api.PasswordReset.as_view()),
]
