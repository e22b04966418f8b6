"""Fitting the mixed model by a Gaussian variational approximation.

Each person's posterior is taken to be normal. Given the posteriors, the expected score and information of
the answers turn the model into a linear mixed model, in which the population's means and variances take one
step of Fisher scoring. The posteriors follow, and so on until nothing moves. People are independent, so a
step's time and memory are linear in their number.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import betaln

from semicat.arrays import Bools, Floats, Ints
from semicat.stats.mixed.curvature import curvature
from semicat.stats.mixed.likelihood import BOUNDARY, CURVE, expected_terms, packed
from semicat.stats.mixed.sample import NoFitError, Sample
from semicat.stats.mixed.structure import RANDOM, VARIANCE_SCALES, Structure

MOST_CELLS, MOST_PARAMETERS, MOST_ENTRIES = 48, 2000, 8_000_000
MOST_STEPS = 200
TOLERANCE = 0.005
"""A fit has converged when no step is larger than this many standard errors."""
CREEP, MOST_MOMENTUM = 0.5, 0.9
"""Once no step is larger than `CREEP` standard errors, each repeats up to this share of the last."""
LONGEST_STEPS = np.array([0.3, 0.5, 1.0, 0.2, 0.5, 1.0, 1.0])
START_VARIANCES = np.array([0.05, 0.1, 0.3, 0.005, 0.01, 0.05])
GUESSER_ODDS = 0.05
"""The prior odds that a person answers without regard to the stimulus."""
SORTING_STEPS = range(4, 40)
"""The steps in which people can be moved between those who guess and those who do not."""


@dataclass(frozen=True, eq=False)
class Fit:
    sample: Sample
    structure: Structure
    estimates: Floats
    """The population's vector."""
    variances: Floats
    item_variance: float
    attentive: Bools
    """(people,) False for those who answer without regard to the stimulus, and count in no estimate."""
    equations: "Equations"
    response: Floats
    """How far a change of the scores moves the estimates: `equations.inverse`, with the true curvature."""

    @property
    def places(self) -> Ints:
        """(groups, cells, 7) where each mean stands in the population's vector."""
        return np.arange(self.sample.groups)[:, None, None] * self.structure.size + self.structure.places


class Equations(NamedTuple):
    """The linear mixed model of one step."""

    weights: Floats
    """(people, size, size) each person's information on their group's vector."""
    scores: Floats
    """(people, size)"""
    item_scores: Floats
    """(people, items)"""
    inverse: Floats
    """Of the information on the population's vector, with the priors."""


def fit_mixed(sample: Sample, lapse: bool = True, history: bool = True, rough: bool = False) -> Fit:
    """The fit with the fullest random structure that converges.

    A `rough` one works in single precision, which moves a t by up to 0.005. It is for simulated studies.
    """
    size, people = Structure(sample.cells).size, len(sample.people)
    if sample.cells > MOST_CELLS:
        raise NoFitError(f"it takes at most {MOST_CELLS} within cells")
    if sample.groups * size + sample.items > MOST_PARAMETERS:
        raise NoFitError(f"its cells and items would need more than {MOST_PARAMETERS:,} parameters")
    if people * size * (size + sample.items) > MOST_ENTRIES:
        raise NoFitError("so many people with so many within cells or items would need over 2 GB of memory")
    tried = set()
    for random in RANDOM:
        structure = Structure(sample.cells, random, lapse, history)
        if structure.free.tobytes() not in tried and (fit := _Fitting(sample, structure, rough).run()):
            if not fit.attentive.any():
                raise NoFitError("nobody's answers follow the stimulus")
            return fit
        tried.add(structure.free.tobytes())
    raise NoFitError("it did not converge, even with the simplest random structure")


class _Fitting:
    def __init__(self, sample: Sample, structure: Structure, rough: bool) -> None:
        self.sample, self.structure, self.rough = sample, structure, rough
        self.rows = packed(sample.rows, np.float32 if rough else np.float64)
        people, size = len(sample.people), structure.size
        self.design = structure.covariate_design(sample.covariates)
        self.own, self.slopes = sample.groups * size, self.design.shape[2]
        self.places = sample.person[:, None] * size + structure.places[sample.cell]
        self.pairs = self.places[:, :, None] * size + structure.places[sample.cell][:, None, :]
        self.curve_pairs = np.ascontiguousarray(self.pairs[:, :CURVE, :CURVE])
        self.attentive = sample.follow_the_stimulus()
        n, chose = (np.bincount(sample.trial_person, part) for part in (None, sample.rows[1]))
        self.guessing = betaln(chose + 1, n - chose + 1) + np.log(GUESSER_ODDS)

        start = structure.prior[0] + structure.kinds[:, BOUNDARY] * _middles(sample, self.attentive)[:, None]
        self.estimates = np.append(start, np.zeros(self.slopes + sample.items))
        self.variances, self.item_variance = START_VARIANCES * structure.free, 0.01
        self.posterior, self.covariances = start[sample.group], np.zeros((people, size, size))
        self.longest = structure.kinds @ LONGEST_STEPS

    def run(self) -> Fit | None:
        """Steps shorten while they swing to and fro, and gather speed while they creep along a ridge."""
        pace, last, streak, before = 1.0, None, 0, (self.estimates, self.posterior)
        for step in range(MOST_STEPS):
            try:
                with np.errstate(all="ignore"):
                    attentive = self.attentive
                    equations, moves = self.step(step in SORTING_STEPS, pace)
            except (np.linalg.LinAlgError, ValueError):
                return None
            sorted_out = step >= SORTING_STEPS[0] and (attentive == self.attentive).all()
            if sorted_out and np.abs(moves).max() < TOLERANCE:
                found = self.estimates, self.variances, self.item_variance, self.attentive
                return Fit(self.sample, self.structure, *found, equations, self.response())
            swings = last is not None and moves @ last < 0 and step > SORTING_STEPS[0]
            pace, last = max(0.6 * pace, 0.05) if swings else min(1.15 * pace, 1.0), moves
            now, own = (self.estimates, self.posterior), len(self.estimates)
            onward = moves[:own] / np.sqrt(np.diag(equations.inverse)) @ (now[0] - before[0]) >= 0
            streak = streak + 1 if sorted_out and onward and not swings and np.abs(moves).max() < CREEP else 0
            momentum = min(streak / (streak + 2), MOST_MOMENTUM)  # Nesterov's, with restarts
            self.estimates, self.posterior = (
                x + momentum * (x - b) for x, b in zip(now, before, strict=True)
            )
            before = now
        return None

    def step(self, sort: bool, pace: float) -> tuple[Equations, Floats]:
        """Move everything once. Returns the population's full steps, in standard errors."""
        sample, size, items = self.sample, self.structure.size, self.own + self.slopes
        likelihood, score, information, (item_score, *of_items) = self.terms(self.posterior, self.covariances)
        prior = self.prior()
        means = self.estimates[: self.own].reshape(-1, size)[sample.group]
        means = means + self.design @ self.estimates[self.own : items]

        shrink, curves = self.shrink(information), CURVE * sample.cells
        scores = _times(shrink, score + _times(information, self.posterior - means))
        if sort:
            distance = np.sum(scores @ prior * scores, axis=1) + np.trace(shrink, axis1=1, axis2=2) - size
            volume = np.linalg.slogdet(shrink[:, :curves, :curves])[1]
            self.attentive = likelihood - (distance - volume) / 2 > self.guessing
        item_score += np.einsum("pdk,pd->pk", of_items[1], self.posterior - means - scores @ prior)
        common_scores = np.hstack([np.einsum("pdk,pd->pk", self.design, scores), item_score])
        weights, cross, inverse = self.assemble(shrink, information, *of_items)
        kept, change = self.attentive, inverse @ self.gradient(scores, common_scores)
        equations = Equations(weights, scores, item_score, inverse)
        moves = change / np.sqrt(np.diag(inverse))
        limits = np.append(np.tile(self.longest, sample.groups), np.full(cross.shape[2], LONGEST_STEPS[0]))
        change = pace * change.clip(-limits, limits)
        self.estimates = self.estimates + change

        own_change = change[: self.own].reshape(-1, size)[sample.group]
        scores = scores - _times(weights, own_change) - cross @ change[self.own :]
        means = means + own_change + self.design @ change[self.own : items]
        steps = means + scores @ prior - self.posterior
        self.posterior = self.posterior + pace * steps.clip(-self.longest, self.longest)
        self.covariances = self.covariances + pace * (prior @ shrink - self.covariances)
        moves = np.append(moves, self.move_variances(weights[kept], scores[kept], pace))
        if sample.items:
            moves = np.append(moves, self.move_item_variance(np.diag(inverse)[items:]))
        return equations, moves

    def terms(
        self, posterior: Floats, covariances: Floats
    ) -> tuple[Floats, Floats, Floats, tuple[Floats, Floats, Floats]]:
        """Each person's expected log-likelihood, and score and information on their vector. Then the same
        on the items' offsets, with the information that the two share."""
        sample, (people, size), items = self.sample, posterior.shape, self.sample.items
        means = posterior.ravel()[self.places]
        if items:
            means[:, BOUNDARY] += self.estimates[-items:][sample.item]
        blocks = covariances.take(self.curve_pairs)
        roots: np.ndarray = np.linalg.cholesky(blocks + 1e-10 * np.eye(CURVE))
        likelihood, score, information = expected_terms(self.rows, sample.offsets, means, roots)

        def total(index: np.ndarray, values: Floats, *shape: int) -> Floats:
            sums = np.bincount(index.ravel(), values.ravel(), people * math.prod(shape))
            return sums.reshape(people, *shape).astype(np.float64, copy=False)

        of_items = np.zeros((people, 0)), np.zeros((people, 0)), np.zeros((people, size, 0))
        if items:
            met, beside = sample.person * items + sample.item, self.places * items + sample.item[:, None]
            of_items = (
                total(met, score[:, BOUNDARY], items),
                total(met, information[:, BOUNDARY, BOUNDARY], items),
                total(beside, information[:, BOUNDARY], size, items),
            )
        own = total(self.places, score, size), total(self.pairs, information, size, size)
        return total(sample.person, likelihood), *own, of_items

    def prior(self) -> Floats:
        """The covariance of a person's vector about their group's."""
        loadings = self.structure.loadings
        return np.asarray(loadings * (self.variances @ self.structure.sources) @ loadings.T)

    def shrink(self, information: Floats) -> Floats:
        """The inverse of I + information prior. It is block triangular, since only the curves are random."""
        curves, whole = (
            CURVE * self.sample.cells,
            np.tile(np.eye(self.structure.size), (len(information), 1, 1)),
        )
        product = information[:, :, :curves] @ self.prior()[:curves, :curves]
        whole[:, :curves, :curves] = corner = np.linalg.inv(np.eye(curves) + product[:, :curves])
        whole[:, curves:, :curves] = -product[:, curves:] @ corner
        return whole

    def members(self) -> Floats:
        return np.asarray(
            1.0 * ((self.sample.group == np.arange(self.sample.groups)[:, None]) & self.attentive)
        )

    def ridge(self) -> Floats:
        """The prior precisions of the covariates' coefficients and the items' offsets."""
        return np.append(np.full(self.slopes, 0.01), np.full(self.sample.items, 1 / self.item_variance))

    def gradient(self, scores: Floats, common_scores: Floats) -> Floats:
        prior_mean, precision = self.structure.prior
        groups, common = (
            self.estimates[: self.own].reshape(-1, self.structure.size),
            self.estimates[self.own :],
        )
        return np.append(
            self.members() @ scores - (groups - prior_mean) @ precision,
            self.attentive @ common_scores - self.ridge() * common,
        )

    def assemble(
        self, shrink: Floats, information: Floats, item_information: Floats, item_cross: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """With people's random effects integrated out: their information on their group's vector, that which
        it shares with the covariates and items, and the inverse of the information on the population's."""
        own, size, slopes, kept = self.own, self.structure.size, self.slopes, self.attentive
        weights, shrunk, members = shrink @ information, shrink @ item_cross, self.members()
        cross = np.concatenate([weights @ self.design, shrunk], axis=2)
        blocks = np.tensordot(members, weights, 1) + self.structure.prior[1]
        apart = own == len(self.estimates)  # no covariate or item ties the groups together
        matrix = np.zeros((len(self.estimates),) * 2)
        for group, block in enumerate(np.linalg.inv(blocks) if apart else blocks):
            matrix[group * size : (group + 1) * size, group * size : (group + 1) * size] = block
        if apart:
            return weights, cross, matrix
        matrix[:own, own:] = np.tensordot(members, cross, 1).reshape(own, -1)
        matrix[own:, :own] = matrix[:own, own:].T
        common, people = matrix[own:, own:], ((0, 1), (0, 1))
        common[:slopes] = np.tensordot(self.design[kept], cross[kept], people)
        common[:, :slopes] = common[:slopes].T.copy()
        common[slopes:, slopes:] = np.diag(item_information[kept].sum(axis=0))
        common[slopes:, slopes:] -= np.tensordot(item_cross[kept], self.prior() @ shrunk[kept], people)
        common += np.diag(self.ridge())
        return weights, cross, np.asarray(np.linalg.inv(matrix))

    def response(self) -> Floats:
        at = self.posterior, self.covariances
        _, score, information, (_, *of_items) = self.terms(*at)
        true = curvature(
            lambda *moved: self.terms(*moved)[1:3], at, (score, information), self.sample.cells, self.rough
        )
        return self.assemble(self.shrink(true), true, *of_items)[2]

    def move_variances(self, weights: Floats, scores: Floats, pace: float) -> Floats:
        """A step of Fisher scoring that keeps variances from falling below zero. As in REML, each group's
        means cost it one person."""
        free, loadings = self.structure.free, self.structure.loadings
        sources, now = self.structure.sources[free], self.variances[free]
        left = max(1 - self.sample.groups / max(len(weights), 1), 0.0)
        weights, scores = loadings.T @ weights @ loadings, scores @ loadings
        information = left * sources @ np.einsum("pij,pij->ij", weights, weights) @ sources.T / 2
        excess = np.sum(scores**2, axis=0) - left * np.einsum("pii->i", weights)
        target = information @ now + sources @ excess / 2
        root = np.linalg.cholesky(information + np.diag(VARIANCE_SCALES[free] ** -2))
        step = scipy.optimize.nnls(root.T, np.linalg.solve(root, target))[0] - now
        self.variances[free] += pace * np.minimum(step, now + START_VARIANCES[free])
        return np.asarray(step @ root)

    def move_item_variance(self, uncertainties: Floats) -> float:
        """Fellner and Schall's update."""
        offsets, old = self.estimates[-self.sample.items :], self.item_variance
        fitted = len(offsets) - uncertainties.sum() / old
        self.item_variance = max(float(offsets @ offsets / max(fitted, 1e-9)), 1e-8)
        return float((self.item_variance / old - 1) * fitted / np.sqrt(2 * len(offsets)))


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.einsum("pij,pj->pi", matrices, vectors))


def _middles(sample: Sample, people: Bools) -> Floats:
    """(groups,) a start for the boundary: the stimulus below which lie as many as got the first answer."""
    person, middles = sample.trial_person, np.zeros(sample.groups)
    for group in np.unique(sample.group[people]):
        x, chose = sample.rows[:2].compress(((sample.group == group) & people)[person], axis=1)
        middles[group] = np.quantile(x, 1 - chose.mean())
    return middles
