"""Each person's parameters, with partial pooling, and each person's marginal likelihood."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from semicat.arrays import Floats, Ints
from semicat.fitting.intervals import half_width
from semicat.fitting.likelihood import Likelihood
from semicat.fitting.population import fit_population
from semicat.fitting.surface import Map, sobol
from semicat.seeds import derive
from semicat.shares import Z95


@dataclass(frozen=True, eq=False)
class People:
    who: Ints
    """The people who have answers, as indices into `Data.names`."""
    points: Floats
    """(who, free parameters) each one's coordinates."""
    log_evidence: Floats
    """(who,) each one's log marginal likelihood, with the population as the prior."""
    estimates: pd.DataFrame
    """participant, parameter, estimate, ci_low, ci_high"""
    population: pd.DataFrame
    """parameter, median, ci_low, ci_high, and people_low to people_high (95% of people), converged"""


def fit_people(
    likelihood: Likelihood, exact: Likelihood, pooled: Floats, points: int, seed: int, each: Map = map
) -> People:
    """`pooled` is the point that fits everybody together.

    `exact` runs the learner itself, and gives the evidence. Far from the pooled estimate a filter's emulator
    is rough, and with each person free to seek out its errors it would flatter the model.
    """
    data, axes = likelihood.data, likelihood.spec.axes
    who = np.flatnonzero(data.per_person(data.counts) > 0)
    fitted = fit_population(likelihood, who, pooled, seed, each)
    center, spread, z = fitted.center, fitted.spread, fitted.means
    half = special.ndtri(sobol(points // 8, len(axes), derive(seed, "people")))
    normal = np.vstack([half, -half])  # mirrored points cancel the error of a slope

    # Each person's evidence, by importance sampling from their approximate posterior.
    drawn = z[:, None] + normal @ fitted.roots.mT
    ratio = ((normal**2).sum(axis=1) - (((drawn - center) / spread) ** 2).sum(axis=2)) / 2
    fit = exact.personal(special.expit(drawn), who, each, derivatives=False).value.reshape(ratio.shape)
    volume = np.linalg.slogdet(fitted.roots)[1] - np.log(spread).sum()
    evidence = np.logaddexp.reduce(fit + ratio, axis=1) - np.log(len(normal)) + volume

    def values(logits: Floats) -> Floats:
        u = special.expit(logits)
        return np.array([axis.value(u[..., j]) for j, axis in enumerate(axes)]).T.ravel()

    names, own = [axis.name for axis in axes], Z95 * fitted.errors
    shared = half_width(fitted.center_error, len(who))
    if likelihood.spec.noisy:  # an emulator's errors pass for information, so these would be far too narrow
        own[:, : likelihood.own], shared[:] = np.nan, np.nan
    estimates = {
        "participant": np.repeat([data.names[i] for i in who], len(axes)),
        "parameter": np.tile(names, len(who)),
        "estimate": values(z),
        "ci_low": values(z - own),
        "ci_high": values(z + own),
    }
    population = {
        "parameter": names,
        "median": values(center),
        "ci_low": values(center - shared),
        "ci_high": values(center + shared),
        "people_low": values(center - Z95 * spread),
        "people_high": values(center + Z95 * spread),
        "converged": fitted.converged,
    }
    return People(who, special.expit(z), evidence, pd.DataFrame(estimates), pd.DataFrame(population))
