"""The part of a dataset that the statistics use, and the check that its design can be analysed."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import yaml

from semicat.arrays import Bools, Floats, Ints
from semicat.boundaries.cells import Answers, cell_codes, cell_levels, same_stimuli, shape_of
from semicat.errors import refuse
from semicat.settings.dataset import Dataset
from semicat.settings.statistics import DEGREES, FITTED, Contrast, StatisticsSettings, Taught
from semicat.stats.factorial import named_cells
from semicat.stats.weights import positions_of, weights_of, without_zeros
from semicat.trials import Trials


def matching(table: pd.DataFrame, levels: Mapping[str, Collection[str]]) -> Bools:
    """The rows that have one of the wanted `levels` of each factor that is a column of `table`."""
    rows = np.ones(len(table), dtype=bool)
    for name in (name for name in levels if name in table):
        column = table[name].array
        rows &= np.array([level in levels[name] for level in column.categories.tolist()])[column.codes]
    return rows


def _subset(table: pd.DataFrame, rows: Bools, factors: Sequence[str]) -> pd.DataFrame:
    if rows.all():
        return table
    part = table[rows].reset_index(drop=True)
    return part.assign(**{name: part[name].cat.remove_unused_categories() for name in factors})


@dataclass(frozen=True, eq=False)
class Design:
    """The people and the within cells that `statistics.keep` leaves."""

    people: pd.DataFrame
    cells: pd.DataFrame
    kept_people: Bools
    kept_cells: Bools
    """Which they are, among all of the dataset's."""
    between: tuple[str, ...]
    within: tuple[str, ...]
    """The factors of the ANOVA. A factor with one level is none."""

    @classmethod
    def of(cls, trials: Trials, settings: StatisticsSettings) -> "Design":
        people, cells = trials.people(), cell_levels(trials.table, trials.within)
        kept_people, kept_cells = matching(people, settings.keep), matching(cells, settings.keep)
        people, cells = (
            _subset(people, kept_people, trials.between),
            _subset(cells, kept_cells, trials.within),
        )
        wanted = [name for name in trials.between if settings.between is None or name in settings.between]
        between = tuple(name for name in wanted if shape_of(people, [name])[0] > 1)
        within = tuple(name for name in trials.within if shape_of(cells, [name])[0] > 1)
        return cls(people, cells, kept_people, kept_cells, between, within)

    @cached_property
    def group(self) -> Ints:
        """(people,) each person's cell of the between factors."""
        return cell_codes(self.people, self.between)

    @cached_property
    def groups(self) -> int:
        return math.prod(shape_of(self.people, self.between))

    @cached_property
    def levels(self) -> pd.DataFrame:
        """No rows, and each factor as a categorical column."""
        return pd.DataFrame(
            {name: part[name].array[:0] for part in (self.people, self.cells) for name in part}
        )

    def levels_of(self, factor: str) -> list[str]:
        return list(self._coded[factor][0])

    def matching(self, levels: Mapping[str, Collection[str]]) -> tuple[Bools, Bools]:
        """The people and the cells that have one of the wanted `levels` of each factor."""
        found = np.ones(len(self.people), dtype=bool), np.ones(len(self.cells), dtype=bool)
        for name in levels.keys() & self._coded.keys():
            own, codes, within = self._coded[name]
            found[within][:] &= np.array([level in levels[name] for level in own])[codes]
        return found

    @cached_property
    def _coded(self) -> dict[str, tuple[list[str], Ints, int]]:
        """Each factor's levels and codes, and 1 if it is a within factor."""
        return {
            name: (column.array.categories.tolist(), column.array.codes, within)
            for within, part in enumerate((self.people, self.cells))
            for name, column in part.select_dtypes("category").items()
        }

    def wide(self, column: pd.Series) -> np.ndarray:
        """(people, cells) from a column of the table of boundaries."""
        return column.to_numpy().reshape(len(self.kept_people), -1)[self.kept_people][:, self.kept_cells]

    def keys(self, person: Ints, cell: Ints) -> pd.DataFrame:
        """The participant and the levels of each pair of a row of `people` and a row of `cells`."""
        parts = self.people.select_dtypes("category").iloc[person], self.cells.iloc[cell]
        return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)

    def rows(self, person: Ints) -> Ints:
        """Kept people's rows in `people`, from their rows in `Trials.people()`."""
        return np.asarray(np.cumsum(self.kept_people) - 1)[person]

    def trial_cells(self, trials: Trials, person: Ints) -> Ints:
        """(rows,) each trial's cell of all the ANOVA's factors, or -1. `person` is each trial's person."""
        group = np.full(len(self.kept_people), -1)
        group[self.kept_people] = self.group
        place = np.append(np.where(self.kept_cells, np.cumsum(self.kept_cells) - 1, -1), -1)
        within = place[cell_codes(trials.table, trials.within)]
        return np.where((group[person] < 0) | (within < 0), -1, group[person] * len(self.cells) + within)


def check_design(trials: Trials, dataset: Dataset) -> None:
    """Raise `InputError` if the dataset's statistics cannot be run on these trials. Fits nothing."""
    if dataset.has_boundary:
        checked_design(trials, Answers.of(trials, dataset.boundaries), dataset)


def check_selection(trials: Trials, settings: StatisticsSettings) -> None:
    """Raise `InputError` if `keep` or `between` names what the trials do not have."""
    everything = {name: trials.table[name].array.categories.tolist() for name in trials.factors}
    refuse(
        [
            *(f"statistics.keep: {cause}" for cause in _level_problems(settings.keep, everything)),
            *(
                f"statistics.between: '{name}' is not among the dataset's `between` factors."
                for name in settings.between or ()
                if name not in trials.between
            ),
        ]
    )


def checked_design(trials: Trials, answers: Answers, dataset: Dataset) -> Design:
    settings = dataset.statistics
    check_selection(trials, settings)
    design = Design.of(trials, settings)
    if design.people.empty:
        refuse(["statistics.keep: no participant has all of these levels."])
    kept = {name: design.levels_of(name) for name in trials.factors}
    cell = design.trial_cells(trials, answers.person)
    used = (cell >= 0) & (answers.n > 0)
    refuse(
        [
            *_empty_cells(design, cell[used], answers, trials.aggregated, dataset),
            *_covariate_problems(settings.mixed.covariates, design, trials),
            *_outlier_problems(settings, kept, trials.aggregated),
            *_stimulus_problems(settings.stimuli, answers.x, used, design),
            *(
                f"statistics.contrasts, '{contrast.name}': {cause}"
                for contrast in settings.contrasts
                for cause in contrast_problems(contrast, trials, kept)
            ),
        ]
    )
    return design


def _level_problems(wanted: Mapping[str, Collection[str]], known: Mapping[str, list[str]]) -> Iterator[str]:
    for factor, levels in wanted.items():
        if factor not in known:
            yield f"'{factor}' is no factor in `between` or `within` ({', '.join(known) or 'none'})."
            continue
        for level in (level for level in levels if level not in known[factor]):
            yield f"{factor} has no level '{level}'. Its levels are {', '.join(known[factor])}."


def _outlier_problems(
    settings: StatisticsSettings, kept: Mapping[str, list[str]], aggregated: bool
) -> Iterator[str]:
    for key in (key for key in ("outliers", "keep_reversed") if aggregated and getattr(settings, key)):
        yield f"statistics.{key}: needs each person's curve, and this dataset has only counts."
    named = {name: () for rule in settings.outliers if isinstance(rule.per, list) for name in rule.per}
    yield from (f"statistics.outliers, `per`: {cause}" for cause in _level_problems(named, kept))


def _covariate_problems(names: Sequence[str], design: Design, trials: Trials) -> Iterator[str]:
    known = ", ".join(trials.measures) or "none"
    for name in (name for name in names if name not in trials.measures):
        yield f"statistics.mixed.covariates: '{name}' is not among the dataset's `measures` ({known})."
    if names and set(names) <= set(trials.measures):
        table = design.people[list(names)].dropna()
        spread = table - table.groupby(design.group[table.index]).transform("mean")
        sizes = np.linalg.norm(table, axis=0)
        if np.linalg.matrix_rank(spread.to_numpy() / np.where(sizes > 0, sizes, 1), 1e-9) < len(names):
            yield (
                f"statistics.mixed.covariates ({', '.join(names)}): each must vary between the people of a "
                "group, and none may follow from the others."
            )


def _empty_cells(
    design: Design, answered: Ints, answers: Answers, aggregated: bool, dataset: Dataset
) -> Iterator[str]:
    if aggregated or not answers.n.any():  # no ANOVA is run, and the report says why
        return
    advice = "Name the levels to analyse in `statistics.keep`"
    absent = np.setdiff1d(np.arange(min(design.groups, 10**6)), design.group)
    if len(absent):
        yield (
            f"the design is not fully crossed: no participant is in "
            f"{named_cells(design.people, design.between, absent)}. {advice}, or fewer factors in "
            "`statistics.between`."
        )
        return
    silent = np.bincount(answered, minlength=design.groups * len(design.cells)) == 0
    if not silent.any():
        return
    factors = design.between + design.within
    place = named_cells(design.levels, factors, np.flatnonzero(silent)) if factors else "the kept trials"
    used = design.cells[~silent.reshape(design.groups, -1).all(axis=0)]
    for name in design.within:
        levels = [level for level in design.levels_of(name) if (used[name] == level).any()]
        if 0 < len(levels) < len(design.levels_of(name)):
            advice = _window_advice(name, levels, name in dataset.windows)
            break
    labeled = "; or, to fit boundaries to answers on labeled trials too, set `boundaries: {trials: all}`"
    yield (
        f"there is no answer to fit a boundary to in {place}. {advice}"
        f"{labeled * (dataset.boundaries.trials == 'unlabeled')}."
    )


def _window_advice(factor: str, levels: list[str], is_window: bool) -> str:
    if is_window:
        return f"Under `windows`, leave {factor} only the levels with answers ({', '.join(levels)})"
    windows = {factor: {level: {"where": {factor: level}} for level in levels}}
    text = yaml.safe_dump(
        windows, default_flow_style=True, sort_keys=False, allow_unicode=True, width=math.inf
    )
    return (
        f"To compare only the other levels of {factor}, while the models still learn from every trial, add "
        f"`windows: {text.strip()}`"
    )


def at_stimulus(x: Floats, stimulus: float) -> Bools:
    """The entries of `x` that equal `stimulus`, to the digits that a person would type."""
    return np.abs(x - stimulus) <= 1e-6 * np.ptp(x)


def _stimulus_problems(stimuli: Sequence[float], x: Floats, used: Bools, design: Design) -> Iterator[str]:
    if stimuli and not design.between:
        yield "statistics.stimuli: the test compares groups, so it needs a between factor."
    for stimulus in (value for value in stimuli if not (at_stimulus(x, value) & used).any()):
        seen = same_stimuli(x)[used]
        hint = f" The nearest is {seen[np.abs(seen - stimulus).argmin()]:.10g}." if used.any() else ""
        yield f"statistics.stimuli: no scored answer is to the stimulus {stimulus:.10g}.{hint}"


def _trend_problems(contrast: Contrast, kept: Mapping[str, list[str]]) -> Iterator[str]:
    for name, shape in contrast.trend.items():
        places = list(positions_of(contrast, name, kept[name]).values())
        if not np.isfinite(places).all():
            yield (
                f"the levels of {name} are no numbers, so a trend needs their order. List them from first to "
                f"last, as in `positions: {{{name}: [{', '.join(kept[name])}]}}`."
            )
        elif len(set(places)) <= DEGREES[shape]:
            yield f"a {shape} trend needs {DEGREES[shape] + 1} levels of {name} at different positions."


def contrast_problems(contrast: Contrast, trials: Trials, kept: Mapping[str, list[str]]) -> Iterator[str]:
    if trials.aggregated:
        yield "a t-test needs each person's answers, and this dataset has only counts."
        return
    against = contrast.against
    values = {name: list(levels) for name, levels in against.items()} if isinstance(against, dict) else {}
    whole = dict.fromkeys([*contrast.by, *contrast.trend], ())
    keys = contrast.compare, contrast.weights, contrast.positions, contrast.align, contrast.where
    faults = [cause for wanted in (*keys, whole, values) for cause in _level_problems(wanted, kept)]
    if faults := faults or list(_trend_problems(contrast, kept)):
        yield from dict.fromkeys(faults)
        return
    used: dict[str, Collection[str]] = {**kept, **contrast.where, **without_zeros(weights_of(contrast, kept))}
    known = [*FITTED, *trials.measures]
    for name in (name for name in contrast.measure if name not in known):
        yield f"the measure '{name}' is not one of {', '.join(known)}."
    within = [name for name in contrast.factors if name in trials.within]
    if within and contrast.measure[0] in trials.measures:
        yield f"each person has one {contrast.measure[0]}, which does not vary with {within[0]}."
    changes, groups = (
        set(contrast.compared) & set(trials.within),
        set(contrast.compared) & set(trials.between),
    )
    if groups and isinstance(against, float) and against != 0 and not contrast.align:
        yield "one test value for all groups would cancel. Leave `against` out, or give one per group."
    for name, signs in contrast.align.items():
        for level in (level for level in used[name] if level not in signs):
            yield f"`align` has no sign for {name} = {level}. Give it one, or leave it out with `where`."
        if name in changes:
            yield f"{name} is compared within people, so it cannot be in `align` too."
        elif changes and against:
            yield "an aligned change is tested against 0. Leave `against` out."
        elif not changes and against is None:
            yield "`align` needs a change within people, or `against`: the point from which values shift."
    for name, levels in values.items():
        if name in trials.within:
            yield f"`against` takes its values from a between factor, and {name} is within."
        for level in (level for level in used[name] if level not in levels):
            yield f"`against` has no value for {name} = {level}."
    if isinstance(against, Taught | str):
        if changes or contrast.measure[0] in FITTED[1:]:
            yield "a labeled item is a test value for a place on the stimulus axis, not a change or slope."
        if isinstance(against, Taught) and against.labeled not in trials.categories:
            yield f"'{against.labeled}' is not among `categories` ({', '.join(trials.categories)})."
        if not (trials.labels() >= 0).any():
            yield "`against` refers to labeled items, and no trial is labeled."
