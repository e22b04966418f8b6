"""The arrays that fitting works on: each distinct sequence once, and everybody's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from semicat.arrays import Bools, Floats, Ints
from semicat.errors import InputError
from semicat.fitting.anchors import anchors_of
from semicat.models.scaling import Scale, prior_items
from semicat.models.sequences import PriorItems, Sequences
from semicat.settings.source import SourceKeys
from semicat.trials import Trials


@dataclass(frozen=True, eq=False)
class Origin:
    """A dataset among those that are fitted together."""

    name: str
    categories: tuple[str, ...]
    scale: Scale
    prior: PriorItems | None
    aggregated: bool
    simulated: bool
    anchored: bool = False
    """Whether a condition has neither labels nor prior items, so that `prior` comes from its answers."""


@dataclass(frozen=True, eq=False)
class Data:
    """Rows are those of the trial tables, one table after another. A "person" of pooled counts is a group."""

    origins: tuple[Origin, ...]
    sequences: Sequences
    """The distinct sequences, in scaled units. No two datasets share one."""
    counts: Floats
    """(rows, categories) the scored answers."""
    offsets: Ints
    """(people + 1,) where each person's rows begin."""
    names: tuple[str, ...]
    sequence: Ints
    """(people,) which sequence each saw."""
    origin: Ints
    """(people,) which dataset each is from."""
    condition: Ints
    """(people,) the cell of the between factors. No two datasets share one."""
    headcounts: Ints

    @classmethod
    def of(cls, trials: Trials, dataset: SourceKeys) -> "Data":
        return cls.joined({"": (trials, dataset)})

    @classmethod
    def joined(cls, datasets: Mapping[str, tuple[Trials, SourceKeys]]) -> "Data":
        """Several datasets, in the order of their names."""
        names = sorted(datasets)
        tables = [datasets[name][0] for name in names]
        shapes = {name: (len(t.stimulus), len(t.categories)) for name, t in zip(names, tables, strict=True)}
        if len(set(shapes.values())) > 1:
            found = ", ".join(f"{name} has {d} and {k}" for name, (d, k) in shapes.items())
            raise InputError(f"datasets need equally many dimensions and categories, but {found}.")
        origins = [_origin(name, *datasets[name]) for name in names]
        lengths = np.concatenate([np.diff(t.offsets()) for t in tables])
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        origin = np.repeat(np.arange(len(tables)), [len(t.offsets()) - 1 for t in tables])
        stimuli = np.concatenate([o.scale.apply(t.stimuli()) for o, t in zip(origins, tables, strict=True)])
        labels = np.concatenate([t.labels() for t in tables])
        tasks = np.concatenate([t.task_codes() for t in tables])
        seen = [
            (source, *(part[start:stop].tobytes() for part in (stimuli, labels, tasks)))
            for source, start, stop in zip(origin, offsets[:-1], offsets[1:], strict=True)
        ]
        sequence = pd.factorize(pd.Series(seen))[0]
        everyone = Sequences(
            stimuli, labels, offsets, len(tables[0].categories), tasks if tasks.any() else None
        )
        people = [t.people() for t in tables]
        cells = [
            (name, *row[1:])
            for name, t, rows in zip(names, tables, people, strict=True)
            for row in rows[["participant", *t.between]].itertuples(index=False, name=None)
        ]
        return cls(
            origins=tuple(origins),
            sequences=subset(everyone, np.unique(sequence, return_index=True)[1]),
            counts=np.concatenate([t.counts() for t in tables]),
            offsets=offsets,
            names=tuple(
                f"{name}/{person}" if len(names) > 1 else person
                for name, rows in zip(names, people, strict=True)
                for person in rows["participant"]
            ),
            sequence=sequence,
            origin=origin,
            condition=pd.factorize(pd.Series(cells), sort=True)[0],
            headcounts=np.concatenate([t.headcounts() for t in tables]),
        )

    def with_counts(self, counts: Floats) -> "Data":
        """Other answers to the same sequences."""
        return replace(self, counts=counts)

    def anchored_by(self, counts: Floats) -> "Data":
        """With the anchors that the answers `counts` give, in each dataset that needs anchors."""
        if not any(origin.anchored for origin in self.origins):
            return self
        stimuli, source = self.sequences.stimuli[self.place], self.per_row(self.origin)
        origins = (
            replace(o, prior=anchors_of(stimuli[source == i], counts[source == i])) if o.anchored else o
            for i, o in enumerate(self.origins)
        )
        return replace(self, origins=tuple(origins))

    @property
    def anchors(self) -> tuple[bytes, ...]:
        """Equal where learners start alike."""
        priors = (origin.prior for origin in self.origins if origin.anchored)
        return tuple(p.stimuli.tobytes() + p.labels.tobytes() if p else b"" for p in priors)

    @cached_property
    def unlabeled_matter(self) -> bool:
        """Whether any scored answer comes after an unlabeled trial. If not, nothing can show their weight."""
        unlabeled = self.sequences.labels[self.place] < 0
        earlier: Ints = np.cumsum(unlabeled) - unlabeled
        return bool(self.counts[earlier > np.maximum.accumulate(earlier * self.starts)].any())

    @cached_property
    def task(self) -> Ints:
        """(rows,) the cell of the factors in `restart_with`."""
        tasks = self.sequences.tasks
        return np.zeros(len(self.place), dtype=np.int64) if tasks is None else tasks[self.place]

    @cached_property
    def starts(self) -> Bools:
        """(rows,) whether it is the first of a person, or of a task, so that no earlier trial counts."""
        first = np.diff(self.task, prepend=-1) != 0
        first[self.offsets[:-1]] = True
        return first

    @property
    def categories(self) -> int:
        return self.sequences.categories

    @property
    def dimensions(self) -> int:
        return self.sequences.stimuli.shape[1]

    @cached_property
    def pooled(self) -> Bools:
        """(people,) whether it is a group, known only by its counts."""
        return np.array([origin.aggregated for origin in self.origins])[self.origin]

    @cached_property
    def sequence_origin(self) -> Ints:
        """(sequences,) which dataset each is from."""
        return self.origin[np.unique(self.sequence, return_index=True)[1]]

    @cached_property
    def place(self) -> Ints:
        """(rows,) each row's place in `sequences`."""
        return rows_of(self.sequences.offsets, self.sequence)

    def per_row(self, values: np.ndarray) -> np.ndarray:
        """Each person's value, repeated over their rows."""
        return np.repeat(values, np.diff(self.offsets), axis=0)

    def per_person(self, values: Floats) -> Floats:
        """The sum of (rows, categories) values over each person's rows and the categories."""
        return np.add.reduceat(values.ravel(), self.offsets[:-1] * values.shape[1])

    def merged(self, counts: Floats) -> Floats:
        """`counts` summed over the people who saw one sequence, with the rows of `sequences`."""
        rows = len(self.sequences.labels)
        return np.column_stack([np.bincount(self.place, column, rows) for column in counts.T])


def rows_of(offsets: Ints, chosen: Ints) -> Ints:
    """The rows of the `chosen` spans of `offsets`, one span after another."""
    lengths = offsets[chosen + 1] - offsets[chosen]
    return np.repeat(offsets[chosen + 1] - np.cumsum(lengths), lengths) + np.arange(lengths.sum())


def subset(sequences: Sequences, chosen: Ints) -> Sequences:
    if len(chosen) == len(sequences.offsets) - 1 and (chosen[1:] > chosen[:-1]).all():
        return sequences
    rows = rows_of(sequences.offsets, chosen)
    offsets = np.concatenate([[0], np.cumsum(sequences.offsets[chosen + 1] - sequences.offsets[chosen])])
    tasks = None if sequences.tasks is None else sequences.tasks[rows]
    return Sequences(sequences.stimuli[rows], sequences.labels[rows], offsets, sequences.categories, tasks)


def _origin(name: str, trials: Trials, dataset: SourceKeys) -> Origin:
    scale = Scale.of(trials.stimuli(), dataset.scale.center, dataset.scale.spread)
    prior = prior_items(dataset.prior_items, trials.categories, scale)
    labeled = pd.Series(trials.labels() >= 0, trials.table.index)
    conditions = [trials.table[factor] for factor in trials.between + trials.tasks] or np.zeros(len(labeled))
    anchored = prior is None and not labeled.groupby(conditions, observed=True).any().all()
    if anchored:
        prior = anchors_of(scale.apply(trials.stimuli()), trials.counts())
    return Origin(name, trials.categories, scale, prior, trials.aggregated, trials.simulated, anchored)
