"""Fitting one model in every fold, and scoring it on the answers that each fold held out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from semicat.arrays import Floats, Ints
from semicat.fitting.baselines import USUAL_LAPSES, Curves, Lapses, Regression
from semicat.fitting.data import Data, rows_of
from semicat.fitting.estimates import estimates_of
from semicat.fitting.evidence import Evidence, integrate, over_grid
from semicat.fitting.fits import Fit, ModelFit, Scores, predict, run_seeds
from semicat.fitting.folds import ALL, SEQUENTIAL, Fold
from semicat.fitting.intervals import FEWEST_PEOPLE
from semicat.fitting.likelihood import Likelihood
from semicat.fitting.people import fit_people
from semicat.fitting.profiles import emulator_error, profile_intervals
from semicat.fitting.search import Estimate, Search, highest
from semicat.fitting.sequential import score_sequentially
from semicat.fitting.specs import Spec
from semicat.fitting.surface import Exact, Map
from semicat.settings.fitting import Fitting

NEGLIGIBLE = 40.0
"""A grid value this far behind in log-likelihood adds nothing to a marginal likelihood."""
FOLD_COLUMNS = ["model", "split", "fold", "parameter", "estimate"]


class Fitter:
    """One model on one set of sequences.

    With `reuse` it keeps all that depends on the sequences alone, so that further answers to them are
    fitted quickly. Without, it holds one grid value's share of that at a time.
    """

    def __init__(
        self, spec: Spec, data: Data, settings: Fitting, seed: int, each: Map = map, reuse: bool = True
    ) -> None:
        self.spec, self.data, self.settings, self.each = spec, data, settings, each
        self.seed = spec.seed(seed)
        self._kept = list(self._new_searches(data)) if reuse else None

    def estimate(self, counts: Floats) -> Estimate:
        """The maximum-likelihood parameters for `counts`, which are shaped like `data.counts`."""
        searches = self._searches(self.data.anchored_by(counts))
        return highest(search.fit(counts) for search in searches)

    def fit(self, folds: Sequence[Fold], counts: Floats | None = None) -> ModelFit:
        """Everything about the model. `folds` come from `folds_of`, for the same answers."""
        spec, settings = self.spec, self.settings
        data = self.data if counts is None else self.data.with_counts(counts)
        searched = [fold for fold in folds if fold.split != SEQUENTIAL]
        starts = [data.anchored_by(fold.train(data)) for fold in searched]
        data = starts[0]
        likelihood, estimates, evidence = self._search_all(starts, searched)
        seeds = run_seeds(self.seed, settings.runs if spec.noisy else 1)

        def runs(fold: int, people: Ints, lapsing: bool = True) -> list[Floats]:
            values = estimates[fold].values | ({} if lapsing else {"lapse": 0.0})
            return list(self.each(lambda seed: predict(spec, values, starts[fold], seed, people), seeds))

        probabilities, scores = score_folds(data, searched, runs)
        scores |= score_sequentially(data, folds, partial(runs, lapsing=False))
        # A filter's integral was taken over its emulator, whose level the fresh runs correct.
        level = scores[ALL].by_person.sum() - estimates[0].loglik
        people = None
        self._next_stage()
        if settings.people and has_people(data):
            exact = Likelihood(likelihood.spec, data, Exact(likelihood.spec, data, seeds[0]))
            people = fit_people(likelihood, exact, estimates[0].point, settings.points, self.seed, self.each)
        self._next_stage()
        slack = emulator_error(scores[ALL])
        intervals = (
            profile_intervals(likelihood, estimates[0], self.each, slack) if has_people(data) else None
        )
        self._next_stage()
        by_fold = [
            (spec.name, fold.split, fold.number, name, value)
            for fold, estimate in zip(searched[1:], estimates[1:], strict=True)
            for name, value in estimate.values.items()
            if name not in spec.fixed
        ]
        return ModelFit(
            name=spec.name,
            size=spec.size,
            probabilities=probabilities,
            scores=scores,
            spec=replace(spec, meter=None),
            values=estimates[0].values,
            estimates=estimates_of(spec, data, estimates[0], intervals),
            by_fold=pd.DataFrame(by_fold, columns=FOLD_COLUMNS),
            evidence=evidence.shifted(level),
            people=people,
            origin=data.origins[0],
            seed=self.seed,
            runs=len(seeds),
        )

    def _next_stage(self) -> None:
        if self.spec.meter:
            self.spec.meter.next_stage()

    def _searches(self, data: Data) -> Iterable[Search]:
        """One per grid value."""
        return self._kept if self._kept and data.anchors == self.data.anchors else self._new_searches(data)

    def _new_searches(self, data: Data) -> Iterator[Search]:
        sequences = data.with_counts(self.data.counts)
        return (
            Search(v, sequences, self.seed, self.settings.points, self.each) for v in self.spec.variants()
        )

    def _search_all(
        self, starts: Sequence[Data], folds: Sequence[Fold]
    ) -> tuple[Likelihood, list[Estimate], Evidence]:
        """The likelihood at the best grid value, each fold's estimate, and the marginal likelihood.

        `starts` are the data with each fold's anchors. Folds with the same anchors share a search.
        """
        best: dict[int, Estimate] = {}
        parts = []
        each_fold = map if self.spec.noisy else self.each  # a filter's runs take the threads
        for anchors, data in {start.anchors: start for start in starts}.items():
            own = [number for number, start in enumerate(starts) if start.anchors == anchors]
            for search in self._searches(data):
                found = list(each_fold(partial(_fit_fold, search, data), [folds[number] for number in own]))
                for number, estimate in zip(own, found, strict=True):
                    best[number] = max(best.get(number, estimate), estimate, key=lambda e: e.loglik)
                if own[0] == 0 and found[0].loglik > best[0].loglik - NEGLIGIBLE:
                    likelihood = search.near(found[0].corner).with_data(data)
                    parts.append(integrate(likelihood, found[0], self.settings.points, self.seed, self.each))
                    if best[0] is found[0]:
                        winner = likelihood
        grid_size = sum(1 for _ in self.spec.variants())
        return winner, [best[number] for number in range(len(folds))], over_grid(parts, grid_size)


def _fit_fold(search: Search, data: Data, fold: Fold) -> Estimate:
    return search.fit(data.counts) if fold.split == ALL else search.fit_fold(fold.train(data))


def has_people(data: Data) -> bool:
    """Whether there are enough single people to estimate how they differ."""
    return not data.pooled.any() and (data.per_person(data.counts) > 0).sum() >= FEWEST_PEOPLE


def fit_baseline(name: str, data: Data, folds: Sequence[Fold], lapses: Lapses = USUAL_LAPSES) -> Fit:
    """`lapses` is the learners' range of lapse rates."""
    return score_baseline(
        name, None if name == "chance" else Regression.named(name, data, lapses), data, folds
    )


def score_baseline(name: str, regression: Regression | None, data: Data, folds: Sequence[Fold]) -> Fit:
    """Without a regression, it guesses."""

    @cache
    def curves(fold: int) -> Curves:
        return regression.fit(folds[fold].train(data)) if regression else []

    def runs(fold: int, people: Ints, lapsing: bool = True) -> list[Floats]:
        rows = rows_of(data.offsets, people)
        if regression is None:
            return [np.full((len(rows), data.categories), 1 / data.categories)]
        return [regression.predict(curves(fold), lapsing)[rows]]

    probabilities, scores = score_folds(data, [fold for fold in folds if fold.split != SEQUENTIAL], runs)
    scores |= score_sequentially(data, folds, partial(runs, lapsing=False))
    return Fit(name, regression.size if regression else 0, probabilities, scores)


def score_folds(
    data: Data, folds: Sequence[Fold], runs: Callable[[int, Ints], list[Floats]]
) -> tuple[Floats, dict[str, Scores]]:
    """The probabilities of the fit to all answers, and each split's scores.

    `runs(fold, people)` gives each run's probabilities on those people's rows. Their mean is scored.
    """
    scores: dict[str, Scores] = {}
    for number, fold in enumerate(folds):
        test = fold.test(data)
        people = np.flatnonzero((data.per_person(test) > 0) | (fold.split == ALL))
        rows, each_run = rows_of(data.offsets, people), runs(number, people)
        total, answers, count = np.sum(each_run, axis=0), test[rows], len(each_run)
        test[rows] = answers * np.log(total / count)
        left_out = np.array([test.sum()])
        if count > 1:
            others = (sum(run for run in each_run if run is not left) for left in each_run)
            left_out = np.array([(answers * np.log(rest / (count - 1))).sum() for rest in others])
        earlier = scores.get(fold.split, Scores(np.zeros(1), np.zeros(1)))
        scores[fold.split] = Scores(earlier.by_person + data.per_person(test), earlier.left_out + left_out)
        if fold.split == ALL:
            probabilities = total / count
    return probabilities, scores
