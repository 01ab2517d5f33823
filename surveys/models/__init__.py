"""What is stored. Each model's PRIVACY gives the class of each of its fields; see docs/privacy.md."""

from surveys.models.accounts import ApiToken, User
from surveys.models.allocation import Allocation, Sequence
from surveys.models.audit import AuditEvent
from surveys.models.jobs import Job, JobFile
from surveys.models.participants import Answer, Contact, Participant
from surveys.models.studies import Draft, Frozen, GoldCorrection, Membership, Study, Version

__all__ = [
    "Allocation",
    "Answer",
    "ApiToken",
    "AuditEvent",
    "Contact",
    "Draft",
    "Frozen",
    "GoldCorrection",
    "Job",
    "JobFile",
    "Membership",
    "Participant",
    "Sequence",
    "Study",
    "User",
    "Version",
]
