"""Allocation to arms: stratified permuted blocks, or Pocock-Simon minimisation."""

import hashlib
import json
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from studyplatform.procedure.chance import shuffled, uniform, weighted
from studyplatform.studyfile import Spec


class Place(NamedTuple):
    arm: str
    rank: int  # counts from 0 within the arm, and picks the sample of items


class Allocator:
    """Draws places from a seed. All that it remembers is in `state`, which is plain JSON.

    Versions of a study that allocate in the same way share a scheme, so an amendment does not cut a block short.
    """

    def __init__(self, spec: Spec, seed: str, state: dict[str, Any]) -> None:
        self.rules = rules = spec.allocation
        self.ratios = dict(sorted(spec.sequences().items()))
        scheme = [self.ratios, rules.kind, rules.block_sizes, rules.factors, rules.probability, rules.seed]
        name = hashlib.sha256(json.dumps(scheme).encode()).hexdigest()[:16]
        self.seed = f"{rules.seed or seed}:{name}"
        self.state = state.setdefault(name, {"ranks": {}, "vacant": [], "blocks": {}, "margins": {}, "draws": 0})

    def draw(self, levels: Sequence[str]) -> Place:
        """The next place, for someone with these answers to the factors."""
        self.state["draws"] += 1
        if self.rules.kind == "minimisation":
            arm = self._minimise(levels)
            self._count(arm, levels, +1)
            return self._take_vacant(0, arm) or self._new_place(arm)
        stratum = "|".join(levels)
        return self._take_vacant(2, stratum) or self._new_place(self._next_in_block(stratum))

    def vacate(self, place: Place, levels: Sequence[str]) -> None:
        """Offer a drop-out's place again: to the next of their stratum, or by no longer counting them."""
        self.state["vacant"].append([*place, "|".join(levels)])
        if self.rules.kind == "minimisation":
            self._count(place.arm, levels, -1)

    def _take_vacant(self, part: int, wanted: str) -> Place | None:
        for index, vacancy in enumerate(self.state["vacant"]):
            if vacancy[part] == wanted:
                return Place(*self.state["vacant"].pop(index)[:2])
        return None

    def _new_place(self, arm: str) -> Place:
        rank = self.state["ranks"].get(arm, 0)
        self.state["ranks"][arm] = rank + 1
        return Place(arm, rank)

    def _next_in_block(self, stratum: str) -> str:
        number, used = self.state["blocks"].get(stratum, (0, 0))
        unit = [arm for arm, ratio in self.ratios.items() for _ in range(ratio)]
        sizes = dict.fromkeys(self.rules.block_sizes or [2 * len(unit)], 1)
        size = weighted(sizes, self.seed, "size", stratum, number)
        self.state["blocks"][stratum] = [number, used + 1] if used + 1 < size else [number + 1, 0]
        return shuffled(unit * (size // len(unit)), self.seed, "block", stratum, number)[int(used)]

    def _margins(self, levels: Sequence[str]) -> list[dict[str, int]]:
        """The arms' counts overall, and among people who share each of these levels."""
        keys = ["all", *(f"{index}={level}" for index, level in enumerate(levels))]
        return [self.state["margins"].setdefault(key, {}) for key in keys]

    def _count(self, arm: str, levels: Sequence[str], change: int) -> None:
        for margin in self._margins(levels):
            margin[arm] = margin.get(arm, 0) + change

    def _minimise(self, levels: Sequence[str]) -> str:
        # Adding one to an arm raises the sum of count²/ratio, a weighted variance, by (2 count + 1)/ratio.
        margins = self._margins(levels)
        costs = {
            arm: Fraction(sum(2 * margin.get(arm, 0) + 1 for margin in margins), ratio)
            for arm, ratio in self.ratios.items()
        }
        best = {arm: ratio for arm, ratio in self.ratios.items() if costs[arm] == min(costs.values())}
        others = {arm: ratio for arm, ratio in self.ratios.items() if arm not in best}
        follow = not others or uniform(self.seed, "coin", self.state["draws"]) < self.rules.probability
        return weighted(best if follow else others, self.seed, "arm", self.state["draws"])
