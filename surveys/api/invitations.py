"""Invitations, rosters and mail."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.api.base import OwnerView, make_serializer
from surveys.ballot_box.counting import count_received
from surveys.common.downloads import MEDIA_TYPES
from surveys.common.serializers import BoundedListField, StrictSerializer
from surveys.invitations.downloads import SUFFIXES, download_invitations
from surveys.invitations.issuing import MAX_INVITATIONS, make_invitations, make_link
from surveys.invitations.mail import letters, mailings
from surveys.invitations.mail.letters import Letter
from surveys.invitations.rosters import RosterReading, read_addresses, read_roster
from surveys.models import Role, Survey


@dataclass(frozen=True)
class InvitationTotals:
    invited: int
    received: int
    mail_enabled: bool
    mailings: list[mailings.Progress]


InvitationTotalsSerializer = make_serializer(InvitationTotals)


class InvitationSerializer(serializers.Serializer[Any]):
    link = serializers.CharField()
    code = serializers.CharField()


class BatchSerializer(StrictSerializer):
    count = serializers.IntegerField(min_value=1, max_value=MAX_INVITATIONS)
    format = serializers.ChoiceField(["json", *SUFFIXES], default="json")


class RosterSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="CSV, XLSX or a mail program's list of addresses.")
    column = serializers.CharField(
        required=False, max_length=200, help_text="One of an earlier reply's `columns`."
    )


class LetterSerializer(StrictSerializer):
    subject = serializers.CharField(max_length=letters.MAX_SUBJECT, allow_blank=True, default="")
    message = serializers.CharField(max_length=letters.MAX_MESSAGE, allow_blank=True, default="")


class AddressedLetterSerializer(LetterSerializer):
    addresses = BoundedListField(child=serializers.CharField(), max_length=MAX_INVITATIONS)


class TotalsView(OwnerView):
    serializer_class = InvitationTotalsSerializer

    def send_totals(self, survey: Survey, status: int = 200) -> Response:
        received, progress = count_received(survey), mailings.list_progress(survey)
        totals = InvitationTotals(survey.invited, received, settings.MAIL_ENABLED, progress)
        return self.send(totals, status=status)


class InvitationsView(TotalsView):
    pagination_class = None

    def get(self, request: Request, slug: str) -> Response:
        """Totals, and the progress of mail. Nothing tells who has answered."""
        return self.send_totals(self.get_survey())

    @extend_schema(
        request=BatchSerializer,
        responses={
            (201, "application/json"): InvitationSerializer(many=True),
            **{(201, MEDIA_TYPES[suffix].partition(";")[0]): bytes for suffix in SUFFIXES.values()},
        },
    )
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Make `min_group` or more invitations. This reply is the only copy of them."""
        survey, batch = self.get_survey(), self.read(BatchSerializer)
        if batch["format"] in SUFFIXES:
            file = download_invitations(survey, self.user, **batch)
            file.status_code = 201
            return file
        tokens = make_invitations(survey, self.user, batch["count"])
        rows = [{"link": make_link(survey, token), "code": token} for token in tokens]
        return Response(rows, status=201, headers={"Cache-Control": "no-store"})


class RosterView(OwnerView):
    serializer_class = make_serializer(RosterReading)
    parser_classes = [MultiPartParser]

    @extend_schema(request=RosterSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Read a file's addresses and list the rows left out. Saves and sends nothing."""
        survey, fields = self.get_survey(), self.read(RosterSerializer)
        source = read_addresses(file=fields["file"])
        return self.send(read_roster(survey, source, fields.get("column", "")))


class MailView(TotalsView):
    @extend_schema(request=AddressedLetterSerializer, responses={202: InvitationTotalsSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Mail each address its invitation. A malformed or repeated one refuses them all."""
        survey, fields = self.get_survey(), self.read(AddressedLetterSerializer)
        mailings.mail_invitations(survey, self.user, fields.pop("addresses"), Letter(**fields))
        return self.send_totals(survey, 202)


class ReminderView(TotalsView):
    @extend_schema(request=LetterSerializer, responses={202: InvitationTotalsSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Mail everyone their link again, whether or not they have answered."""
        survey = self.get_survey()
        mailings.mail_reminder(survey, self.user, Letter(**self.read(LetterSerializer)))
        return self.send_totals(survey, 202)


class FailuresView(OwnerView):
    serializer_class = make_serializer(mailings.Failure)
    pagination_class = None

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The addresses whose latest mail could not be sent."""
        return self.send(mailings.list_failures(self.get_survey(Role.EDITOR)))


class WaitingView(OwnerView):
    serializer_class = make_serializer(mailings.WaitingMail)
    pagination_class = None

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The addresses that wait for a mail, with the server's last reply if they were tried."""
        waiting = mailings.list_waiting(self.get_survey(Role.EDITOR))
        return Response(list(map(vars, waiting)))  # `send` would be slow for 100,000 of them.


class RetryView(TotalsView):
    @extend_schema(request=None, responses={202: InvitationTotalsSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Try the failed addresses again."""
        mailings.retry_failures(survey := self.get_survey(), self.user)
        return self.send_totals(survey, 202)
