"""From a learner's beliefs to a person's answers. One layer serves all learners.

    P(answer k) = (1 - lapse) p_k^determinism e^bias_k / sum_j p_j^determinism e^bias_j + lapse / K

The first category's bias is 0. At the defaults the answers match the beliefs, as in the papers.
"""

import numpy as np
from numpy.typing import ArrayLike

from semicat.arrays import Floats
from semicat.errors import InputError, refuse
from semicat.models.parameters import Parameter

DETERMINISM = Parameter(
    "determinism",
    1.0,
    0.1,
    20.0,
    "log",
    "Above 1, answers favour the likeliest category more than beliefs do",
)
LAPSE = Parameter("lapse", 0.0, 0.0, 0.3, doc="Share of answers that are guesses", valid=(0, 1))


def response_parameters(categories: int) -> tuple[Parameter, ...]:
    """Determinism, a bias for each category after the first, and the lapse rate, in that order."""
    names = ["bias"] if categories == 2 else [f"bias_{k + 1}" for k in range(1, categories)]
    doc = "Log odds added in favour of the category, against the first"
    return (DETERMINISM, *(Parameter(name, 0.0, -3.0, 3.0, doc=doc) for name in names), LAPSE)


def respond(
    log_p: ArrayLike, determinism: float = 1.0, biases: ArrayLike | None = None, lapse: float = 0.0
) -> Floats:
    """(..., categories) answer probabilities from log beliefs of the same shape."""
    log_p = np.atleast_1d(np.asarray(log_p, dtype=np.float64))
    categories = log_p.shape[-1]
    added = np.zeros(categories - 1) if biases is None else np.asarray(biases, dtype=np.float64).ravel()
    if len(added) != categories - 1 or not np.isfinite(added).all():
        raise InputError(f"With {categories} categories, `biases` must be {categories - 1} finite numbers.")
    checked = ((DETERMINISM, determinism), (LAPSE, lapse))
    refuse(f"`{p.name}` {problem}" for p, value in checked if (problem := p.problem(value)))
    # With the categories first in memory, NumPy's loops run over the many trials.
    scores = np.multiply(determinism, log_p, order="F")
    scores += np.append(0.0, added)
    best = scores.max(axis=-1, keepdims=True)
    if not np.isfinite(best).all():
        raise InputError("Each row of `log_p` must hold logarithms of probabilities, not all of them zero.")
    odds = np.exp(scores - best)
    return np.ascontiguousarray((1 - lapse) * odds / odds.sum(axis=-1, keepdims=True) + lapse / categories)
