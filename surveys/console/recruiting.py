"""Invitations, and the list of who took part. Only owners see these."""

from django.http import HttpResponse

from studyplatform.problems import InputError
from studyplatform.tables import csv_bytes, fold, read_table, to_whole
from surveys.actions.contacts import export_contacts, invite, invite_by_number, purge_contacts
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
        tokens = invite(study=desk.study, actor=desk.user, people=people)
    else:
        people, tokens = invite_by_number(study=desk.study, actor=desk.user, count=to_whole(count) or 0)
    stem = link("start", "s", desk.study.slug, request=desk.request)
    rows = ([*person.values(), f"{stem}resume/{token}/"] for person, token in zip(people, tokens, strict=True))
    return attachment(csv_bytes([*people[0], "link"], rows), f"{desk.study.slug}-invitations.csv")
