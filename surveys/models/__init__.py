from surveys.models.ballot_box import (
    Ballot,
    ImportChunk,
    ImportTotal,
    Invitation,
    Receipt,
    ReceiptDigests,
)
from surveys.models.experiment import Arm, Experiment
from surveys.models.installation import Installation
from surveys.models.mail import Mailing, Roster, Undelivered
from surveys.models.opening import EarlierOpeningTime, Registration
from surveys.models.survey import State, Survey
from surveys.models.tally import Tally  # noqa: F401
from surveys.models.team import (
    ApiToken,
    AuditEntry,
    Member,
    ProviderIdentity,
    Role,
    SentForm,
    TeamNotice,
)

__all__ = [
    "ApiToken",
    "Arm",
    "AuditEntry",
    "Ballot",
    "EarlierOpeningTime",
    "Experiment",
    "ImportChunk",
    "ImportTotal",
    "Installation",
    "Invitation",
    "Mailing",
    "Member",
    "ProviderIdentity",
    "Receipt",
    "ReceiptDigests",
    "Registration",
    "Role",
    "Roster",
    "SentForm",
    "State",
    "Survey",
    "TeamNotice",
    "Undelivered",
]
