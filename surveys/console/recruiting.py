"""Invitations, and the list of who took part. Only owners see these."""

from django.http import HttpResponse

from studyplatform.problems import InputError
from studyplatform.tables import csv_bytes, fold, read_table
from surveys.actions.contacts import MAX_INVITATIONS, export_contacts, invite, purge_contacts
from surveys.console.desk import StudyDesk, study_view
from surveys.downloads import attachment
from surveys.links import link


@study_view("owner", launched=True)
def contacts(desk: StudyDesk) -> HttpResponse:
    study, verb = desk.study, desk.text("do")
    with desk.attempt():
        if verb == "invite":
            return _invite(desk)
        if verb == "export":
            return attachment(csv_bytes(*export_contacts(study=study, actor=desk.user)), f"{study.slug}-contacts.csv")
        if verb == "purge":
            if "sure" not in desk.request.POST:
                raise InputError("Tick the box to confirm that the list should be purged.")
            return desk.done(f"{purge_contacts(study=study, actor=desk.user):,} contacts are purged.")
    return desk.render("contacts", count=study.contacts.count())


def _invite(desk: StudyDesk) -> HttpResponse:
    count = desk.text("count").strip()
    if "people" in desk.request.FILES or not count:
        table = read_table(*desk.upload("people"), expect=["name", "email", "e-mail"])
        columns = {fold(title): table[title] for title in table.header}
        people = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    else:
        first = desk.study.contacts.count() + 1
        size = min(int(count), MAX_INVITATIONS + 1) if count.isdecimal() and len(count) < 10 else 0
        people = [{"invitation": str(first + number)} for number in range(size)]
    tokens = invite(study=desk.study, actor=desk.user, people=people)
    stem = link("start", "s", desk.study.slug, request=desk.request)
    rows = ([*person.values(), f"{stem}resume/{token}/"] for person, token in zip(people, tokens, strict=True))
    return attachment(csv_bytes([*people[0], "link"], rows), f"{desk.study.slug}-invitations.csv")
