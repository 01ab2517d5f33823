"""Exclusion, erasure and the correction of gold labels."""

from django.db import transaction
from django.db.models import F

from studyplatform.problems import InputError, quote, suggest
from surveys.actions.audit import lock, record, stated
from surveys.models import Allocation, Contact, GoldCorrection, Participant, Study, User
from surveys.models.jobs import DATA_JOBS
from surveys.queries.gold import Gold


@transaction.atomic
def exclude(*, participant: Participant, actor: User, reason: str) -> None:
    _set_exclusion(participant, actor, "participant excluded", stated(reason, "the exclusion"))


@transaction.atomic
def include(*, participant: Participant, actor: User) -> None:
    _set_exclusion(participant, actor, "participant included again", "")


def _set_exclusion(participant: Participant, actor: User, action: str, reason: str) -> None:
    Study.objects.filter(pk=participant.study_id).update(edits=F("edits") + 1)
    if not Participant.objects.filter(pk=participant.pk).exclude(status="withdrawn").update(exclusion_reason=reason):
        raise InputError(f"{participant.code} has withdrawn, and has no answers.")
    participant.exclusion_reason = reason
    record(participant.study, actor, action, f"{participant.code}. {reason}".strip())


@transaction.atomic
def erase(*, participant: Participant, actor: User | None) -> None:
    """Remove someone's answers and details, and every stored result that could hold them. A count remains."""
    study = participant.study
    lock(study)
    fields = map(Participant._meta.get_field, Participant.PRIVACY["answer"].split())
    blank = {field.name: field.get_default() for field in fields}  # type: ignore[union-attr]
    if (
        not Participant.objects.filter(pk=participant.pk)
        .exclude(status__in=["withdrawn", "no_consent"])
        .update(status="withdrawn", **blank)
    ):
        return
    participant.answers.all().delete()
    Contact.objects.filter(token_hash=participant.token_hash).delete()
    Allocation.objects.filter(participant=participant).update(participant=None)
    Study.objects.filter(pk=study.pk).update(erasures=F("erasures") + 1)
    study.jobs.filter(status="done", kind__in=DATA_JOBS).delete()
    study.events.filter(action="participant excluded", detail__startswith=participant.code).update(
        detail=participant.code
    )
    record(study, actor, "participant erased", participant.code)
    participant.refresh_from_db()


@transaction.atomic
def correct_gold(*, study: Study, actor: User, item: str, field: str, value: str, reason: str) -> GoldCorrection:
    """Rescore an item in every version that showed the same text. `item` is its id in exports."""
    lock(study)
    reason = stated(reason, "the correction")
    gold = Gold(study)
    items = gold.items
    if item not in items:
        raise InputError(f"There is no item {quote(item)}. {suggest(item, items)}")
    if items[item].role != "main":
        raise InputError(f"Item {item} is not scored: it is for {items[item].role}. Amend the stimuli instead.")
    levels = [level.name for level in study.version.design.spec.stimuli.risk_levels]
    allowed = {"truth": ["yes", "no"], "risk": levels}.get(field, [])
    if value not in allowed:
        raise InputError(f"{quote(value)} is not a {field} label. {suggest(value, allowed)}")
    if (old := getattr(items[item], field)) == value:
        raise InputError(f"The {field} label of item {item} is already {quote(value)}.")
    Study.objects.filter(pk=study.pk).update(edits=F("edits") + 1)
    record(study, actor, "gold label corrected", f"Item {item}, {field}: {old or 'empty'} to {value}. {reason}")
    origin, own_id = gold.origin(item)
    return GoldCorrection.objects.create(
        version=study.version, item_version_id=origin, item=own_id, field=field, old=old, new=value, reason=reason
    )
