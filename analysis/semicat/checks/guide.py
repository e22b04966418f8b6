"""Starting points for the folds of a large simulated study, from the probabilities behind its answers.

Most of a search goes to finding the highest peak, and in a large study chance hardly moves the peaks.
Expected answers have no noise, so a few sequences find that peak. It serves every fold without a leak.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.checks.lattice import SharedSearch
from semicat.checks.sample import data_of, sample_people
from semicat.fitting.data import Data, rows_of
from semicat.fitting.fits import predict, run_seeds
from semicat.fitting.search import Search, highest

SAMPLED_TRIALS, SAMPLED_PEOPLE = 5000, 2
"""The sample has about so many trials, and at least so many people from each condition."""
LARGE = 4
"""A study is guided if its distinct sequences are this many times as long as the sample's."""
TOLERANCE, KEPT_BYTES = 0.5, 10_000_000
HOPELESS = 200.0
"""A model that is expected to lie this far behind in log-likelihood cannot catch up by fitting the noise."""


class Lead(NamedTuple):
    """Where a model comes closest to the expected answers."""

    starts: list[Floats]
    """A point per grid value. A particle filter has none, since recovery must show where its own
    search falls short."""
    values: dict[str, float]
    """The parameters at the best of them."""
    probabilities: Floats
    """(rows, categories) there."""
    hopeless: bool = False


@dataclass(frozen=True, eq=False)
class Guide:
    data: Data
    rows: Ints
    """Those of the sample."""
    searches: Mapping[str, Sequence[tuple[Search, Search]]]
    """Per model and grid value, on the sample and on everybody."""
    seed: int

    @classmethod
    def of(
        cls, searches: Mapping[str, Sequence[Search]], data: Data, seed: int, points: int
    ) -> "Guide | None":
        people = sample_people(data, SAMPLED_TRIALS, SAMPLED_PEOPLE)
        sample = data_of(data, people)
        if LARGE * len(sample.sequences.labels) > len(data.sequences.labels) or not sample.counts.any():
            return None
        pairs = {
            name: [
                (SharedSearch(whole.spec, sample, whole.spec.seed(seed), points, KEPT_BYTES), whole)
                for whole in own
            ]
            for name, own in searches.items()
        }
        return cls(data, rows_of(data.offsets, people), pairs, seed)

    def leads(self, expected: Floats) -> dict[str, Lead]:
        leads = {name: self._lead(name, expected) for name in self.searches}
        scores = {name: (expected * np.log(lead.probabilities)).sum() for name, lead in leads.items()}
        least = max(scores.values()) - HOPELESS
        return {name: lead._replace(hopeless=scores[name] < least) for name, lead in leads.items()}

    def _lead(self, name: str, expected: Floats) -> Lead:
        sampled = expected[self.rows] * expected.sum() / expected[self.rows].sum()
        pairs = self.searches[name]
        found, starts = [few.fit(sampled, TOLERANCE) for few, _ in pairs], []
        if not found[0].spec.noisy:
            found = [
                whole.fit_from(e.point, expected, TOLERANCE)
                for e, (_, whole) in zip(found, pairs, strict=True)
            ]
            starts = [estimate.point for estimate in found]
        best = highest(found)
        (seed,) = run_seeds(best.spec.seed(self.seed), 1)
        return Lead(starts, best.values, predict(best.spec, best.values, self.data, seed))
