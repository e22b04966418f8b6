"""A particle filter's beliefs, smoothed: on each trial, a polynomial in the free parameters.

A search of the filter itself would chase its noise, and would pay for new runs in every fold. The polynomial
is a least-squares fit to runs at a fixed design of points, which serves all folds. Around an estimate it is
corrected by a second one, fitted to runs in a small box. The points for that repeat from box to box like
tiles, so any box holds equally many and overlapping boxes share their runs. A correction depends on its box
alone, whatever has been run before.

The design's runs use a few sets of random numbers, which all folds, grid values and models of a family share.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.fitting.data import Data
from semicat.fitting.specs import Spec
from semicat.fitting.surface import Exact, Map, differenced, sobol, stencil
from semicat.seeds import derive

BOX = 0.3
"""The width of a box, as a share of each coordinate's range."""
STREAMS = 8
FRESH_RUNS = 4
KEPT_BYTES = 700_000_000
RUNS_AT_ONCE = 8

Runs = Iterator[tuple[range, np.ndarray]]
"""Some points of a design by number, and (points, cells) the beliefs there."""


@dataclass(frozen=True, eq=False)
class _Polynomial:
    """In products of Chebyshev polynomials over a box. Beyond the box it keeps the value at the edge."""

    corner: Floats
    width: float
    powers: Ints
    """(terms, coordinates)"""
    coefficients: np.ndarray
    """(terms, rows * (categories - 1))"""

    def basis(self, points: Floats) -> Floats:
        inside = np.clip(2 * (points - self.corner) / self.width - 1, -1, 1)
        return np.cos(np.arccos(inside)[..., None, :] * self.powers).prod(axis=-1)


class Emulator:
    """Has the methods of `Exact`."""

    def __init__(self, spec: Spec, data: Data, seed: int, points: int, rows: Ints, each: Map = map) -> None:
        """`sampled` keeps what the runs at `design` themselves gave on `rows`."""
        self.bounds, self.contrasts, self.each = data.sequences.offsets, data.categories - 1, each
        self.cells, size = int(self.bounds[-1]) * self.contrasts, len(spec.learner_axes)
        self.run = lru_cache(max(KEPT_BYTES // (2 * self.cells), 1))(partial(_run, spec, data, seed))
        # Chebyshev's density puts points near the ends, where a polynomial would otherwise swing.
        spread = sobol(points * max(4 * size, 1) // 32, size, derive(seed, "design"))
        self.design = np.sin(np.pi / 2 * spread) ** 2
        self.tile = sobol(points * math.comb(size + 2, 2) // 48, size, derive(seed, "tile"))
        self.sampled = np.empty((len(self.design), len(rows), self.contrasts))

        def runs() -> Runs:
            for numbers, odds in self._runs(self.design, self.run.__wrapped__):  # not needed again
                self.sampled[numbers] = odds.reshape(len(numbers), -1, self.contrasts)[:, rows]
                yield numbers, odds

        self.parts = [self._fitted(self.design, runs(), np.zeros(size), 1.0, highest=6)]

    def corrected(self, corner: Floats) -> "Emulator":
        """This emulator, made accurate in the box whose lowest corner is `corner`."""
        design = BOX * (self.tile + np.ceil(corner / BOX - self.tile))
        residuals = (
            (numbers, odds - self.odds(design[numbers]).reshape(odds.shape).astype(np.float32))
            for numbers, odds in self._runs(design, self.run)
        )
        other = copy(self)
        other.parts = [*self.parts, self._fitted(design, residuals, corner, BOX, highest=3)]
        return other

    def afresh(self, point: Floats) -> Floats:
        """Like `odds` at one point, but the mean of runs with random numbers that no polynomial has seen."""
        runs = [self.run.__wrapped__(STREAMS + n, tuple(point)) for n in range(FRESH_RUNS)]
        return np.mean(runs, axis=0, dtype=np.float64).reshape(1, -1, self.contrasts)

    def odds(self, points: Floats) -> Floats:
        return self._combine([part.basis(points) for part in self.parts], slice(None))

    def slopes(self, point: Floats) -> Floats:
        return self._combine(self._slope_bases(point), slice(None))

    def own_slopes(self, points: Floats, chosen: Ints) -> Floats:
        bases = [basis.reshape(-1, *basis.shape[2:]) for basis in self._slope_bases(points)]
        ends = (self.bounds[chosen[:, None] + np.arange(2)] * self.contrasts).tolist()
        odds = [self._combine([b[:, i] for b in bases], slice(*cells)) for i, cells in enumerate(ends)]
        return np.concatenate(odds, axis=1).reshape(points.shape[2] + 1, -1, self.contrasts)

    def _slope_bases(self, points: Floats) -> list[Floats]:
        # At a box's edge the difference is taken inward.
        near, steps = stencil(points, 1e-6, self.parts[-1].corner + self.parts[-1].width)
        return [differenced(part.basis(near), steps[..., None]) for part in self.parts]

    def _combine(self, bases: list[Floats], cells: slice) -> Floats:
        terms = [
            b.astype(np.float32) @ p.coefficients[:, cells] for b, p in zip(bases, self.parts, strict=True)
        ]
        return sum(terms[1:], terms[0]).astype(np.float64).reshape(len(bases[0]), -1, self.contrasts)

    def _fitted(self, design: Floats, runs: Runs, corner: Floats, width: float, highest: int) -> _Polynomial:
        """The least-squares polynomial of the highest degree that leaves two runs per term."""
        size = len(corner)
        degree = max(g for g in range(highest + 1) if g == 0 or 2 * math.comb(size + g, g) <= len(design))
        picks = itertools.combinations_with_replacement(range(size + 1), degree)
        powers = np.array([[pick.count(j) for j in range(size)] for pick in picks], dtype=np.int64)
        fitted = _Polynomial(corner, width, powers, np.zeros((len(powers), self.cells), np.float32))
        weights = np.linalg.pinv(fitted.basis(design)).astype(np.float32)
        for numbers, odds in runs:
            for term, row in zip(fitted.coefficients, weights[:, numbers], strict=True):
                term += row @ odds
        return fitted

    def _runs(self, design: Floats, run: Callable[..., np.ndarray]) -> Runs:
        for start in range(0, len(design), RUNS_AT_ONCE):
            numbers = range(start, min(start + RUNS_AT_ONCE, len(design)))
            odds = self.each(lambda n: run(n % STREAMS, tuple(design[n])), numbers)
            yield numbers, np.array(list(odds), dtype=np.float32)


def _run(spec: Spec, data: Data, seed: int, stream: int, point: tuple[float, ...]) -> np.ndarray:
    """Half precision is far finer than a filter's noise, and more runs stay in memory."""
    odds = Exact(spec, data, derive(seed, "search", stream)).odds(np.array([point]))
    return np.clip(odds, -30, 30).astype(np.float16).ravel()
