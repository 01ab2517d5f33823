"""Names, addresses and recruitment ids, which are kept apart from answers."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from studyplatform.problems import InputError
from studyplatform.tables import to_whole
from surveys.actions.audit import lock, record
from surveys.models import Contact, Participant, Study, User
from surveys.models.participants import UNDER_WAY
from surveys.tokens import hashed, new_token

MAX_INVITATIONS = 20_000


def keep_details(*, participant: Participant, details: Mapping[str, object]) -> None:
    contact, _ = Contact.objects.get_or_create(study_id=participant.study_id, token_hash=participant.token_hash)
    contact.details |= details
    contact.save()


@transaction.atomic
def invite(*, study: Study, actor: User, people: Sequence[Mapping[str, str]]) -> list[str]:
    """A token for each person. They are not stored, so this is the only time that they can be read."""
    _check_count(len(people))
    record(study, actor, "invitations made", f"{len(people):,}")
    return _tokens_for(study, people)


@transaction.atomic
def invite_by_number(*, study: Study, actor: User, count: int) -> tuple[list[dict[str, str]], list[str]]:
    """Numbered people and their tokens. The log has the last number, since erasure and purging remove contacts."""
    _check_count(count)
    lock(study)
    logged = study.events.filter(action="invitations made").values_list("detail", flat=True)
    used = [detail.split()[-1].replace(",", "") for detail in logged]
    used += [str(details.get("invitation")) for details in study.contacts.values_list("details", flat=True)]
    last = max(filter(None, map(to_whole, used)), default=0)
    people = [{"invitation": str(last + number)} for number in range(1, count + 1)]
    record(study, actor, "invitations made", f"{count:,}, up to number {last + count}")
    return people, _tokens_for(study, people)


def _check_count(count: int) -> None:
    if not 0 < count <= MAX_INVITATIONS:
        raise InputError(f"Invite from 1 to {MAX_INVITATIONS:,} people at a time.")


def _tokens_for(study: Study, people: Sequence[Mapping[str, str]]) -> list[str]:
    tokens = [new_token() for _ in people]
    contacts = (Contact(study=study, token_hash=hashed(t), details=p) for t, p in zip(tokens, people, strict=True))
    Contact.objects.bulk_create(contacts, batch_size=500)
    return tokens


@transaction.atomic
def export_contacts(*, study: Study, actor: User) -> tuple[list[str], list[list[object]]]:
    """Who to pay: details and completion. Rows are sorted and have no code or time, so they match no answers."""
    statuses = dict(study.participants.values_list("token_hash", "status"))
    pilots = set(study.participants.exclude(cohort="live").values_list("token_hash", flat=True))
    contacts = [contact for contact in study.contacts.all() if contact.token_hash not in pilots]
    columns = sorted({name for contact in contacts for name in contact.details})
    rows = [
        [*(contact.details.get(name, "") for name in columns), statuses.get(contact.token_hash, "not_started")]
        for contact in contacts
    ]
    record(study, actor, "contacts exported", f"{len(rows):,}")
    return [*columns, "completion"], sorted(rows, key=str)


@transaction.atomic
def purge_contacts(*, study: Study, actor: User) -> int:
    """Those under way keep their entries, which their way back to the panel needs.

    Once the study is closed, this also ends the way from a recruitment id to its participant.
    """
    lock(study)
    closed = study.status == "closed"
    under_way = study.participants.filter(status__in=[] if closed else UNDER_WAY).values("token_hash")
    count, _ = study.contacts.exclude(token_hash__in=under_way).delete()
    record(study, actor, "contacts purged", f"{count:,}")
    if closed and any(each.design.spec.recruitment.link_parameters for each in study.versions.all()):
        study.salt = new_token()
        study.save(update_fields=["salt"])
        record(study, actor, "recruitment ids unlinked")
    return count
