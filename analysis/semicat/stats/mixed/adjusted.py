"""People's boundaries and slopes, adjusted by the mixed model, for the ANOVA and the t-tests.

A person's adjusted value is their jackknife pseudo-value: n times their group's estimate, less n - 1 times
the estimate without them. A group's mean is then the model's estimate, and its standard error the
jackknife's. Unlike the model's predictions for single people, these values are not shrunk toward the mean.
"""

from dataclasses import dataclass, replace

import numpy as np

from semicat.arrays import Bools, Floats
from semicat.boundaries.cells import Answers
from semicat.settings.statistics import MixedSettings
from semicat.stats.design import Design
from semicat.stats.mixed.fit import Fit, fit_mixed
from semicat.stats.mixed.influence import moves, prior_root
from semicat.stats.mixed.likelihood import BOUNDARY, LOG_SLOPE
from semicat.stats.mixed.sample import NoFitError, Sample
from semicat.stats.outcomes import GUESSING, OUTLIER, UNLOCATED, Outcomes
from semicat.trials import Trials

UNFIT = ["too_few", "not_monotonic", OUTLIER]
"""No other status keeps a person out. Whether a fit is `out_of_range` depends on the group's stimuli, so
without those people each group's mean would lean toward its stimuli."""


@dataclass(frozen=True, eq=False)
class Adjustment:
    """Called with the within cells that a test compares. It refits for the people who answered in those."""

    fitted: Outcomes
    trials: Trials
    answers: Answers
    design: Design
    """Its groups get means of their own, and may be finer than the ANOVA's."""
    settings: MixedSettings
    rough: bool = False

    def __call__(self, cells: Bools) -> Outcomes:
        status = np.where(np.isin(self.fitted.status, UNFIT), self.fitted.status, "ok")
        usable = (status[:, cells] == "ok").all(axis=1, keepdims=True) & cells
        values = np.full((4, *usable.shape), np.nan)
        empty = replace(Outcomes(self.fitted.design, status, *values), outliers=self.fitted.outliers)
        if not usable.any():
            return empty
        sample = Sample.of(self.trials, self.answers, self.design, usable)
        try:
            fit = fit_mixed(sample, self.settings.lapse, self.settings.history, self.rough)
        except NoFitError as cause:
            return replace(empty, problem=str(cause))
        sizes = np.bincount(sample.group, fit.attentive)[sample.group, None]
        if (sizes == 1).any():
            return replace(empty, problem="a group has only one person whose answers follow the stimulus")
        places = fit.places[sample.group]
        each = moves(fit)
        boundary, log_slope = (
            (fit.estimates[part], (sizes - 1) * np.take_along_axis(each, part, axis=1))
            for part in (places[..., BOUNDARY], places[..., LOG_SLOPE])
        )
        values[:, sample.people] = (
            sample.centre + sample.unit * np.add(*boundary),
            np.exp(log_slope[0]) * (1 + log_slope[1]) / sample.unit,
            np.add(*log_slope) - np.log(abs(sample.unit)),
            np.log(3) * np.exp(-log_slope[0]) * (1 - log_slope[1]) * abs(sample.unit),
        )
        guessing = np.isin(np.arange(len(usable)), sample.people[~fit.attentive])[:, None]
        values[:, guessing | ~cells] = np.nan
        plain = np.isin(self.fitted.status, ["reversed", "one_response"])
        causes = np.where(plain, self.fitted.status, GUESSING)
        status = np.where(guessing & cells, causes, status)
        lost = _unlocated(fit, each)[self.design.group] & usable & ~guessing
        values[:, lost] = np.nan
        return replace(empty, status=np.where(lost, UNLOCATED, status))


def _unlocated(fit: Fit, each: Floats) -> Bools:
    """(groups, cells) where the boundary lies beyond the stimuli, or owes more of its uncertainty to the
    priors than to the people. Pseudo-values know only the people's share, and would look precise."""
    sample, places = fit.sample, fit.places[..., BOUNDARY]
    low, high = np.full(places.shape, np.inf), np.full(places.shape, -np.inf)
    runs = sample.group[sample.person], sample.cell
    for ends, extreme in ((low, np.minimum), (high, np.maximum)):
        extreme.at(ends, runs, extreme.reduceat(sample.rows[0], sample.offsets[:-1]))
    vague = np.sum(prior_root(fit) ** 2, axis=0) > np.sum(each**2, axis=0)
    return np.asarray(vague[places] | (fit.estimates[places] < low) | (fit.estimates[places] > high))
