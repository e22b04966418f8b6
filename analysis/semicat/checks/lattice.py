"""A search that keeps its passes over the sequences, so that hundreds of simulated studies share them."""

from functools import lru_cache

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.fitting.data import Data
from semicat.fitting.emulator import BOX
from semicat.fitting.likelihood import Likelihood
from semicat.fitting.search import Search
from semicat.fitting.specs import Spec
from semicat.fitting.surface import Exact

STEPS = 64
"""Along each coordinate."""
BOX_STEPS = 6
"""How many places a filter's box can take within its own width."""


class Lattice(Exact):
    """Runs the learner only at the nodes of a lattice, each once, and is linear between them.

    A point lies in a simplex of d + 1 nodes (Kuhn's triangulation): as many runs as a derivative needs.
    """

    def __init__(self, exact: Exact, kept_bytes: int) -> None:
        self.spec, self.data, self.step, self.exact = exact.spec, exact.data, exact.step, exact
        self.steps = min(STEPS, round(1 / exact.step))
        cells = len(self.data.sequences.labels) * (self.data.categories - 1)
        self.node = lru_cache(max(kept_bytes // (8 * cells), 1))(self._run)

    def odds(self, points: Floats, chosen: Ints | None = None) -> Floats:
        if chosen is not None:
            return self.exact.odds(points, chosen)
        return np.array([self.slopes(point)[0] for point in points])

    def slopes(self, point: Floats) -> Floats:
        node = np.minimum(np.floor(point * self.steps), self.steps - 1).astype(int)
        inside = point - node / self.steps
        last = self.node(*node.tolist())
        slopes = np.empty((1 + len(point), *last.shape))
        slopes[0] = last
        for j in np.argsort(-inside, kind="stable"):
            node[j] += 1
            last, before = self.node(*node.tolist()), last
            np.subtract(last, before, out=slopes[1 + j])
            slopes[1 + j] *= self.steps
            slopes[0] += inside[j] * slopes[1 + j]
        return slopes

    def _run(self, *node: int) -> Floats:
        return self.exact.odds(np.array([node]) / self.steps)[0]


class SharedSearch(Search):
    """What is kept is a function of the sequences alone, so no result depends on the order of studies."""

    def __init__(self, spec: Spec, data: Data, seed: int, points: int, kept_bytes: int) -> None:
        super().__init__(spec, data, seed, points)
        surface, size = self.likelihood.surface, self.likelihood.own
        if isinstance(surface, Exact) and size:
            self.likelihood = Likelihood(spec, data, Lattice(surface, kept_bytes))
        box_bytes = 4 * (size + 1) * (size + 2) * len(data.sequences.labels) * (data.categories - 1)
        self._box = lru_cache(max(kept_bytes // box_bytes, 1))(self._corrected)

    def near(self, corner: Floats | None) -> Likelihood:
        if corner is None:
            return self.likelihood
        return self._box(*np.round(corner / BOX * BOX_STEPS).astype(int).tolist())

    def _corrected(self, *place: int) -> Likelihood:
        return super().near(np.minimum(np.array(place) * BOX / BOX_STEPS, 1 - BOX))
