"""A learner as its callers see it: checked settings, and the calls that run it over trials."""

from collections.abc import Iterator, Mapping
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from semicat.arrays import Floats
from semicat.errors import InputError, refuse
from semicat.models.kernels.batch import PROBE
from semicat.models.parameters import Parameter, Settings
from semicat.models.priors import place, prior_parameters
from semicat.models.sequences import UNLABELED, PriorItems, Sequences, as_labels, as_stimuli, check_labels

SMALLEST = float(np.finfo(float).tiny)


class Learner:
    """On each trial a learner predicts the category, then learns from the stimulus and any label.

    It is made with keyword arguments: parameters (numbers that can be fitted) and options (settings that
    cannot). It keeps nothing between calls, so one instance can serve many threads.
    """

    name: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    """Those that it has whatever the stimuli; see `parameters_for`."""
    options: ClassVar[dict[str, Any]] = {}
    """Each option's default."""
    allowed: ClassVar[dict[str, tuple[str, ...] | range]] = {}
    """The values that an option can take, where they are limited."""
    noisy: ClassVar[bool] = False
    """Whether predictions depend on the option `seed`."""
    smooth: ClassVar[bool] = True
    """Whether predictions move without jumps as the parameters do."""
    fewest_dimensions: ClassVar[int] = 1
    """Stimuli with fewer dimensions are refused."""
    many_peaks: ClassVar[bool] = False
    """Whether its likelihood tends to have several, so that a fit scans four times the points for starts."""
    set_by_labels: ClassVar[tuple[str, ...]] = ()
    """Parameters that are weights against labeled trials. In data without any they keep their defaults."""
    file: ClassVar[Path | None] = None
    """The user's file that `learner_class` loaded it from, if any."""

    def __init__(self, **settings: Any) -> None:
        refuse(self._problems(settings))
        self.given = {name: float(value) for name, value in settings.items() if name not in self.options}
        self.chosen = {name: settings.get(name, default) for name, default in self.options.items()}

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in (self.given | self.chosen).items())
        return f"{type(self).__name__}({settings})"

    @classmethod
    def parameters_for(cls, dimensions: int, categories: int, has_prior: bool) -> tuple[Parameter, ...]:
        """Every parameter that the learner has for such data."""
        raise NotImplementedError

    @classmethod
    def check_dimensions(cls, dimensions: int) -> None:
        if dimensions < cls.fewest_dimensions:
            raise InputError(
                f"The {cls.name} learner needs stimuli of at least {cls.fewest_dimensions} dimensions, "
                f"but these have {dimensions}."
            )

    def predict(
        self,
        stimuli: ArrayLike,
        labels: ArrayLike,
        categories: int | None = None,
        prior: PriorItems | None = None,
    ) -> Floats:
        """(trials, categories) each row made before its trial is learned. A label of -1 means none.

        `categories` defaults to the highest label plus one, and at least two.
        """
        return self._predict(_one_sequence(stimuli, labels, categories, prior), prior)

    def probe(
        self,
        stimuli: ArrayLike,
        labels: ArrayLike,
        probes: ArrayLike,
        categories: int | None = None,
        prior: PriorItems | None = None,
    ) -> Floats:
        """(probes, categories) predictions after the sequence, with nothing learned from the probes."""
        seen, asked = _one_sequence(stimuli, labels, categories, prior), as_stimuli(probes, "probes")
        trials = len(seen.labels)
        if trials and asked.shape[1] != seen.dimensions:
            raise InputError(f"The probes have {asked.shape[1]} dimensions, the stimuli {seen.dimensions}.")
        both = _one_sequence(
            np.vstack([seen.stimuli, asked]) if trials else asked,
            np.append(seen.labels, np.full(len(asked), UNLABELED)),
            seen.categories,
            prior,
        )
        both.labels[trials:] = PROBE
        return self._predict(both, prior)[trials:]

    def typical(
        self,
        stimuli: ArrayLike,
        labels: ArrayLike,
        categories: int | None = None,
        prior: PriorItems | None = None,
    ) -> Floats:
        """(categories, dimensions) the mean of each category's members at the end; NaN if it has none.

        An unlabeled item counts `w` times the learner's final belief that it is a member.
        """
        seen = _one_sequence(stimuli, labels, categories, prior)
        values, one_hot = self._values(seen, prior), np.eye(seen.categories)
        beliefs = self.probe(seen.stimuli, seen.labels, seen.stimuli, seen.categories, prior)
        members = np.where(seen.labels[:, None] >= 0, one_hot[seen.labels], values.get("w", 1) * beliefs)
        members *= (1 - values.get("forgetting", 0)) ** np.arange(len(members))[::-1, None]
        items = seen.stimuli
        if prior is not None:
            defaults = {p.name: p.default for p in prior_parameters(seen.dimensions)}
            placed = place(prior, defaults | values, seen.dimensions)
            items = np.vstack([placed.stimuli[0], items])
            members = np.vstack([placed.strength[0] * one_hot[prior.labels], members])
        with np.errstate(invalid="ignore"):
            return members.T @ items / members.sum(axis=0)[:, None]

    def log_predict(
        self, sequences: Sequences, points: Mapping[str, ArrayLike], prior: PriorItems | None = None
    ) -> Floats:
        """(points, rows, categories) log predictions for many sequences at many parameter values.

        `points` has one value per point for each parameter that it names; the others keep this learner's
        values. In an array of shape (points, sequences), each sequence has values of its own. All points and
        sequences use the same random numbers, so no result depends on what else is in the batch. A
        probability of zero comes out as the log of the smallest float, about -708.
        """
        out = np.array([block.copy() for block in self.predict_each(sequences, points, prior)])
        out = out.reshape(len(out), len(sequences.labels), sequences.categories)
        return np.log(np.maximum(out, SMALLEST, out=out), out=out)

    def predict_each(
        self, sequences: Sequences, points: Mapping[str, ArrayLike], prior: PriorItems | None
    ) -> Iterator[Floats]:
        """The probabilities behind `log_predict`, a point at a time. Each overwrites the last."""
        values = self._values(sequences, prior)
        columns = {name: np.atleast_1d(column) for name, column in points.items()}
        declared = self._declared(sequences.dimensions, sequences.categories, prior is not None)
        refuse(self._unknown(name, declared) for name in columns if name not in declared)
        counts = {len(column) for column in columns.values()} or {1}
        if len(counts) > 1:
            raise InputError(f"The points of {', '.join(columns)} must be equally many.")
        each = len(sequences.offsets) - 1
        refuse(p for name in columns for p in self._invalid_points(declared[name], columns[name], each))
        out = np.empty((len(sequences.labels), sequences.categories))
        columns = {name: column.astype(float) for name, column in columns.items()}
        if sequences.tasks is not None:
            sequences, owners = sequences.by_task
            columns = {name: c[:, owners] if c.ndim > 1 else c for name, c in columns.items()}
        for index in range(counts.pop()):
            self._fill(out, sequences, values | {name: columns[name][index] for name in columns}, prior)
            yield out

    def _fill(self, out: Floats, sequences: Sequences, values: Settings, prior: PriorItems | None) -> None:
        """Write (rows, categories) predictions."""
        raise NotImplementedError

    @classmethod
    @cache
    def _declared(cls, dimensions: int, categories: int, has_prior: bool) -> dict[str, Parameter]:
        return {p.name: p for p in cls.parameters_for(dimensions, categories, has_prior)}

    def _predict(self, sequences: Sequences, prior: PriorItems | None) -> Floats:
        out = np.empty((len(sequences.labels), sequences.categories))
        self._fill(out, sequences, self._values(sequences, prior), prior)
        return out

    def _values(self, sequences: Sequences, prior: PriorItems | None) -> dict[str, float]:
        self.check_dimensions(sequences.dimensions)
        if prior is not None:
            if (found := prior.stimuli.shape[1]) != sequences.dimensions:
                raise InputError(
                    f"The prior items have {found} dimensions, the stimuli {sequences.dimensions}."
                )
            check_labels(prior.labels, 0, sequences.categories, "prior items' labels")
        declared = self._declared(sequences.dimensions, sequences.categories, prior is not None)
        refuse(self._unknown(name, declared) for name in self.given if name not in declared)
        return {name: float(p.default) for name, p in declared.items()} | self.given

    def _problems(self, settings: Mapping[str, Any]) -> Iterator[str]:
        for name, value in settings.items():
            if name in self.options:
                yield from self._disallowed(name, value)
                continue
            # The data are not known yet, but a numbered name such as attention_3 implies their size.
            number = name.rpartition("_")[2]
            size = min(max(int(number), 3), 1000) if number.isdecimal() else 3
            shapes = [(size, size, True), (size, 2, False), (2, 2, True), (1, 2, True), (1, 2, False)]
            declared = {n: p for shape in shapes for n, p in self._declared(*shape).items()}
            if name in declared:
                yield from self._invalid(declared[name], value)
            else:
                known = ", ".join([*self._declared(1, 2, True), *self.options]) or "none"
                yield f"The {self.name} learner has no setting '{name}'; it has {known}."

    def _disallowed(self, name: str, value: object) -> Iterator[str]:
        allowed, start = (
            self.allowed.get(name),
            f"The {self.name} learner's `{name}` is {value!r}, but must be",
        )
        if isinstance(allowed, range):
            if not (isinstance(value, Integral) and int(value) in allowed):
                yield f"{start} a whole number from {allowed[0]} to {allowed[-1]}."
        elif allowed is not None and value not in allowed:
            yield f"{start} one of {', '.join(map(str, allowed))}."

    def _invalid(self, parameter: Parameter, value: float) -> Iterator[str]:
        if problem := parameter.problem(value):
            yield f"The {self.name} learner's `{parameter.name}` {problem}"

    def _invalid_points(self, parameter: Parameter, column: np.ndarray, sequences: int) -> Iterator[str]:
        if column.shape[1:] not in ((), (sequences,)):
            yield (
                f"The points of {parameter.name} have shape {column.shape}, "
                f"but need (points,) or (points, {sequences})."
            )
        # Valid values form a range, so the ends speak for all. They are NaN if any value is.
        many = column.dtype.kind == "f" and column.size > 2
        ends = [float(column.min()), float(column.max())] if many else column.ravel().tolist()
        yield from dict.fromkeys(p for v in ends for p in self._invalid(parameter, v))

    def _unknown(self, name: str, declared: Mapping[str, Parameter]) -> str:
        known = ", ".join(declared) or "none"
        return f"For these data the {self.name} learner has no parameter '{name}'; it has {known}."


def _one_sequence(stimuli: Any, labels: Any, categories: int | None, prior: PriorItems | None) -> Sequences:
    if not (prior is None or isinstance(prior, PriorItems)):
        raise InputError("`prior` must be PriorItems(stimuli, labels).")
    rows = len(stimuli if isinstance(stimuli, np.ndarray) and stimuli.ndim else as_stimuli(stimuli))
    if categories is None:
        labels = as_labels(labels, rows)
        categories = 1 + int(labels.max(initial=1 if prior is None else prior.labels.max(initial=1)))
    return Sequences(stimuli, labels, np.array([0, rows]), categories)
