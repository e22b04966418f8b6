"""The answers that the mixed model is fitted to, on a scale where curves rise and the stimuli have SD 1."""

from dataclasses import dataclass

import numpy as np

from semicat.arrays import Bools, Floats, Ints
from semicat.boundaries.cells import Answers
from semicat.stats.design import Design
from semicat.stats.order import follows_a_trial, previous_answers
from semicat.trials import Trials


class NoFitError(Exception):
    """Its text is the reason, as a clause for the report."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Trials are gathered in runs: those of one person, within cell and item."""

    rows: Floats
    """(5, trials) the stimulus, the answer, whether a trial came before, that trial's stimulus, and its
    answer as -1, 0 or 1."""
    offsets: Ints
    person: Ints
    cell: Ints
    item: Ints
    """(runs,) numbered from 0."""
    people: Ints
    """Each person's row in `Design.people`."""
    group: Ints
    covariates: Floats
    """(people, covariates), standardised."""
    groups: int
    cells: int
    centre: float
    unit: float
    """A stimulus is `centre + unit * x`. `unit` is negative if most people's curves fall."""

    @classmethod
    def of(
        cls,
        trials: Trials,
        answers: Answers,
        design: Design,
        usable: Bools,
        covariates: Floats | None = None,
        items: Ints | None = None,
    ) -> "Sample":
        """`usable` (people, cells) says whose answers to take. `items` has a code per trial."""
        cells, place = len(design.cells), design.trial_cells(trials, answers.person)
        who, cell = design.rows(answers.person), place % cells
        taken = np.flatnonzero((place >= 0) & (answers.n > 0) & usable[who, cell])
        item = (
            np.zeros(len(taken), np.int64)
            if items is None
            else np.unique(items[taken], return_inverse=True)[1]
        )
        key = (who[taken] * cells + cell[taken]) * (item.max() + 1) + item
        order = np.argsort(key, kind="stable")
        taken, starts = taken[order], np.flatnonzero(np.diff(key[order], prepend=-1))
        people, person = np.unique(who[taken[starts]], return_inverse=True)

        x, chose = answers.x[taken], answers.chose[taken]
        if not np.ptp(x):
            raise NoFitError("all answers are to one stimulus")
        offsets = np.append(starts, len(taken))
        leaning = _correlations(x, chose, np.repeat(person, np.diff(offsets)))
        centre, unit = float(x.mean()), float(x.std()) * (-1 if leaning.sum() < 0 else 1)
        follows = follows_a_trial(answers)
        last = (answers.x[taken - 1] - centre) / unit, previous_answers(trials, follows)[taken]
        rows = np.stack([(x - centre) / unit, chose, follows[taken], *last])
        covariates = np.empty((len(people), 0)) if covariates is None else covariates[people]
        runs = offsets, person, cell[taken[starts]], item[order][starts]
        return cls(rows, *runs, people, design.group[people], covariates, design.groups, cells, centre, unit)

    @property
    def items(self) -> int:
        """0 without an effect of items."""
        return int(self.item.max()) + 1 if self.item.any() else 0

    @property
    def trial_person(self) -> Ints:
        return np.repeat(self.person, np.diff(self.offsets))

    def follow_the_stimulus(self) -> Bools:
        """(people,) whose answers plainly rise with the stimulus."""
        person = self.trial_person
        return _correlations(self.rows[0], self.rows[1], person) * np.sqrt(np.bincount(person)) > 1.645


def _correlations(x: Floats, y: Floats, person: Ints) -> Floats:
    """(people,) 0 where either does not vary."""
    x, y = (v - (np.bincount(person, v) / np.bincount(person))[person] for v in (x, y))
    scale = np.sqrt(np.bincount(person, x * x) * np.bincount(person, y * y))
    return np.asarray(np.bincount(person, x * y) / np.where(scale > 0, scale, np.inf))
