"""Algorithm 2 of Gibson, Rogers & Zhu (2013): the rational model with a single partition."""

from functools import partial
from typing import ClassVar

from semicat.arrays import Floats
from semicat.models.kernels import rational
from semicat.models.kernels.particles import TIE
from semicat.models.rational import Rational


class GreedyRational(Rational, kernel=partial(rational.run, greedy=True)):
    name = "greedy_rational"
    options: ClassVar = {"clusters": Rational.options["clusters"]}
    noisy = False

    def choices(self, scores: Floats) -> dict[int, float]:
        """The item joins its likeliest cluster. Of equals, the oldest wins."""
        return {int((scores * (1 + TIE) >= scores.max()).argmax()): 1.0}
