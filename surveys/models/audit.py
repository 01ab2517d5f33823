from django.db import models
from django.utils import timezone

from surveys.models.accounts import User
from surveys.models.studies import Study


class AuditEvent(models.Model):
    """Who did what. With no actor, it was the command line or a participant."""

    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="events")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    detail = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    PRIVACY = {"staff": "id study actor action detail created_at"}
