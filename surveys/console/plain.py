"""Review plain-language rewrites beside their originals, change by change."""

from dataclasses import dataclass, replace

from django.http import HttpResponse

from studyplatform.language.plain import Change, apply_changes, changes_between, guard, rewrite_texts
from studyplatform.problems import InputError, count
from surveys.actions.wording import VARIANT, save_plain_wording
from surveys.console.desk import StudyDesk, study_view
from surveys.materials import Materials
from surveys.replies import MAX_TEXT


@dataclass
class Review:
    """One item. Each of its changes is paired with whether it is accepted."""

    number: int
    source: str
    changes: list[tuple[Change, bool]]
    reasons: list[str]
    saved: bool
    own: str = ""

    @property
    def plain(self) -> str:
        return apply_changes(self.source, [change for change, accepted in self.changes if accepted])

    @property
    def parts(self) -> list[tuple[str, Change | None, bool]]:
        """The source as stretches that stay, each followed by a change."""
        starts = [0, *(change.end for change, _ in self.changes)]
        ends: list[tuple[Change | None, bool]] = [*self.changes, (None, False)]
        return [
            (self.source[at : c.start if c else None], c, accepted)
            for at, (c, accepted) in zip(starts, ends, strict=True)
        ]


@study_view("editor")
def plain(desk: StudyDesk) -> HttpResponse:
    with desk.attempt():
        materials = Materials.of(desk.study.draft.files)
        if "source" not in materials.header:
            raise InputError("The stimuli have no source column to rewrite. Say which it is under Stimuli.")
        page = desk.paged([(n, row) for n, row in enumerate(materials.rows) if not row.get("variant")], 20)
        saved = {row.get("item"): row["source"] for row in materials.rows if row.get("variant") == VARIANT}
        rewrites = rewrite_texts([row["source"] for _, row in page])
        reviews = [
            _review(number, each.source, list(each.changes), list(each.reasons), saved.get(row.get("item")))
            for (number, row), each in zip(page, rewrites, strict=True)
        ]
        with desk.attempt():
            if desk.posted:
                return _save(desk, materials, reviews)
        return desk.render("plain", page=page, reviews=reviews, fingerprint=materials.fingerprint, saved=len(saved))
    return desk.render("unready")


def _review(number: int, source: str, proposed: list[Change], reasons: list[str], saved: str | None) -> Review:
    """What was saved comes first. Proposals that it passed over are offered again, unticked."""
    if saved is None or saved == apply_changes(source, proposed):
        return Review(number, source, [(each, True) for each in proposed], reasons, saved is not None)
    made = changes_between(source, saved)
    spare = [each for each in proposed if all(each.end < m.start or m.end < each.start for m in made)]
    changes = sorted([(each, each in made) for each in made + spare], key=lambda pair: pair[0].start)
    return Review(number, source, changes, [], True)


def _save(desk: StudyDesk, materials: Materials, reviews: list[Review]) -> HttpResponse:
    if desk.text("fingerprint") != materials.fingerprint:
        raise InputError(
            "The stimuli have changed since this page was opened. Nothing was saved; go back to copy your edits."
        )
    wording = {}
    for review in reviews:
        for index, (change, _) in enumerate(review.changes):
            typed = desk.text(f"text.{review.number}.{index}")
            review.changes[index] = (
                replace(change, replacement=typed),
                f"accept.{review.number}.{index}" in desk.request.POST,
            )
        wording[review.number] = desk.text(f"own.{review.number}").strip() or review.plain
        if len(wording[review.number]) > MAX_TEXT:
            raise InputError(f"Keep each wording within {MAX_TEXT:,} characters.")
        review.reasons = [finding.explanation for finding in guard(review.source, wording[review.number])]
        review.own = desk.text(f"own.{review.number}")
    if refused := sum(bool(review.reasons) for review in reviews):
        raise InputError(
            f"Nothing was saved, because the guard stopped {refused} of the rewrites. See the reasons below."
        )
    save_plain_wording(study=desk.study, actor=desk.user, materials=materials, wording=wording)
    return desk.done(f"The plain wording of {count(len(wording), 'item')} is saved in the stimuli.")
