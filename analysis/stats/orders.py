"""Allowing for the order in which people met the arms of a counterbalanced study.

Periods differ in their items and in practice. Left alone, that counts as noise, and as bias if orders are uneven.
"""

from typing import Any, NamedTuple

import numpy as np

from analysis.dataset import Floats


class Orders(NamedTuple):
    """`of` has the number of each participant's order, from 0."""

    of: Any

    @classmethod
    def single(cls, people: int) -> "Orders":
        return cls(np.zeros(people, int))

    @classmethod
    def among(cls, periods: Any) -> "Orders | None":
        """From each person's period in each arm. None unless the orders balance, with two people each on average."""
        orders, of = np.unique(periods, axis=0, return_inverse=True)
        balanced = (np.ptp(np.sort(orders, axis=0), axis=1) == 0).all()
        return cls(of.ravel()) if balanced and 2 <= len(orders) <= len(periods) / 2 else None

    @property
    def df(self) -> int:
        return len(self.of) - len(np.bincount(self.of))

    @property
    def size(self) -> float:
        """The number of people whose plain mean would be as precise as the mean over orders."""
        counts = np.bincount(self.of)
        return float(len(counts) ** 2 / (1 / counts).sum())

    def split(self, scores: Floats) -> tuple[Any, Floats]:
        """The mean with every order weighted alike, and each participant's departure from their order's mean."""
        means = np.array([scores[self.of == order].mean(axis=0) for order in np.unique(self.of)])
        return means.mean(axis=0), scores - means[self.of]
