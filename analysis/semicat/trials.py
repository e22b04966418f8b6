"""The trial table, where read and simulated participants meet. Every later stage starts from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd

from semicat.arrays import Floats, Ints

Result = TypeVar("Result")
EXCLUSION_COLUMNS = ["participant", "stage", "reason"]
KEPT = "kept, not excluded"
"""The stage of people in a table of exclusions whom a setting saves from one."""
DOUBT = "Check "
"""How a note starts that points to a likely fault in the data."""


def no_exclusions() -> pd.DataFrame:
    """An empty table of people who left an analysis."""
    return pd.DataFrame(columns=EXCLUSION_COLUMNS, dtype="str")


def exclusions_of(results: Iterable[object]) -> pd.DataFrame:
    """Everybody who left one of the analyses that gave `results`."""
    left = [result.exclusions for result in results if hasattr(result, "exclusions")]
    return pd.concat([no_exclusions(), *left], ignore_index=True)


def count_column(category: str) -> str:
    """The column of an aggregated table that counts the people who chose `category`."""
    return f"chose_{category}"


@dataclass(frozen=True)
class SourceFile:
    """An input file, as the report lists it. `path` is relative to the study folder."""

    path: str
    sha256: str


@dataclass(frozen=True, eq=False)
class Trials:
    """One row per trial shown, sorted by participant and then by trial, with a default index.

    Columns of `table`:

    - `participant`: categorical text. In aggregated data, the name of a sequence that many people saw.
    - `trial`: an integer that rises within each participant.
    - one float column per name in `stimulus`, in the user's units.
    - `label`: categorical over `categories`; missing on an unlabeled trial.
    - `response`: the same; missing where no answer was given, and everywhere in aggregated data.
    - `scored`: whether the row holds an answer that counts as a judgement. It is false for a
      time-out, an answer given after a cue and an excluded answer. The stimulus is learned all the same.
    - `rt`: optional float.
    - `confidence`: float, missing without an answer, if `has_confidence`. Or a factor has this name.
    - `item`: categorical text, never missing, if `has_items`. Otherwise a factor may have this name.
    - `truth`: if `has_truth`, the right category of an unlabeled trial, or missing. No model sees it.
    - one categorical text column per name in `between`, `within` and `groupings`. Its categories are the
      levels in use, in display order. A within factor or grouping is missing on trials outside its levels.
    - one float column per name in `measures`, constant within a participant.
    - in aggregated data, one integer column `count_column(category)` per category.
    """

    table: pd.DataFrame
    stimulus: tuple[str, ...]
    categories: tuple[str, ...]
    between: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    groupings: tuple[str, ...] = ()
    """Other ways to divide a person's trials, such as windows that `within` does not name."""
    measures: tuple[str, ...] = ()
    """Numbers that each person gave once, such as a boundary set with a slider."""
    tasks: tuple[str, ...] = ()
    """The within factors that mark separate tasks. Learning starts afresh where one changes its level."""
    has_items: bool = False
    """Whether `columns.item` is set."""
    has_confidence: bool = False
    """Whether `columns.confidence` is set."""
    has_truth: bool = False
    """Whether `columns.truth` is set."""
    aggregated: bool = False
    simulated: bool = False
    exclusions: pd.DataFrame = field(default_factory=no_exclusions)
    """People who are not in `table`, and why."""
    notes: tuple[str, ...] = ()
    """Sentences for the report about everything that was left out or changed on the way in."""
    sources: tuple[SourceFile, ...] = ()

    @property
    def doubts(self) -> list[str]:
        return [note for note in self.notes if note.startswith(DOUBT)]

    @property
    def remarks(self) -> list[str]:
        """The notes that are no doubts."""
        return [note for note in self.notes if not note.startswith(DOUBT)]

    @property
    def factors(self) -> tuple[str, ...]:
        return self.between + self.within

    def once(self, function: Callable[..., Result], *settings: object) -> Result:
        """`function(self, *settings)`, which must not depend on which answer a trial got.

        Trials that are answered again and again in simulations keep the result.
        """
        return function(self, *settings)

    def stimuli(self) -> Floats:
        """(rows, dimensions), in the user's units."""
        return self.table[list(self.stimulus)].to_numpy(dtype=np.float64, copy=True)

    def labels(self) -> Ints:
        """(rows,) the index of the category shown, or -1."""
        return self.table["label"].cat.codes.to_numpy(dtype=np.int64)

    def truths(self) -> Ints:
        """(rows,) the index of an unlabeled trial's true category, or -1."""
        if not self.has_truth:
            return np.full(len(self.table), -1)
        return self.table["truth"].cat.codes.to_numpy(dtype=np.int64)

    def counts(self) -> Floats:
        """(rows, categories) scored answers: one-hot rows for people, counts if aggregated, else zeros."""
        if self.aggregated:
            counts = self.table[[count_column(c) for c in self.categories]].to_numpy(dtype=np.float64)
        else:
            answers = self.table["response"].cat.codes.to_numpy()
            counts = (answers[:, None] == np.arange(len(self.categories))).astype(np.float64)
        return counts * self.table["scored"].to_numpy(dtype=bool)[:, None]

    def offsets(self) -> Ints:
        """(participants + 1,) participant i has the rows from `offsets[i]` up to `offsets[i + 1]`."""
        codes = self.table["participant"].cat.codes.to_numpy()
        return np.concatenate([[0], np.flatnonzero(np.diff(codes)) + 1, [len(codes)]]).astype(np.int64)

    def task_codes(self) -> Ints:
        """(rows,) a number for each combination of the levels of `tasks`. All 0 without any."""
        if not self.tasks:
            return np.zeros(len(self.table), dtype=np.int64)
        return self.table.groupby(list(self.tasks), observed=True).ngroup().to_numpy(dtype=np.int64)

    def people(self) -> pd.DataFrame:
        """One row per participant, in table order, with the between factors and the measures."""
        columns = ["participant", *self.between, *self.measures]
        return self.table[columns].iloc[self.offsets()[:-1]].reset_index(drop=True)

    def headcounts(self) -> Ints:
        """(participants,) how many people each stands for: one, or the most who answered a trial."""
        starts = self.offsets()[:-1]
        if not self.aggregated:
            return np.ones(len(starts), dtype=np.int64)
        return np.maximum.reduceat(self.counts().sum(axis=1), starts).astype(np.int64)

    @property
    def description(self) -> str:
        """Whose data these are, in a few words."""
        people = int(self.headcounts().sum())
        who = f"{people:,} {'simulated ' * self.simulated}participant{'s' * (people != 1)}"
        return who + ", as pooled counts" * self.aggregated

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"trials": self.table}
