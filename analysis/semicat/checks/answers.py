"""Simulated answers, in a trial table that the analyses take as they take a real one."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import cast

import numpy as np
import pandas as pd

from semicat.arrays import Floats, Ints
from semicat.fitting.data import Data
from semicat.trials import Result, Trials, count_column


def draw_answers(data: Data, probabilities: Floats, random: np.random.Generator) -> Floats:
    """(rows, categories) new answers, as many on each trial as `data.counts` has.

    Counts do not show how alike one person's answers are, so the most that they can be is simulated: each
    person in a group has one threshold for all trials. A trial's counts are multinomial all the same.
    """
    edges, answers = np.cumsum(probabilities[:, :-1], axis=1), data.counts.sum(axis=1).astype(np.int64)
    below = (random.random((len(edges), 1)) < edges) * answers[:, None]
    for group in np.flatnonzero(data.pooled):
        rows = np.arange(*data.offsets[group : group + 2])
        thresholds = random.random(answers[rows].max())
        for size in np.unique(answers[rows]):
            alike = rows[answers[rows] == size]
            below[alike] = np.searchsorted(np.sort(thresholds[:size]), edges[alike])
    return np.diff(below, axis=1, prepend=0, append=answers[:, None]).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Rerun(Trials):
    """Trials that are answered again and again. What stays the same is read from the table only once."""

    known: dict = field(default_factory=dict, repr=False)
    kept: dict = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, trials: Trials) -> "Rerun":
        names = ("stimuli", "labels", "counts", "offsets", "people", "headcounts")
        known = {name: getattr(trials, name)() for name in names}
        return cls(**{f.name: getattr(trials, f.name) for f in fields(Trials)}, known=known)

    def once(self, function: Callable[..., Result], *settings: object) -> Result:
        key = (function, *map(id, settings))
        if key not in self.kept:  # while the settings are kept too, nothing else can have their ids
            self.kept[key] = function(self, *settings), settings
        return cast(Result, self.kept[key][0])

    def answered(self, counts: Floats) -> "Rerun":
        """With simulated answers in place of the scored ones."""
        if self.aggregated:
            columns = {count_column(c): counts[:, k].astype(np.int64) for k, c in enumerate(self.categories)}
        else:
            codes = np.where(counts.any(axis=1), counts.argmax(axis=1), -1)
            columns = {"response": pd.Categorical.from_codes(codes, dtype=self.table["response"].dtype)}
        known = {**self.known, "counts": counts}
        return replace(self, table=self.table.assign(**columns), simulated=True, known=known)

    def stimuli(self) -> Floats:
        return self.known["stimuli"].copy()

    def labels(self) -> Ints:
        return self.known["labels"].copy()

    def counts(self) -> Floats:
        return self.known["counts"].copy()

    def offsets(self) -> Ints:
        return self.known["offsets"].copy()

    def people(self) -> pd.DataFrame:
        return self.known["people"].copy(deep=False)

    def headcounts(self) -> Ints:
        return self.known["headcounts"].copy()
