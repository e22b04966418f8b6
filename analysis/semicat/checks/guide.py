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
from semicat.fitting.search import Estimate, Search, highest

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
    """A point per grid value."""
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
        """A model is hopeless only if it is so on the sample and on everybody.

        A filter's single run can lie far behind by its noise alone, and a sample by the choice of people.
        """
        sampled = expected[self.rows] * expected.sum() / expected[self.rows].sum()
        found = {name: [few.fit(sampled, TOLERANCE) for few, _ in own] for name, own in self.searches.items()}
        leads = {name: self._lead(name, own, expected) for name, own in found.items()}
        scores = np.array(
            [(highest(found[n]).loglik, (expected * np.log(leads[n].probabilities)).sum()) for n in leads]
        )
        behind = (scores < scores.max(axis=0) - HOPELESS).all(axis=1)
        for name, hopeless in zip(leads, behind.tolist(), strict=True):
            if not hopeless and found[name][0].spec.noisy:
                # The report's own search, since recovery must show where that falls short.
                blind = [whole.fit_fold(expected).point for _, whole in self.searches[name]]
                leads[name] = leads[name]._replace(starts=blind)
            leads[name] = leads[name]._replace(hopeless=hopeless)
        return leads

    def _lead(self, name: str, found: list[Estimate], expected: Floats) -> Lead:
        if not found[0].spec.noisy:
            pairs = zip(self.searches[name], found, strict=True)
            found = [whole.fit_from(rough.point, expected, TOLERANCE) for (_, whole), rough in pairs]
        best = highest(found)
        (seed,) = run_seeds(best.spec.seed(self.seed), 1)
        return Lead([e.point for e in found], best.values, predict(best.spec, best.values, self.data, seed))
