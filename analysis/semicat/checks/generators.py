"""The models that answer in a recovery study, and the true values that they are given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from semicat.arrays import Floats
from semicat.checks.people import FittedPopulation
from semicat.errors import InputError, refuse
from semicat.fitting.axes import Axis
from semicat.fitting.data import Data
from semicat.fitting.fits import ModelFit, own_probabilities, predict, simulate_counts
from semicat.fitting.specs import Spec
from semicat.seeds import derive, generator
from semicat.settings.recovery import RecoverySettings

Values = Mapping[str, float]
Vary = Callable[[Values, np.random.Generator], Values]
"""One person's parameters, from those of the study."""


class Simulated(NamedTuple):
    truth: dict[str, float]
    counts: Floats
    """Answers in place of `Data.counts`."""
    expected: Floats | None
    """Their expected values, if people are alike. Otherwise these would give held-out people away."""


@dataclass(frozen=True, eq=False)
class Generator:
    spec: Spec
    windows: Floats
    """(free parameters, 2) the coordinates between which true values are uniform."""
    grid: Mapping[str, Sequence[float]]
    """The values among which a parameter on a grid is drawn."""
    vary: Vary | None = None

    @classmethod
    def around(
        cls, spec: Spec, center: Values, settings: RecoverySettings, vary: Vary | None = None
    ) -> "Generator":
        windows = np.array([_window(axis, center[axis.name], settings) for axis in spec.axes]).reshape(-1, 2)
        grid = {name: _choices(name, values, center[name], settings) for name, values in spec.grid.items()}
        return cls(spec, windows, grid, vary)

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """Of the true values."""
        free = {
            a.name: tuple(a.value(window)) for a, window in zip(self.spec.axes, self.windows, strict=True)
        }
        return {**free, **{name: (min(values), max(values)) for name, values in self.grid.items()}}

    def study(self, data: Data, seed: int) -> Simulated:
        truth, probabilities = self.expected(data, seed)
        counts = simulate_counts(data, probabilities, generator(seed, "answers"))
        expected = None if self.vary else probabilities * counts.sum(axis=1, keepdims=True)
        return Simulated(truth, counts, expected)

    def expected(self, data: Data, seed: int) -> tuple[dict[str, float], Floats]:
        """True values, and (rows, categories) the probabilities from which `study` draws its answers."""
        random = generator(seed, "truth")
        chosen = {name: random.choice(values) for name, values in self.grid.items()}
        truth = self.spec.at(chosen).values(random.uniform(self.windows[:, 0], self.windows[:, 1]))
        if self.vary or (self.spec.noisy and not data.pooled.any()):
            vary = self.vary or (lambda values, _: values)
            people = [vary(truth, generator(seed, "person", name)) for name in data.names]
            probabilities = own_probabilities(self.spec, people, data, seed)
        else:
            # In counts each of a group's people would be a filter run of their own, and a few stand for them.
            runs = range(8 if self.spec.noisy else 1)
            probabilities = np.mean([predict(self.spec, truth, data, derive(seed, r)) for r in runs], axis=0)
        return truth, probabilities


def fitted_generators(fits: Mapping[str, ModelFit], settings: RecoverySettings) -> list[Generator]:
    """Each model and each supervised version, around its estimates."""
    check_ranges([fit.spec for fit in fits.values()], settings)
    if settings.people == "alike":
        return [Generator.around(fit.spec, fit.values, settings) for fit in fits.values()]
    if any(fit.people is None for fit in fits.values()):
        raise InputError(
            "recovery.people is `differing`, but differences between people were not fitted. That needs "
            "`fitting: {people: true}`, and the answers of five or more single participants."
        )
    populations = map(FittedPopulation.of, fits.values())
    return [Generator.around(p.spec, p.center, settings, _like(p)) for p in populations]


def _like(population: FittedPopulation) -> Vary:
    def vary(values: Values, random: np.random.Generator) -> Values:
        return replace(population, center=values).person(random.standard_normal(len(population.spread)))

    return vary


def check_ranges(specs: Sequence[Spec], settings: RecoverySettings) -> None:
    refuse(dict.fromkeys(_range_problems(specs, settings)))


def _range_problems(specs: Sequence[Spec], settings: RecoverySettings) -> Iterator[str]:
    fitted = dict.fromkeys(name for spec in specs for name in (*(a.name for a in spec.axes), *spec.grid))
    for name, (low, high) in settings.ranges.items():
        place = f"recovery.ranges.{name}"
        if name not in fitted:
            yield f"{place}: no model fits such a parameter. They fit {', '.join(fitted) or 'none'}."
        for spec in specs:
            for declared in (axis.parameter for axis in spec.axes if axis.name == name):
                if low < declared.low or high > declared.high:
                    yield (
                        f"{place}: {spec.base_model} is fitted between {declared.low:g} and "
                        f"{declared.high:g}, so a true value beyond them could not be recovered."
                    )
            if name in spec.grid and not any(low <= value <= high for value in spec.grid[name]):
                yield f"{place}: no value on the grid of {spec.base_model} lies in it."


def _window(axis: Axis, center: float, settings: RecoverySettings) -> tuple[float, float]:
    """It keeps its width at an end of the range."""
    if axis.name in settings.ranges:
        low, high = settings.ranges[axis.name]
        return axis.coordinate(low), axis.coordinate(high)
    floor = axis.coordinate(settings.least_weight) if axis.name == "w" else 0.0
    low = max(min(axis.coordinate(center) - settings.width / 2, 1 - settings.width), floor)
    return low, min(low + settings.width, 1.0)


def _choices(name: str, grid: Sequence[float], center: float, settings: RecoverySettings) -> list[float]:
    """The grid's values in the given range, or else its share `width` of values nearest the center."""
    if name in settings.ranges:
        low, high = settings.ranges[name]
        return [value for value in grid if low <= value <= high]
    values = [value for value in grid if name != "w" or value >= min(settings.least_weight, max(grid))]
    nearest = np.argmin(np.abs(np.array(values) - center))
    order = np.argsort(np.abs(np.arange(len(values)) - nearest), kind="stable")
    return [values[i] for i in sorted(order[: max(1, int(np.ceil(settings.width * len(grid))))])]
