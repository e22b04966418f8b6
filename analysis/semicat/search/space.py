"""The designs that a search may choose among. Each is a point of the unit cube, within all constraints."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping

import numpy as np

from semicat.arrays import Floats
from semicat.errors import InputError, refuse
from semicat.settings.blocks import Block, Component, Item, Mixture
from semicat.settings.search import Search
from semicat.settings.simulate import Simulation, size_problems

MAX_CHOICES = 200
STRETCH = 4.0
"""A block's length, or a component's weight, lies within this factor of the user's own."""
NARROWEST, WIDEST = 0.02, 0.5
"""A component's SD, as a share of the range."""
APART = 0.1
"""Labeled items stay this share of the range apart, unless the user's own are closer."""

Pick = Callable[[Hashable, float], float]
"""Gives the coordinate of a choice, from its name and the coordinate of the user's own design."""


class Space:
    def __init__(self, design: Simulation, search: Search) -> None:
        self.design, self.search = design, search
        names = list(dict.fromkeys(block.name for block in design.blocks))
        refuse(
            f"search.blocks: there is no block '{name}'. The design has {', '.join(names)}."
            for name in search.blocks
            if name not in names
        )
        self.free = {i: b for i, b in enumerate(design.blocks) if b.name in (search.blocks or names)}
        self.budget = search.trials or longest(design)
        self.low, self.high, self.step = _limits(design, search)
        refuse(self._problems())
        own: dict[Hashable, float] = {}
        nearest = self._build(own.setdefault)
        self.names, self.own = list(own), np.clip(list(own.values()), 0, 1)
        """The choices, and the point whose design is nearest the user's."""
        refuse(f"search.trials: {problem}" for problem in size_problems(nearest))
        if not own:
            raise InputError(
                f"search: these blocks leave nothing to choose under `vary` ({', '.join(search.vary)}). "
                "The stimuli of a `grid` or of `moons` never move."
            )
        if len(own) > MAX_CHOICES:
            raise InputError(
                f"search: the design has {len(own):,} free choices. The limit is {MAX_CHOICES}. "
                "Name fewer `blocks`, or less under `vary`."
            )

    def at(self, point: Floats) -> Simulation:
        coordinates = dict(zip(self.names, point.tolist(), strict=True))
        return self._build(lambda name, _: coordinates[name])

    def _moves(self, source: Item | Component) -> bool:
        return ("unlabeled" if source.label is None else "labeled") in self.search.vary

    def _labeled(self) -> list[list[float]]:
        """Per dimension, the distinct values of the labeled items and components that move."""
        found = [i.stimulus for b in self.free.values() for i in b.items if i.label and self._moves(i)]
        found += [c.mean for b in self.free.values() for c in _components(b) if c.label and self._moves(c)]
        return [sorted(set(values)) for values in zip(*found, strict=True)]

    def _problems(self) -> Iterator[str]:
        steps = np.rint((self.high - self.low) / self.step)
        for name, values, room in zip(self.design.stimulus, self._labeled(), steps, strict=False):
            if len(values) > room + 1:
                yield (
                    f"search: the labeled items take {len(values)} values of {name}, but `low`, `high` and "
                    f"`round_to` leave only {room + 1:.0f}."
                )
        for block in (b for b in self.free.values() if any(map(self._moves, _components(b)))):
            if any(
                not self._moves(c) and ((c.mean < self.low) | (c.mean > self.high)).any()
                for c in _components(block)
            ):
                yield f"search: block '{block.name}' has a fixed component outside `low` and `high`."
        least = longest(self._with({i: _resized(block, 0) for i, block in self.free.items()}))
        if least > self.budget:
            yield (
                f"search.trials: {self.budget:,} are too few. With every free block at its shortest, the "
                f"design still has {least:,}. Raise `trials`, or shorten its grids, lists and fixed blocks."
            )

    def _with(self, blocks: Mapping[int, Block]) -> Simulation:
        changed = [blocks.get(i, block) for i, block in enumerate(self.design.blocks)]
        return self.design.model_copy(update={"blocks": changed})

    def _build(self, pick: Pick) -> Simulation:
        moved = [self._spaced(d, values, pick) for d, values in enumerate(self._labeled())]
        return self._fitted({i: self._block(i, block, moved, pick) for i, block in self.free.items()}, pick)

    def _spaced(self, d: int, values: list[float], pick: Pick) -> dict[float, float]:
        """New values in the old ones' order, so that the categories keep their structure."""
        low, step, gaps = self.low[d], self.step[d], len(values) - 1
        room = round((self.high[d] - low) / step)
        closest = np.diff(values).min(initial=np.inf) / step
        gap = max(1, math.floor(min(APART * room, closest, room / max(gaps, 1)) + 1e-9))
        slack = room - gaps * gap
        own = [((value - low) / step - i * gap) / max(slack, 1) for i, value in enumerate(values)]
        chosen = sorted(np.clip([pick(("labeled", d, i), u) for i, u in enumerate(own)], 0, 1))
        places = [round(u * slack) + i * gap for i, u in enumerate(chosen)]
        return {value: _tidy(low + place * step) for value, place in zip(values, places, strict=True)}

    def _block(self, index: int, block: Block, moved: list[dict[float, float]], pick: Pick) -> Block:
        def place(key: Hashable, stimulus: list[float], label: str | None) -> list[float]:
            if label is not None:
                return [new[value] for new, value in zip(moved, stimulus, strict=True)]
            own = (stimulus - self.low) / (self.high - self.low)
            chosen = np.clip([pick((index, key, d), u) for d, u in enumerate(own)], 0, 1)
            return list(
                map(_tidy, self.low + np.rint(chosen * (self.high - self.low) / self.step) * self.step)
            )

        def component(n: int, old: Component) -> Component:
            sds = np.broadcast_to(old.sd, self.low.shape)
            sd = [
                _ratio(pick, (index, "sd", n, d), sds[d], NARROWEST * span, WIDEST * span)
                for d, span in enumerate(self.high - self.low)
            ]
            keys = {"mean": place(("mean", n), old.mean, old.label), "sd": sd}
            if n and old.label is None:
                ends = old.weight / STRETCH, old.weight * STRETCH
                keys["weight"] = _ratio(pick, (index, "weight", n), old.weight, *ends)  # type: ignore[assignment]
            return old.model_copy(update=keys)

        keys: dict[str, object] = {
            "items": [
                item.model_copy(update={"stimulus": place(("item", n), item.stimulus, item.label)})
                if self._moves(item)
                else item
                for n, item in enumerate(block.items)
            ]
        }
        if "unlabeled" in self.search.vary:
            keys["points"] = [place(("point", n), point, None) for n, point in enumerate(block.points)]
        if block.mixture and any(map(self._moves, block.mixture.components)):
            parts = [component(n, c) if self._moves(c) else c for n, c in enumerate(block.mixture.components)]
            keys["mixture"] = self._bounded(block.mixture, parts)
        if "order" in self.search.vary and len(orders := _orders(block)) > 1:
            u = pick((index, "order"), (orders.index(block.order) + 0.5) / len(orders))
            keys["order"] = orders[min(int(u * len(orders)), len(orders) - 1)]
        return block.model_copy(update=keys)

    def _bounded(self, mixture: Mixture, components: list[Component]) -> Mixture:
        step = float(self.step[0]) if mixture.round_to or self.search.round_to else None
        limits = {"low": self.low.tolist(), "high": self.high.tolist(), "round_to": step}
        return mixture.model_copy(update={"components": components, **limits})

    def _fitted(self, blocks: Mapping[int, Block], pick: Pick) -> Simulation:
        """The free blocks as long as the budget and `vary` allow. Blocks of one name keep their ratio."""
        weights = dict.fromkeys((block.name for block in blocks.values()), 1.0)
        if "lengths" in self.search.vary and len(weights) > 1:
            weights = {name: STRETCH ** (2 * pick(("length", name), 0.5) - 1) for name in weights}

        def scaled(factor: float) -> Simulation:
            return self._with({i: _resized(b, factor * weights[b.name]) for i, b in blocks.items()})

        spare = self.budget - longest(scaled(1))
        if spare == 0 or (spare > 0 and "lengths" not in self.search.vary):
            return scaled(1)
        fits, exceeds = 0.0, STRETCH * (self.budget + 1)
        for _ in range(36):
            middle = (fits + exceeds) / 2
            fits, exceeds = (middle, exceeds) if longest(scaled(middle)) <= self.budget else (fits, middle)
        return scaled(fits)


def longest(design: Simulation) -> int:
    return max(map(design.length_of, design.conditions))


def _components(block: Block) -> list[Component]:
    return block.mixture.components if block.mixture else []


def _tidy(value: float) -> float:
    return float(f"{round(value, 12):.12g}") + 0.0


def _ratio(pick: Pick, name: Hashable, own: float, low: float, high: float) -> float:
    """A choice on a log scale, to two digits."""
    u = min(max(pick(name, math.log(own / low) / math.log(high / low)), 0), 1)
    return float(f"{low * (high / low) ** u:.2g}")


def _orders(block: Block) -> list[str]:
    if block.length == block.copies * block.repeat:  # one stimulus
        return [block.order]
    return list(dict.fromkeys(["rising", block.order, "shuffled", "falling"]))


def _resized(block: Block, factor: float) -> Block:
    """A block with a mixture changes its draws, and any other its copies."""
    if block.mixture:
        mixture = block.mixture.model_copy(update={"draws": max(1, round(factor * block.mixture.draws))})
        return block.model_copy(update={"mixture": mixture})
    return block.model_copy(update={"copies": max(1, round(factor * block.copies))})


def stated_stimuli(design: Simulation) -> Floats:
    """(stimuli, dimensions) those that a design names. A component reaches two SDs from its mean."""
    found: list = []
    for block in design.blocks:
        found += [*(item.stimulus for item in block.items), *block.points]
        found += [block.grid.start, block.grid.to] if block.grid else []
        found += [block.moons.low, block.moons.high] if block.moons else []
        if mixture := block.mixture:
            ends = [c.mean + side * np.array(c.sd) for c in mixture.components for side in (-2, 2)]
            found += list(np.clip(ends, mixture.low or -np.inf, mixture.high or np.inf))
    return np.array([np.broadcast_to(stimulus, len(design.stimulus)) for stimulus in found], dtype=float)


def _limits(design: Simulation, search: Search) -> tuple[Floats, Floats, Floats]:
    """Per dimension the lowest and highest stimulus that may be chosen, and the step of which they are
    multiples."""
    stated, size = stated_stimuli(design), len(design.stimulus)
    refuse(
        f"search.{key} has {len(values)} numbers, but `stimulus` names {size} dimension(s)."
        for key, values in (("low", search.low), ("high", search.high))
        if values and len(values) not in (1, size)
    )
    low = np.broadcast_to(search.low or stated.min(axis=0), size)
    high = np.broadcast_to(search.high or stated.max(axis=0), size)
    refuse(
        f"search: `low` must be below `high`, but for {name} they are {a:g} and {b:g}."
        for name, a, b in zip(design.stimulus, low, high, strict=True)
        if a >= b
    )
    refuse(
        f"search: {name} from {a:g} to {b:g} lies beside your design's stimuli, which run from {own.min():g} "
        f"to {own.max():g}. Give `low` and `high` in their units."
        for name, a, b, own in zip(design.stimulus, low, high, stated.T, strict=True)
        if a > own.max() or b < own.min()
    )
    step = 10 ** np.floor(np.log10((high - low) / 100))
    step = np.where((stated == np.rint(stated)).all(axis=0) & (high - low >= 20), np.maximum(step, 1), step)
    if given := search.round_to or max((b.mixture.round_to or 0) if b.mixture else 0 for b in design.blocks):
        step = np.full(size, given)
    first, last = np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9)
    refuse(
        f"search: fewer than two multiples of `round_to` ({step[d]:g}) lie from {low[d]:g} to {high[d]:g}."
        for d in np.flatnonzero(first >= last)
    )
    return np.array([*map(_tidy, first * step)]), np.array([*map(_tidy, last * step)]), step
