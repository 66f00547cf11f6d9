"""Pages about one survey, in the namespace `survey`. Each takes its primary key."""

from django.urls import path

from surveys.admin import in_the_field, invitations, lifecycle
from surveys.admin.editor import importing, side_pages

urlpatterns = [
    path("", lifecycle.home, name="home"),
    path("pause/", lifecycle.pause, name="pause"),
    path("resume/", lifecycle.resume, name="resume"),
    path("close/", lifecycle.close_page, name="close"),
    path("import/", importing.import_questions_page, name="import"),
    path("reworded/", side_pages.reworded_page, name="reworded"),
    path("copy/", side_pages.copy_page, name="copy"),
    path("definition.json", side_pages.download_definition, name="definition"),
    path("questions.csv", side_pages.download_questions, {"suffix": "csv"}, name="questions_csv"),
    path(
        "questions.xlsx", side_pages.download_questions, {"suffix": "xlsx"}, name="questions_xlsx"
    ),
    path("preview/", side_pages.preview, name="preview"),
    path("invitations/", invitations.invitations_page, name="invitations"),
    path("invitations/roster/", invitations.check_roster, name="roster"),
    path("invitations/mail/", invitations.send_invitations, name="mail"),
    path("invitations/remind/", invitations.remind, name="remind"),
    path("invitations/failures.csv", invitations.download_failures, name="failures"),
    path("invitations/waiting.csv", invitations.download_waiting, name="waiting_mail"),
    path("invitations/retry/", invitations.retry, name="retry"),
    path("field/", in_the_field.in_the_field_page, name="field"),
    path("field/form/", in_the_field.paper_form, name="paper_form"),
    path("field/template.csv", in_the_field.blank_sheet, {"suffix": "csv"}, name="template_csv"),
    path("field/template.xlsx", in_the_field.blank_sheet, {"suffix": "xlsx"}, name="template_xlsx"),
]
