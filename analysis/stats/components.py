"""How well a mixed model's variance components are known, and where they would lie if zero were no bound."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse, special

from analysis.dataset import Floats
from analysis.stats.finding import TOLERANCE, UPPER


class Grouping(NamedTuple):
    """Each trial's level, its value on each random term, and the fitted covariance of those terms."""

    levels: Any
    terms: Floats
    covariance: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.levels.max()) + 1, self.terms.shape[1]

    def root(self) -> Any:
        """A square root of the covariance of all its effects."""
        values, vectors = linalg.eigh(self.covariance)
        return sparse.kron(sparse.eye_array(self.shape[0]), vectors * np.sqrt(values.clip(0)))


class Working(NamedTuple):
    """A response that is linear in the effects. `skew` is the slope of its log precision, where that is not fixed."""

    y: Floats
    precisions: Floats
    skew: Floats | None = None

    @classmethod
    def logistic(cls, y: Floats, fitted: Floats) -> "Working":
        p = fitted.clip(TOLERANCE, 1 - TOLERANCE)
        return cls(special.logit(p) + (y - p) / (p * (1 - p)), p * (1 - p), 1 - 2 * p)


class Equations:
    """Henderson's mixed-model equations, with each trial scaled to a residual variance of one.

    `design` is [Z X], and `inverse` is the covariance of its coefficients given the data.
    """

    def __init__(self, precisions: Floats, fixed: Floats, groupings: Sequence[Grouping]) -> None:
        edges = np.cumsum([0, *(np.prod(each.shape) for each in groupings)])
        self.spans = [(slice(*edges[at : at + 2]), each.shape) for at, each in enumerate(groupings)]
        self.effects, self.betas = slice(edges[-1]), slice(edges[-1], None)
        everyone = Grouping(np.zeros(len(fixed), int), fixed, np.eye(fixed.shape[1]))
        parts = [*groupings, everyone]
        self.values = np.hstack([each.terms for each in parts]) * np.sqrt(precisions)[:, None]
        starts = [at + each.levels * each.shape[1] for at, each in zip(edges, parts, strict=True)]
        self.places = np.hstack([at[:, None] + range(each.shape[1]) for at, each in zip(starts, parts, strict=True)])
        rows = np.arange(len(fixed) + 1) * self.places.shape[1]
        self.design = sparse.csr_array((self.values.ravel(), self.places.ravel(), rows))
        self.squares = (self.design.T @ self.design).tocsr()
        root = sparse.block_diag([each.root() for each in parts], format="csr")
        penalty = np.diag(np.arange(root.shape[0]) < edges[-1])
        self.inverse = root @ (root @ linalg.inv((root.T @ self.squares @ root).toarray() + penalty)).T

    def residuals(self, y: Floats) -> Floats:
        """P y, where P is the REML projection."""
        return np.asarray(y - self.design @ (self.inverse @ (self.design.T @ y)))

    def leverages(self) -> Floats:
        own = self.inverse[self.places[:, :, None], self.places[:, None]]
        return np.asarray(np.einsum("na,nab,nb->n", self.values, own, self.values))


class Components:
    """One unbounded step of REML Fisher scoring from a fit. In a balanced design it gives the ANOVA estimates.

    With V the covariance of y and V[j] its derivative by component j, twice the score is y'P V[j] P y - tr(P V[j]),
    and twice the information is tr(P V[j] P V[k]). The components are the cells of each grouping's covariance; then
    the correlation between residuals with the same number in `pairs`, which the fit took as zero; and in a linear
    model a factor on the whole of V, which frees the residual variance.
    """

    def __init__(self, working: Working, fixed: Floats, groupings: Sequence[Grouping], pairs: Any) -> None:
        self.groupings, self.linear = groupings, working.skew is None
        self.model = model = Equations(working.precisions, fixed, groupings)
        shared = sparse.csr_array((np.ones(len(pairs)), pairs, np.arange(len(pairs) + 1)))
        self.repeats = shared @ shared.T - sparse.eye_array(len(pairs))
        expected, information = self._traces()
        y = working.y * np.sqrt(working.precisions)
        residuals = model.residuals(y)
        score = self._forms(residuals, residuals) - expected
        if working.skew is None:
            df = len(y) - fixed.shape[1]
            score = np.append(score, y @ residuals - df)
            information = np.block([[information, expected[:, None]], [expected, df]])
        else:  # the precisions move with the effects, which adds a term to Laplace's approximation
            drift = model.residuals(model.leverages() * working.skew / np.sqrt(working.precisions))
            score[:-1] -= self._forms(residuals, drift)[:-1]
        # A covariance stands in two cells, and a design may not identify every component: hence the pseudo-inverse.
        units = np.outer(*[np.sqrt(np.diag(information).clip(TOLERANCE**4))] * 2)
        self.covariance = 2 * linalg.pinvh(information / units, rtol=1e-9) / units
        self.identified = np.diag(self.covariance * units @ (information / units)) / 2 > 0.999
        self.step = self.covariance @ score / 2

    def _sums(self, first: Floats, second: Floats) -> Floats:
        """Rows are random effects. For each grouping and pair of its terms, their products summed over levels."""
        pairs = [[each[span].reshape(*shape, -1) for each in (first, second)] for span, shape in self.model.spans]
        return np.concatenate([np.einsum("lam,lbm->ab", *pair).ravel() for pair in pairs])

    def _forms(self, first: Floats, second: Floats) -> Floats:
        """first' V[j] second, for each component but the factor."""
        totals = self.model.design.T
        return np.append(self._sums(totals @ first, totals @ second), first @ (self.repeats @ second))

    def _traces(self) -> tuple[Floats, Floats]:
        """tr(P V[j]) and tr(P V[j] P V[k]), with no dense matrix that has a row for each trial."""
        model = self.model
        left = (sparse.eye_array(len(model.inverse)) - model.squares @ model.inverse)[model.effects]  # Z'P = left T'
        between = left @ model.squares[:, model.effects]  # Z'PZ
        blocks = [[between[a, b].reshape(*rows, *columns) for b, columns in model.spans] for a, rows in model.spans]
        expected = np.concatenate([np.einsum("lalb->ab", row[at]).ravel() for at, row in enumerate(blocks)])
        information = np.block([[_information(block) for block in row] for row in blocks])

        repeated = self.repeats @ model.design
        once, twice = model.design.T @ repeated, repeated.T @ repeated
        cross, explained = self._sums(left, left @ once), once @ model.inverse
        own = self.repeats.sum() - 2 * (twice * model.inverse).sum() + (explained * explained.T).sum()
        return np.append(expected, -np.trace(explained)), np.block([[information, cross[:, None]], [cross, own]])

    def contrast(self, weights: Floats) -> tuple[float, float]:
        """The factor by which the step changes a contrast's variance, and Satterthwaite's df before the step."""
        coefficients = self.model.inverse[:, self.model.betas] @ weights
        influence, variance = self.model.design @ coefficients, coefficients[self.model.betas] @ weights
        gradient = np.append(self._forms(influence, influence) / variance, [1.0] * self.linear)
        return float(1 + gradient @ self.step), float(2 / (gradient @ self.covariance @ gradient))

    def sd_interval(self, grouping: int, term: int) -> tuple[float, float]:
        """Takes a variance plus its share of the noise to be chi-squared, as it is in a one-way design.

        There is none if the design cannot tell this variance from others, as when no item is met in two conditions.
        """
        (levels, width), variance = self.groupings[grouping].shape, self.groupings[grouping].covariance[term, term]
        at = sum(each.shape[1] ** 2 for each in self.groupings[:grouping]) + term * (width + 1)
        if not self.identified[at]:
            return np.nan, np.nan
        df = levels - 1
        with_noise = np.sqrt(self.covariance[at, at] * df / 2)
        low, high = variance + with_noise * (df / special.chdtri(df, [1 - UPPER, UPPER]) - 1)
        return max(low, 0) ** 0.5, high**0.5


def _information(block: Floats) -> Floats:
    """The information between two groupings' components, from their block of Z'PZ by level and term."""
    _, rows, _, columns = block.shape
    flat = block.transpose(1, 3, 0, 2).reshape(rows * columns, -1)
    traces = (flat @ flat.T).reshape(rows, columns, rows, columns).transpose(0, 2, 1, 3)
    return np.asarray((traces + traces.transpose(1, 0, 2, 3)).reshape(rows**2, columns**2) / 2)
