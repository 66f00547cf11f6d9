from surveys.models.ballot_box import Ballot, Invitation, Receipt, Tally
from surveys.models.installation import Installation
from surveys.models.registration import Registration
from surveys.models.survey import State, Survey
from surveys.models.team import ApiToken, AuditEntry, Member, Role

__all__ = [
    "ApiToken",
    "AuditEntry",
    "Ballot",
    "Installation",
    "Invitation",
    "Member",
    "Receipt",
    "Registration",
    "Role",
    "State",
    "Survey",
    "Tally",
]
