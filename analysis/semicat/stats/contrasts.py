"""The t-tests of a dataset: those that it names, and those that follow from its design."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from semicat.arrays import Bools, Floats
from semicat.settings.statistics import FITTED, Contrast, Taught
from semicat.stats.design import Design
from semicat.stats.outcomes import Outcomes
from semicat.stats.taught import taught_means
from semicat.stats.ttests import NamedTest, one_sample, paired, welch_contrast
from semicat.stats.weights import Weights, weights_of, without_zeros
from semicat.trials import Trials

ALL_PAIRS_UP_TO = 4
"""A factor with more levels is compared between neighbouring levels only."""


def level_pairs(levels: Sequence[str]) -> list[list[str]]:
    """Pairs of a later and an earlier level."""
    few = len(levels) <= ALL_PAIRS_UP_TO
    return [[b, a] for a, b in (itertools.combinations(levels, 2) if few else itertools.pairwise(levels))]


def design_contrasts(design: Design) -> Iterator[Contrast]:
    """Each factor's levels in pairs, and each within factor's last level against its first, per group."""

    def contrast(family: str, by: Sequence[str] = (), *, compare: dict[str, list[str]]) -> Contrast:
        name = " by ".join(f"{factor}: {first} minus {second}" for factor, (first, second) in compare.items())
        return Contrast(name=name, compare=compare, by=list(by), family=family)

    for name in design.within + design.between:
        yield from (contrast(name, compare={name: pair}) for pair in level_pairs(design.levels_of(name)))
    for name, group in itertools.product(design.within, design.between):
        change = {name: [design.levels_of(name)[-1], design.levels_of(name)[0]]}
        yield contrast(f"{name} in each {group}", [group], compare=change)
        if len(design.levels_of(group)) == 2:
            groups = {group: design.levels_of(group)[::-1]}
            yield contrast(f"{group} in each {name}", [name], compare=groups)
            yield contrast(f"{name} by {group}", compare=change | groups)


@dataclass(frozen=True, eq=False)
class Tested:
    """One test of a contrast, with the people behind it."""

    contrast: Contrast
    levels: dict[str, str]
    """Its level of each factor in the contrast's `by`."""
    test: NamedTest
    people: Bools
    scores: Floats
    """Each of those people's values, before the test value is taken off; after it, in a test that aligns."""
    sides: tuple[Floats, ...]
    """The samples that it compares, or none in a test against a value."""
    left_out: list[tuple[str, str, str]]
    weights: Weights
    signs: Floats
    """What `align` multiplied each of those people's values by. For a within factor, the mean over cells."""


def run_contrast(
    contrast: Contrast, design: Design, source: Callable[[Bools], Outcomes], trials: Trials
) -> Iterator[Tested]:
    """A test per combination of the levels in `by` that has people. `source` gives the values of the people
    who have a usable fit in the within cells that it is called with."""
    everywhere = source(np.ones(len(design.cells), dtype=bool))
    fitted = contrast.measure[0] in FITTED
    against = _test_values(contrast, design, trials)
    given = weights_of(contrast, {name: design.levels_of(name) for name in contrast.trend})
    weights = without_zeros(given)
    within = {name: own for name, own in weights.items() if name in design.cells}
    groups = list(_groups(design, {name: own for name, own in weights.items() if name not in within}))
    table = design.cells if fitted else pd.DataFrame(index=[0])
    # Each level's value is a mean over the cells that the contrast does not tell apart.
    cell_weights = _products(table, within) * math.prod(map(len, within.values()))
    signs = np.outer(_products(design.people, contrast.align), _products(table, contrast.align))
    # Who has left the ANOVA is named once, there, and not again for each of its t-tests.
    eligible = everywhere.complete() | (not (fitted and contrast.complete))
    choices = [contrast.where.get(name, design.levels_of(name)) for name in contrast.by]
    for combination in itertools.product(*choices):
        levels = dict(zip(contrast.by, combination, strict=True))
        wanted = {**contrast.where, **weights, **{name: [level] for name, level in levels.items()}}
        asked, cells = design.matching(wanted)
        if levels and not asked.any():
            continue
        cells = cells if fitted else np.ones(1, dtype=bool)
        outcomes = source(cells) if fitted and not contrast.complete else everywhere
        values = outcomes.values(contrast.measure)
        valued = np.isfinite(values[:, cells]).all(axis=1)
        people = asked & eligible & valued & np.isfinite(against)
        chosen, own_signs, offset = values[people][:, cells], signs[people][:, cells], against[people]
        if contrast.align:
            chosen, offset = (chosen - offset[:, None]) * own_signs, np.zeros(len(offset))
        shares = cell_weights[cells] / cells.sum()
        scores = chosen @ shares
        sides: tuple[Floats, ...] = ()
        if len(groups) > 1:
            sides = tuple((scores - offset)[members[people]] for members, _ in groups)
            result = welch_contrast(sides, [weight for _, weight in groups])
        elif within:
            sides = chosen @ shares.clip(min=0), chosen @ (-shares).clip(min=0)
            result = paired(*sides, offset)
        else:
            result = one_sample(scores, offset)

        place = ", ".join(f"{name} = {level}" for name, level in levels.items())
        name = f"{contrast.name} ({place})" if place else contrast.name
        measure = (
            contrast.measure[0] if len(contrast.measure) == 1 else f"mean of {', '.join(contrast.measure)}"
        )
        value = sum(w * float(offset[m[people]].mean()) if m[people].any() else math.nan for m, w in groups)
        test = NamedTest(name, result, contrast.family, measure, value)
        lacking, untaught = asked & eligible & ~valued, asked & eligible & valued & ~people
        reasons = outcomes.reasons(lacking, cells) if fitted else [f"no value for {measure}"] * lacking.sum()
        stage = f"t-test: {contrast.name}"
        left_out = outcomes.leaving(lacking, stage, reasons)
        left_out += outcomes.leaving(untaught, stage, ["no labeled item to test against"] * untaught.sum())
        yield Tested(contrast, levels, test, people, scores, sides, left_out, given, own_signs.mean(axis=1))


def _products(table: pd.DataFrame, numbers: Mapping[str, Mapping[str, float]]) -> Floats:
    """(rows,) the product of the numbers of a row's levels, over the factors that `table` has."""
    products = np.ones(len(table))
    for name in (name for name in numbers if name in table):
        column = table[name].array
        products *= np.array([numbers[name].get(level, 0) for level in column.categories.tolist()])[
            column.codes
        ]
    return products


def _groups(design: Design, weights: Weights) -> Iterator[tuple[Bools, float]]:
    """The members and the weight of each combination of levels. Everybody is one group if there are none."""
    for combination in itertools.product(*(own.items() for own in weights.values())):
        levels = {name: [level] for name, (level, _) in zip(weights, combination, strict=True)}
        yield design.matching(levels)[0], math.prod(weight for _, weight in combination)


def _test_values(contrast: Contrast, design: Design, trials: Trials) -> Floats:
    """(people,)"""
    against = contrast.against
    if isinstance(against, dict):
        ((name, values),) = against.items()
        return np.array([values.get(level, np.nan) for level in design.people[name].tolist()])
    if isinstance(against, Taught):
        return taught_means(trials)[design.kept_people, trials.categories.index(against.labeled)]
    if isinstance(against, str):
        return taught_means(trials)[design.kept_people].mean(axis=1)
    return np.full(len(design.people), against or 0.0)
