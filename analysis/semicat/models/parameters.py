"""A parameter, declared once. Validation, fitting, priors and docs all read this declaration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np

from semicat.arrays import Floats

Settings = Mapping[str, Any]
"""Parameters and options by name. A parameter is a number, or an array with a value for each sequence."""


def per_sequence(value: Any) -> Floats:
    """(sequences,) a parameter's values, or (1,) if all sequences share one."""
    return np.array(value, ndmin=1)


def per_dimension(values: list[Any]) -> Floats:
    """(sequences or 1, len(values)) the same for parameters that are numbered by dimension."""
    table = np.empty((max((getattr(value, "size", 1) for value in values), default=1), len(values)))
    for d, value in enumerate(values):
        table[:, d] = value
    return table


@dataclass(frozen=True)
class Parameter:
    """The prior is uniform between `low` and `high` on `scale`, and fitting searches that range."""

    name: str
    default: float
    low: float
    high: float
    scale: Literal["linear", "log"] = "linear"
    doc: str = ""
    free: bool = True
    """Whether it is fitted unless a dataset file says otherwise."""
    valid: tuple[float, float] = (-math.inf, math.inf)
    """The values that make sense at all, ends included. On a log scale zero never does."""

    def from_unit(self, u: float) -> float:
        """The value at quantile `u` of the prior."""
        if self.scale == "log":
            return self.low * (self.high / self.low) ** u
        return self.low + (self.high - self.low) * u

    def to_unit(self, value: float) -> float:
        """The prior's quantile at `value`."""
        if self.scale == "log":
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def problem(self, value: float) -> str | None:
        """Why `value` makes no sense, as the end of a sentence that starts with the parameter's name."""
        low, high = self.valid
        if not isinstance(value, float | Real):
            return f"is {value!r}, but must be a number."
        if not math.isfinite(value):
            return f"is {value:g}, but must be a finite number."
        if self.scale == "log" and value <= 0:
            return f"is {value:g}, but must be above 0."
        if not low <= value <= high:
            return f"is {value:g}, but must lie between {low:g} and {high:g}."
        return None
