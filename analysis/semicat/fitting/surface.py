"""A learner's beliefs as a function of its free parameters. No answer enters here.

Beliefs are log odds of each category against the first: (points, rows, categories - 1).
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise

import numpy as np
import scipy

from semicat.arrays import Floats, Ints
from semicat.fitting.data import Data, subset
from semicat.fitting.scoring import log_odds
from semicat.fitting.specs import Spec
from semicat.seeds import derive

Map = Callable[[Callable, Iterable], Iterator]
"""`map`, or that of a thread pool. Results never depend on which."""

CELLS_AT_ONCE = 4_000_000
POINTS_AT_ONCE = 8
STREAMS = 16


def sobol(count: int, dimensions: int, seed: int) -> Floats:
    """(count, dimensions) evenly spread points strictly inside the unit cube."""
    if not dimensions:
        return np.empty((count, 0))
    points = scipy.stats.qmc.Sobol(dimensions, rng=seed).random_base2(math.ceil(math.log2(count)))[:count]
    return np.clip(points, 1e-9, 1 - 1e-9)


def batches(points: Floats, data: Data) -> list[Floats]:
    """`points` in pieces whose beliefs fit in memory."""
    size = np.clip(CELLS_AT_ONCE // (len(data.sequences.labels) * data.categories), 1, POINTS_AT_ONCE)
    return [points[start : start + size] for start in range(0, len(points), size)]


class Exact:
    """Runs the learner. A point holds the coordinates of `spec.learner_axes`."""

    def __init__(self, spec: Spec, data: Data, seed: int) -> None:
        self.spec, self.data = spec, data
        # Where predictions jump, a secant over a wide step shows the trend that a derivative would miss.
        self.step = 1e-5 if spec.smooth else 1 / 32
        # A filter's errors would add up over sequences that shared their random numbers.
        self.streams = min(STREAMS, len(data.sequence_origin)) if spec.noisy else 1
        self._learner = cache(lambda stream: spec.learner(derive(seed, stream)))

    def odds(self, points: Floats, chosen: Ints | None = None) -> Floats:
        """Over the rows of the `chosen` sequences, one after another. All by default.

        With `points` of shape (points, chosen, coordinates), each sequence has points of its own.
        """
        sequences, count = self.data.sequences, len(self.data.sequence_origin)
        chosen = np.arange(count) if chosen is None else chosen
        batch = self.data.sequence_origin[chosen] * self.streams + chosen * self.streams // count
        bounds = np.concatenate([[0], np.cumsum(sequences.offsets[chosen + 1] - sequences.offsets[chosen])])
        odds = np.empty((len(points), bounds[-1], sequences.categories - 1))
        for first, stop in pairwise([0, *np.flatnonzero(np.diff(batch)) + 1, len(chosen)]):
            origin, stream = divmod(batch[first].item(), self.streams)
            own = points[:, first:stop] if points.ndim > 2 else points
            values = {axis.name: axis.value(own[..., j]) for j, axis in enumerate(self.spec.learner_axes)}
            seen, prior = subset(sequences, chosen[first:stop]), self.data.origins[origin].prior
            own_odds = odds[:, bounds[first] : bounds[stop]]
            for place, beliefs in enumerate(self._learner(stream).predict_each(seen, values, prior)):
                log_odds(own_odds[place], beliefs)
            if not values:  # one run stands for all points
                own_odds[1:] = own_odds[:1]
        if self.spec.meter:
            self.spec.meter.ran(len(points) * int(bounds[-1]))
        return odds

    def slopes(self, point: Floats) -> Floats:
        """The beliefs at `point`, then their derivative along each coordinate."""
        points, steps = stencil(point, self.step)
        return differenced(self.odds(points), steps[:, None, None])

    def own_slopes(self, points: Floats, chosen: Ints) -> Floats:
        """The same for the `chosen` sequences, each at its own (points, chosen, coordinates).

        The rows of the points follow each other.
        """
        near, steps = stencil(points, self.step)
        odds = self.odds(near.reshape(-1, *points.shape[1:]), chosen)
        steps = np.repeat(steps, np.diff(self.data.sequences.offsets)[chosen], axis=2)
        return differenced(odds.reshape(len(near), -1, odds.shape[2]), steps.reshape(len(steps), -1, 1))


def stencil(points: Floats, step: float, top: Floats | float = 1.0) -> tuple[Floats, Floats]:
    """`points`, then their neighbours along each coordinate in turn, none above `top`, on a new first axis.

    Also the (coordinates, ...) steps to those.
    """
    steps = np.moveaxis(np.where(points + step <= top, step, -step), -1, 0)
    near = np.repeat(points[None], len(steps) + 1, axis=0)
    for j, move in enumerate(steps):
        near[j + 1, ..., j] += move
    return near, steps


def differenced(values: Floats, steps: Floats) -> Floats:
    """`values` at a `stencil`, with the neighbours' replaced by derivatives, in place."""
    values[1:] -= values[0]
    values[1:] /= steps
    return values
