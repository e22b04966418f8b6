"""The effects of one study, real or simulated, from the dataset's own boundary and ANOVA code."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semicat.boundaries.cells import cell_levels, cell_names
from semicat.boundaries.pooled import pooled_fits
from semicat.boundaries.result import fit_boundaries
from semicat.settings.dataset import Dataset
from semicat.settings.statistics import FITTED
from semicat.stats import analyse
from semicat.stats.analysis import Statistics
from semicat.trials import Trials

MEAN, CONTRAST, D, ETA, G = "cell mean", "contrast", "d", "eta2_partial", "G"
EVERYBODY = "everybody"


class Effect(NamedTuple):
    kind: str
    name: str
    measure: str


class Study(NamedTuple):
    effects: dict[Effect, float]
    """NaN, or absent, where too few people had a usable boundary."""
    usable: float
    """The share of people who are in the ANOVA. NaN for counts."""


def simulable(dataset: Dataset) -> Dataset:
    """The dataset without its contrasts on measures such as sliders, which no model is fitted to."""
    contrasts = [c for c in dataset.statistics.contrasts if c.measure[0] in FITTED]
    return dataset.model_copy(
        update={"statistics": dataset.statistics.model_copy(update={"contrasts": contrasts})}
    )


def effects_of(trials: Trials, dataset: Dataset, rough: bool = False) -> Study:
    boundaries = fit_boundaries(trials, dataset.boundaries, fast=True)
    statistics = analyse(trials, boundaries, dataset, fast=True, rough=rough)
    if (outcomes := statistics.outcomes) is None:
        curves = pooled_fits(trials, dataset.boundaries)
        names, means = cell_names(curves, trials.factors), curves["boundary"].where(curves["status"] == "ok")
        usable = np.nan
    else:
        design = statistics.design
        names = cell_names(
            cell_levels(design.levels, design.between + design.within), design.between + design.within
        )
        complete, group = outcomes.complete(), design.group
        members = (outcomes.boundary[complete & (group == code)] for code in range(design.groups))
        means = np.concatenate([m.mean(axis=0) if len(m) else np.full(m.shape[1], np.nan) for m in members])
        usable = float(complete.mean())
    cells = {
        Effect(MEAN, name or EVERYBODY, "boundary"): mean for name, mean in zip(names, means, strict=True)
    }
    return Study(cells | dict(_tests(statistics, trials)), usable)


def _tests(statistics: Statistics, trials: Trials) -> Iterator[tuple[Effect, float]]:
    anova, ttests, gtests = statistics.anova, statistics.ttests, statistics.gtests
    for name, size in zip(anova["effect"], anova[ETA], strict=True):
        yield Effect(ETA, name, "boundary"), size
    for name, measure, estimate, d in zip(
        *(ttests[c] for c in ("contrast", "measure", "estimate", D)), strict=True
    ):
        yield Effect(CONTRAST, name, measure), estimate
        if not trials.aggregated:  # there d is over stimuli, and says nothing of people
            yield Effect(D, name, measure), d
    for stimulus, cell, g in zip(gtests["stimulus"], gtests["cell"], gtests[G], strict=True):
        place = f"groups at {trials.stimulus[0]} = {stimulus:g}" + (f" ({cell})" if cell else "")
        yield Effect(G, place, "answers"), g
