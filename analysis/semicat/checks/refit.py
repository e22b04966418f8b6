"""A simulated study through the report's fitting and verdict, less what the verdict does not use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import cast

import numpy as np
import pandas as pd

from semicat.arrays import Floats, Ints
from semicat.checks.guide import Guide, Lead
from semicat.checks.lattice import SharedSearch
from semicat.fitting.baselines import Regression, lapses_of
from semicat.fitting.data import Data, rows_of
from semicat.fitting.differences import differences_of
from semicat.fitting.estimates import estimates_of
from semicat.fitting.fits import Fit, ModelFit, answer_probabilities, predict, run_seeds
from semicat.fitting.fitter import has_people, score_baseline, score_folds
from semicat.fitting.folds import ALL, folds_of
from semicat.fitting.profiles import emulator_error, profile_intervals
from semicat.fitting.search import Estimate, highest
from semicat.fitting.specs import Spec
from semicat.fitting.verdict import Ranking, Verdict, judge, rank_models
from semicat.settings.fitting import Fitting

KEPT_BYTES = 1_000_000_000
"""For the passes of all models together."""


@dataclass(frozen=True, eq=False)
class Refit(Fit):
    """The parts of a `ModelFit` that a verdict reads. Intervals are slow, and are found when asked for."""

    spec: Spec
    values: Mapping[str, float]
    find_estimates: Callable[[], pd.DataFrame]

    @cached_property
    def estimates(self) -> pd.DataFrame:
        return self.find_estimates()


@dataclass(frozen=True, eq=False)
class Refitted:
    data: Data
    fits: Mapping[str, Refit]
    differences: pd.DataFrame
    measure: str
    negligible_weight: float

    @cached_property
    def ranking(self) -> Ranking:
        rows = self.differences[self.differences["measure"] == self.measure]
        return rank_models(cast(Mapping[str, ModelFit], self.fits), rows.set_index(["model", "other"]))

    @cached_property
    def verdict(self) -> Verdict:
        """Far slower than `ranking`."""
        fits = cast(Mapping[str, ModelFit], self.fits)
        return judge(self.data, fits, self.differences, self.measure, self.negligible_weight)


class Refitter:
    """All of a dataset's models on one set of sequences. Threads may share it."""

    def __init__(self, specs: Sequence[Spec], data: Data, settings: Fitting, seed: int) -> None:
        self.specs, self.data, self.seed = specs, data, seed
        # As in `fitting.compare.assemble`: held-out participants, else held-out trials, and for counts AIC.
        folds = folds_of(data, settings)
        splits = set() if data.pooled.all() else {fold.split for fold in folds}
        self.measure = next((split for split in ("participants", "trials") if split in splits), "aic")
        self.settings = settings
        self.folds = [fold for fold in folds if fold.split in (ALL, self.measure)]
        kept = KEPT_BYTES // sum(len(list(spec.variants())) for spec in specs)
        self.searches = {
            spec.name: [
                SharedSearch(v, data, spec.seed(seed), settings.points, kept) for v in spec.variants()
            ]
            for spec in specs
        }
        self.guide = Guide.of(self.searches, data, seed, settings.points) if self.folds[1:] else None
        self.regression = Regression.named("logistic", data, lapses_of(specs))

    def __call__(self, counts: Floats, expected: Floats | None = None) -> Refitted:
        """The `expected` counts guide the search in a large study."""
        data = self.data.with_counts(counts)
        training = [fold.train(data) for fold in self.folds[1:]]
        leads = self.guide.leads(expected) if self.guide and expected is not None else {}
        fits = {spec.name: self._fit(spec, data, training, leads.get(spec.name)) for spec in self.specs}
        baselines = {
            name: score_baseline(name, regression, data, self.folds)
            for name, regression in (("chance", None), ("logistic", self.regression))
        }
        differences = differences_of(data, self.folds[1:] or self.folds, {**fits, **baselines})
        return Refitted(data, fits, differences, self.measure, self.settings.negligible_weight)

    def _fit(self, spec: Spec, data: Data, training: Sequence[Floats], lead: Lead | None) -> Refit:
        searches = self.searches[spec.name]
        seeds = run_seeds(spec.seed(self.seed), self.settings.runs if spec.noisy else 1)

        def runs(estimate: Estimate, people: Ints) -> list[Floats]:
            return [predict(spec, estimate.values, data, seed, people) for seed in seeds]

        @cache
        def overall() -> tuple[SharedSearch, Estimate]:
            return max(((s, s.fit(data.counts)) for s in searches), key=lambda pair: pair[1].loglik)

        def in_fold(counts: Floats) -> Estimate:
            # Starting at the fit to all answers would let the held-out ones choose among peaks.
            if lead is None:
                return highest(search.fit_fold(counts) for search in searches)
            return highest(s.fit_from(start, counts) for s, start in zip(searches, lead.starts, strict=True))

        def estimates() -> pd.DataFrame:
            search, best = overall()
            if not has_people(data):
                return estimates_of(spec, data, best, None)
            slack = emulator_error(score_folds(data, self.folds[:1], lambda _, who: runs(best, who))[1][ALL])
            likelihood = search.near(best.corner).with_data(data)
            return estimates_of(spec, data, best, profile_intervals(likelihood, best, map, slack))

        def needed_runs(fold: int, people: Ints) -> list[Floats]:
            if lead and (lead.hopeless or not fold):
                return [lead.probabilities[rows_of(data.offsets, people)]]
            if fold:
                return runs(in_fold(training[fold - 1]), people)
            search, best = overall()
            if not training:
                return runs(best, people)
            # The verdict rests on the folds, so the fit to all answers gets no runs of its own.
            odds = search.near(best.corner).odds(best.point[None])[0]
            return [answer_probabilities(spec, best.values, np.pad(odds, ((0, 0), (1, 0))))[data.place]]

        values = lead.values if lead else overall()[1].values
        return Refit(
            spec.name, spec.size, *score_folds(data, self.folds, needed_runs), spec, values, estimates
        )
