"""The stimuli of one pass through a block, source by source."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.errors import InputError
from semicat.settings.blocks import Block, Grid, Mixture, Moons

Shown = tuple[Floats, Ints]
"""Stimuli (trials, dimensions) and labels (trials,), with -1 for none."""

_REDRAWS = 1000


def block_sources(block: Block, categories: Sequence[str], rng: np.random.Generator) -> Iterator[Shown]:
    if block.items:
        stimuli = np.array([item.stimulus for item in block.items])
        yield stimuli, label_codes([item.label for item in block.items], categories)
    if block.points:
        yield _unlabeled(np.array(block.points))
    if block.grid:
        yield _unlabeled(grid_points(block.grid))
    if block.mixture:
        yield mixture_draws(block.mixture, categories, rng)
    if block.moons:
        yield _unlabeled(moon_points(block.moons, rng))


def label_codes(labels: Sequence[str | None], categories: Sequence[str]) -> Ints:
    return np.array([-1 if label is None else categories.index(label) for label in labels], dtype=np.int64)


def _unlabeled(stimuli: Floats) -> Shown:
    return stimuli, np.full(len(stimuli), -1, dtype=np.int64)


def _tidy(values: Floats) -> Floats:
    """Without rounding noise, so that a grid's 0.3 equals the 0.3 that a user types."""
    largest = np.abs(values).max()
    return np.round(values, 12 - int(np.ceil(np.log10(largest)))) + 0.0 if largest else values + 0.0


def grid_points(grid: Grid) -> Floats:
    """Every combination of the axes' values. The first dimension changes slowest."""
    return _crossed(*zip(grid.start, grid.to, grid.counts(), strict=True)).copy()


@lru_cache(maxsize=16)
def _crossed(*spans: tuple[float, float, int]) -> Floats:
    axes = [_tidy(np.linspace(*span)) for span in spans]
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def moon_points(moons: Moons, rng: np.random.Generator) -> Floats:
    """The upper moon from its left tip, then the lower moon from its right tip."""
    upper, lower = (np.linspace(0, np.pi, n) for n in ((moons.count + 1) // 2, moons.count // 2))
    x = np.concatenate([-np.cos(upper), 1 + np.cos(lower)])
    y = np.concatenate([np.sin(upper), 0.5 - np.sin(lower)])
    unit = np.column_stack([(x + 1) / 3, (y + 0.5) / 1.5])
    points = np.array(moons.low) + unit * (np.array(moons.high) - np.array(moons.low))
    return _tidy(points + moons.noise * rng.standard_normal(points.shape))


def mixture_draws(mixture: Mixture, categories: Sequence[str], rng: np.random.Generator) -> Shown:
    members = _members(mixture, rng)
    stimuli = _normal_draws(mixture, members, rng)
    low, high = np.array(mixture.low or -np.inf), np.array(mixture.high or np.inf)
    for _ in range(_REDRAWS):
        outside = ((stimuli < low) | (stimuli > high)).any(axis=1)
        if not outside.any():
            break
        stimuli[outside] = _normal_draws(mixture, members[outside], rng)
    else:
        raise InputError("a component of the mixture lies almost wholly outside `low` and `high`.")
    labels = label_codes([component.label for component in mixture.components], categories)[members]
    labels[rng.permutation(mixture.draws)[round(mixture.labeled * mixture.draws) :]] = -1
    return stimuli, labels


def _members(mixture: Mixture, rng: np.random.Generator) -> Ints:
    """The component of each draw."""
    weights = np.array([component.weight for component in mixture.components])
    n = mixture.draws
    # Evenly spaced quantiles from a random start give each component its share, to within one draw.
    quantiles = rng.permutation((np.arange(n) + rng.random()) / n) if mixture.balanced else rng.random(n)
    return np.searchsorted(np.cumsum(weights / weights.sum())[:-1], quantiles, side="right").astype(np.int64)


def _normal_draws(mixture: Mixture, members: Ints, rng: np.random.Generator) -> Floats:
    means = np.array([component.mean for component in mixture.components])
    sds = np.array([component.sd * (means.shape[1] // len(component.sd)) for component in mixture.components])
    z = rng.standard_normal((len(members), means.shape[1]))
    if means.shape[1] == 2:
        r = np.array([component.correlation for component in mixture.components])[members]
        z[:, 1] = r * z[:, 0] + np.sqrt(1 - r**2) * z[:, 1]
    draws = means[members] + sds[members] * z
    return _tidy(np.round(draws / mixture.round_to) * mixture.round_to) if mixture.round_to else draws
