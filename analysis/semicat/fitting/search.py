"""Maximum likelihood for one set of training answers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from semicat.arrays import Floats
from semicat.fitting.data import Data
from semicat.fitting.emulator import BOX, Emulator
from semicat.fitting.likelihood import Likelihood
from semicat.fitting.optimise import maximise
from semicat.fitting.specs import Spec
from semicat.fitting.surface import Exact, Map, batches, sobol
from semicat.seeds import derive, generator

SCANNED_ROWS = 2000
SCANNED_SHARE = 0.02
"""A large study scans this share of its trials instead. A poor start would cost runs on all of them."""
STARTS = 6
APART = 0.3
BOXES, MIDDLE = 10, 0.2
FOLD_TOLERANCE = 0.05


class Estimate(NamedTuple):
    spec: Spec
    """With each grid parameter fixed at the value chosen."""
    point: Floats
    loglik: float
    """Of the training answers. For a particle filter, under its emulator."""
    corner: Floats | None = None
    """Of the box in which a particle filter's emulator was corrected."""

    @property
    def values(self) -> dict[str, float]:
        return self.spec.values(self.point)


class Search:
    """Holds all that depends on the sequences alone, so that each further set of answers is quick to fit.

    `spec` has no grid. A fixed design of points is scanned on a sample of the trials, and the best ones
    that lie apart are climbed from. The answers given to `fit` are the only ones that it can see.
    """

    def __init__(self, spec: Spec, data: Data, seed: int, points: int = 128, each: Map = map) -> None:
        self.spec, self.data = spec, data
        answered = np.unique(data.place[data.counts.any(axis=1)])
        scanned_rows = max(SCANNED_ROWS, int(SCANNED_SHARE * len(answered)))
        self.rows = np.sort(generator(seed, "scan").permutation(answered)[:scanned_rows])
        surface = (
            Emulator(spec, data, seed, points, self.rows, each) if spec.noisy else Exact(spec, data, seed)
        )
        self.likelihood = Likelihood(spec, data, surface)
        own = self.likelihood.own
        if isinstance(surface, Emulator):
            self.design, self.scanned = surface.design, surface.sampled
        elif own:
            # Each weight and rate is exactly 0 at a tenth of the points, and the rest cover its range.
            spread = sobol(own * points // (4 if spec.many_peaks else 16), own, derive(seed, "scan"))
            stretched = [axis.stretched for axis in spec.learner_axes]
            spread = np.where(stretched, np.maximum(spread - 0.1, 0) / 0.9, spread)
            self.design = np.vstack([self.spec.usual[:own], spread])
            # Two single runs tell the meter how fast a slow learner is.
            pieces = [self.design[:1], self.design[1:2], *batches(self.design[2:], data)]
            scanned = each(lambda some: surface.odds(some)[:, self.rows], pieces)
            self.scanned = np.concatenate(list(scanned))

    def fit(self, counts: Floats, tolerance: float = 0.005, climbs: int = STARTS) -> Estimate:
        """`counts` is (rows, categories), like `Data.counts`. `tolerance` is in log-likelihood."""
        merged, own = self.data.merged(counts), self.likelihood.own
        if not own:
            return self._climb(merged, self.spec.usual, tolerance)
        starts = self._starts(merged)[:climbs]
        rough = highest(self._climb(merged, start, 1e-4 * merged.sum(), steps=6) for start in starts)
        if not self.spec.noisy:
            return self._climb(merged, rough.point, tolerance)
        # The emulator's best point may be an error of the emulator, so the best run is followed too.
        found = [self._follow(merged, starts[0], tolerance)]
        if np.abs(rough.point - found[0].point)[:own].max() > APART and rough.loglik > found[0].loglik:
            found.append(self._follow(merged, rough.point, tolerance))
        return highest(found)

    def fit_fold(self, counts: Floats) -> Estimate:
        """A fold's estimate serves only to predict, for which a few units of log-likelihood do not matter."""
        return self.fit(counts, FOLD_TOLERANCE, climbs=2)

    def fit_from(self, start: Floats, counts: Floats, tolerance: float = FOLD_TOLERANCE) -> Estimate:
        """On the peak that `start` lies on."""
        climb = self._follow if self.spec.noisy and self.likelihood.own else self._climb
        return climb(self.data.merged(counts), start, tolerance)

    def near(self, corner: Floats | None) -> Likelihood:
        """The likelihood that an estimate with this `corner` maximises."""
        surface = self.likelihood.surface
        if corner is None or not isinstance(surface, Emulator):
            return self.likelihood
        return Likelihood(self.spec, self.data, surface.corrected(corner))

    def _climb(
        self, merged: Floats, start: Floats, tolerance: float, steps: int = 60, corner: Floats | None = None
    ) -> Estimate:
        likelihood, low, high = self.near(corner), np.zeros_like(start), np.ones_like(start)
        if corner is not None:
            low[: len(corner)], high[: len(corner)] = corner, corner + BOX
        point, score = maximise(
            lambda u: likelihood.pooled(u[0], merged), start[None], steps, tolerance, (low, high)
        )
        return Estimate(self.spec, point[0], float(score.value[0]), corner)

    def _follow(self, merged: Floats, start: Floats, tolerance: float) -> Estimate:
        """Climb from box to box, until the estimate lies in the middle of its box or gets no better.

        An emulator is least noisy in the middle, which holds an estimate back. So a short move counts too.
        """

        def around(point: Floats) -> Floats:
            return np.clip(point[: self.likelihood.own] - BOX / 2, 0, 1 - BOX)

        best = self._climb(merged, start, tolerance, corner=(corner := around(start)))
        for _ in range(BOXES - 1):
            if np.abs(around(best.point) - corner).max() < MIDDLE * BOX:
                break
            further = self._climb(merged, best.point, tolerance, corner=(corner := around(best.point)))
            if further.loglik <= best.loglik:
                break
            best = further
        return best

    def _starts(self, merged: Floats) -> list[Floats]:
        own, sample = self.likelihood.own, merged[self.rows]
        response, score = maximise(
            lambda u: self.likelihood.across(
                self.scanned, sample, np.hstack([self.design, u]), derivatives=True
            ),
            np.tile(self.spec.usual[own:], (len(self.design), 1)),
            steps=8,
            tolerance=1e-3 * sample.sum(),
        )
        starts: list[Floats] = []
        for point in np.hstack([self.design, response])[np.argsort(-score.value, kind="stable")]:
            if all(np.abs(point - other)[:own].max() > APART for other in starts):
                starts.append(point)
        return starts


def highest(estimates: Iterable[Estimate]) -> Estimate:
    return max(estimates, key=lambda estimate: estimate.loglik)
