"""Learners that users write in plain Python. What they return is checked on every run."""

import copy
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from semicat.arrays import Floats, Ints
from semicat.errors import InputError
from semicat.models.base import Learner, PriorItems, Sequences
from semicat.models.compiled import PROBE
from semicat.models.parameters import Parameter, Values

TOLERANCE = 1e-6


def describe_failure(error: BaseException, file: str | Path | None) -> str:
    """An exception in a user's code, with the line of their file that raised it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
    line = f" at line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}{line}: {error}"


class CustomLearner(Learner):
    """Subclass this. Give `name` and `parameters`, and either `start`, `guess` and `learn`, or `run`.

    Parameters and options are attributes inside those methods, and each sequence has an object of its own.
    Prior items arrive as labeled trials before the first real one.
    """

    def start(self, dimensions: int, categories: int) -> None:
        """Set up an empty memory."""

    def guess(self, stimulus: Floats) -> ArrayLike:
        """One probability per category for a stimulus of shape (dimensions,). It must learn nothing."""
        raise NotImplementedError("a learner needs `guess` and `learn`, or `run`")

    def learn(self, stimulus: Floats, label: int) -> None:
        """Learn from a trial. The label is -1 if none was shown."""
        raise NotImplementedError("a learner needs `guess` and `learn`, or `run`")

    def run(self, stimuli: Floats, labels: Ints, categories: int) -> ArrayLike:
        """(trials, categories) for a whole sequence. Row t must not use label t, or later trials."""
        raise NotImplementedError

    @classmethod
    def parameters_for(cls, dimensions: int, categories: int, has_prior: bool) -> tuple[Parameter, ...]:
        return tuple(cls.parameters)

    def _fill(self, out: Floats, sequences: Sequences, values: Values, prior: PriorItems | None) -> None:
        for number, span in enumerate(sequences.spans, start=1):
            stimuli, labels = sequences.stimuli[span], sequences.labels[span]
            if prior is not None:
                stimuli, labels = np.vstack([prior.stimuli, stimuli]), np.append(prior.labels, labels)
            own = {name: float(v[number - 1] if np.ndim(v) else v) for name, v in values.items()}
            place = _Place(self.name, own, len(labels) - len(out[span]), number, len(sequences.spans))
            walk = self._stepwise if type(self).run is CustomLearner.run else self._whole
            try:
                rows = walk(stimuli.copy(), labels.copy(), sequences.categories, place)
            except InputError:
                raise
            except Exception as error:
                raise place.error(f"failed with {describe_failure(error, self.file)}") from error
            out[span] = place.checked(rows[place.priors :])

    def _fresh(self, values: Mapping[str, float]) -> "CustomLearner":
        learner = object.__new__(type(self))  # copying the whole object would load its file again
        vars(learner).update(copy.deepcopy(vars(self) | self.chosen) | dict(values))
        return learner

    def _stepwise(self, stimuli: Floats, labels: Ints, categories: int, place: "_Place") -> Floats:
        learner, rows = self._fresh(place.values), np.empty((len(labels), categories))
        learner.start(stimuli.shape[1], categories)
        for row, (stimulus, label) in enumerate(zip(stimuli, labels.tolist(), strict=True)):
            place.row = row
            rows[row] = place.shaped(learner.guess(stimulus.copy()), (categories,))
            if label != PROBE:
                learner.learn(stimulus, label)
        return rows

    def _whole(self, stimuli: Floats, labels: Ints, categories: int, place: "_Place") -> Floats:
        def run(rows: Any) -> Floats:
            answer = self._fresh(place.values).run(stimuli[rows], np.maximum(labels[rows], -1), categories)
            return place.shaped(answer, (len(rows), categories))

        trials = np.flatnonzero(labels != PROBE)
        probed = [run(np.append(trials, row))[-1] for row in np.flatnonzero(labels == PROBE)]
        return np.vstack([run(trials) if len(trials) else np.empty((0, categories)), *probed])


class _Place:
    """Where a user's learner is in its run, for messages."""

    def __init__(self, name: str, values: Mapping[str, float], priors: int, number: int, of: int) -> None:
        self.name, self.values, self.priors = name, values, priors
        self.sequence = f" of sequence {number}" if of > 1 else ""
        self.row: int | None = None

    def error(self, problem: str) -> InputError:
        where = ""
        if self.row is not None:
            trial = self.row - self.priors
            where = (
                f" on trial {trial + 1}{self.sequence}" if trial >= 0 else f" on prior item {self.row + 1}"
            )
        values = ", ".join(f"{name} = {value:g}" for name, value in self.values.items())
        return InputError(f"The learner '{self.name}'{f' ({values})' if values else ''}{where} {problem}.")

    def shaped(self, answer: Any, shape: tuple[int, ...]) -> Floats:
        if answer is None or np.shape(answer) != shape:
            found = "nothing" if answer is None else f"shape {np.shape(answer)}"
            raise self.error(f"returned {found}, but must return probabilities of shape {shape}")
        return np.asarray(answer, dtype=np.float64)

    def checked(self, rows: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            valid = (rows >= 0).all(axis=1) & (np.abs(rows.sum(axis=1) - 1) <= TOLERANCE)
        if not valid.all():
            self.row = self.priors + int(valid.argmin())
            shown = ", ".join(f"{p:.7g}" for p in rows[~valid][0])
            raise self.error(f"returned [{shown}], but probabilities must be 0 or more and sum to one")
        return rows
