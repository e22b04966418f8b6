"""The log-likelihood of answers, with its derivatives in the coordinates of the free parameters."""

from copy import copy

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.fitting.data import Data, rows_of
from semicat.fitting.emulator import Emulator
from semicat.fitting.optimise import Score
from semicat.fitting.scoring import FLOOR, LAPSE_FLOOR, score_answers
from semicat.fitting.specs import Spec
from semicat.fitting.surface import Exact, Map, batches

PERSONAL_ROWS = 12_000
"""About so many trials of people with their own parameters are scored at once."""


class Likelihood:
    """A point holds the coordinates of `spec.axes`: the learner's first, then the response layer's."""

    def __init__(self, spec: Spec, data: Data, surface: Exact | Emulator) -> None:
        self.spec, self.data, self.surface = spec, data, surface
        self.own = len(spec.learner_axes)
        self._constant = None if self.own else surface.odds(np.empty((1, 0)))

    def with_data(self, data: Data) -> "Likelihood":
        """For other answers to the same sequences."""
        other = copy(self)
        other.data = data
        return other

    def slopes(self, point: Floats) -> Floats:
        return self.surface.slopes(point[: self.own]) if self._constant is None else self._constant

    def odds(self, points: Floats) -> Floats:
        if self._constant is not None:
            return np.repeat(self._constant, len(points), axis=0)
        return self.surface.odds(points[:, : self.own])

    def pooled(self, point: Floats, merged: Floats) -> Score:
        """One problem: everybody has the parameters `point`. `merged` comes from `Data.merged`."""
        return self.score(self.slopes(point), merged, np.array([[0, 0, len(merged)]]), point[None])

    def by_person(self, point: Floats, counts: Floats) -> Score:
        """The same, as each person's share."""
        data = self.data
        spans = [data.sequences.offsets[data.sequence], data.offsets[:-1], np.diff(data.offsets)]
        points = np.tile(point, (len(data.names), 1))
        return self.score(self.slopes(point), counts, np.column_stack(spans), points)

    def personal(self, points: Floats, people: Ints, each: Map = map, derivatives: bool = True) -> Score:
        """A problem for each person and point, person by person. `points` is (people, points, d)."""
        data, several = self.data, points.shape[1]
        lengths = np.diff(data.offsets)[people]

        def some(chosen: Ints) -> Score:
            who, sizes, own = people[chosen], lengths[chosen], points[chosen]
            slopes = self._own_slopes(own.swapaxes(0, 1)[..., : self.own], data.sequence[who], derivatives)
            firsts = (np.cumsum(sizes) - sizes)[:, None] + np.arange(several) * sizes.sum()
            spans = np.column_stack([firsts.ravel(), *np.repeat([data.offsets[who], sizes], several, axis=1)])
            return self.score(slopes, data.counts, spans, own.reshape(len(spans), -1), derivatives)

        piece = (np.cumsum(lengths) - lengths) // PERSONAL_ROWS
        pieces = np.split(np.arange(len(people)), np.flatnonzero(np.diff(piece)) + 1)
        return Score(*map(np.concatenate, zip(*each(some, pieces), strict=True)))

    def at(self, points: Floats, merged: Floats, each: Map = map) -> Floats:
        """(points,) the log-likelihood alone."""
        pieces = batches(points, self.data)
        return np.concatenate(list(each(lambda p: self.across(self.odds(p), merged, p).value, pieces)))

    def across(self, odds: Floats, counts: Floats, points: Floats, derivatives: bool = False) -> Score:
        """A problem per point, with beliefs `odds` on the rows of `counts`, in the response layer alone."""
        rows = len(counts)
        spans = np.column_stack([np.arange(len(odds)) * rows, *np.tile([[0], [rows]], len(odds))])
        flat = odds.reshape(1, -1, odds.shape[2])
        return self.score(flat, counts, spans, points, derivatives)

    def score(
        self, slopes: Floats, counts: Floats, spans: Ints, points: Floats, derive: bool = True
    ) -> Score:
        own, axes = len(slopes) - 1, self.spec.response_axes
        response = self.spec.response(points[:, self.own :])
        value, gradient, information = score_answers(
            np.ascontiguousarray(slopes),
            counts,
            spans,
            response,
            derive,
            FLOOR if "lapse" in self.spec.fixed else LAPSE_FLOOR,
        )
        kept = np.array([*range(own), *(own + self.spec.response_names.index(a.name) for a in axes)], int)
        chain = np.ones((len(points), len(kept)))
        for j, axis in enumerate(axes):
            chain[:, own + j] = axis.slope(points[:, self.own + j])
        information = information[:, kept[:, None], kept] * chain[:, :, None] * chain[:, None, :]
        return Score(value, gradient[:, kept] * chain, information)

    def _own_slopes(self, points: Floats, chosen: Ints, derivatives: bool) -> Floats:
        if self._constant is not None:
            return np.tile(
                self._constant[:, rows_of(self.data.sequences.offsets, chosen)], (1, len(points), 1)
            )
        if not derivatives and isinstance(self.surface, Exact):
            return self.surface.odds(points, chosen).reshape(1, -1, self.data.categories - 1)
        return self.surface.own_slopes(points, chosen)
