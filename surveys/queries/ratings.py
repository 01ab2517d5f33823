"""Where each item's gold labels stand."""

from collections import defaultdict
from dataclasses import dataclass

from surveys.materials import Materials, Row
from surveys.models import Adjudication, Rating, Study

FIELDS = ("truth", "risk")


@dataclass
class Verdict:
    key: str
    row: Row
    ratings: list[Rating]
    adjudication: Adjudication | None
    raters: int

    def agreed(self, field: str) -> bool:
        return 0 < len(self.ratings) == self.raters and len({getattr(each, field) for each in self.ratings}) == 1

    @property
    def state(self) -> str:
        if self.adjudication:
            return "adjudicated"
        if not self.ratings or len(self.ratings) < self.raters:
            return "waiting"
        return "agreed" if all(map(self.agreed, FIELDS)) else "disputed"

    @property
    def settled(self) -> Rating | Adjudication | None:
        return self.adjudication or (self.ratings[0] if self.state == "agreed" else None)

    def decided_by(self, field: str) -> str:
        given = ", ".join(f"{each.rater.name}: {getattr(each, field)}" for each in self.ratings)
        if self.adjudication and not (
            self.agreed(field) and getattr(self.ratings[0], field) == getattr(self.adjudication, field)
        ):
            return f"Adjudicated by {self.adjudication.decided_by.username} ({given or 'no ratings'})"
        return f"Agreed ({given})"


def verdicts(study: Study, materials: Materials) -> list[Verdict]:
    ratings = defaultdict(list)
    for rating in Rating.objects.filter(rater__study=study).select_related("rater").order_by("rater"):
        ratings[rating.key].append(rating)
    rulings = {each.key: each for each in study.adjudications.select_related("decided_by")}
    raters = study.raters.count()
    return [Verdict(key, row, ratings[key], rulings.get(key), raters) for key, row in materials.ratable().items()]
