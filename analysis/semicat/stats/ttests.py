"""Two-sided t-tests with 95% intervals, effect sizes, Holm's correction and JZS Bayes factors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp, stdtr, stdtrit

from semicat.arrays import Floats
from semicat.errors import InputError

MEDIUM = 2**-0.5
"""The usual scale of the Cauchy prior on the effect size."""

COLUMNS = [
    *("contrast", "n", "estimate", "ci_low", "ci_high", "t", "df", "p", "p_holm", "d", "d_kind", "bf10"),
    *("log10_bf10", "test", "family", "measure", "against"),
]


@dataclass(frozen=True)
class TTest:
    """With too few people, or no variance among them, the test's numbers are NaN."""

    test: str
    """`one-sample`, `paired` or `Welch`."""
    n: int
    estimate: float
    """The difference between the means, or of the mean from the test value."""
    error: float = math.nan
    df: float = math.nan
    d: float = math.nan
    n_effective: float = math.nan
    """d times its square root is Student's t. More than two groups have none, and so no Bayes factor."""

    @property
    def t(self) -> float:
        return self.estimate / self.error

    @property
    def p(self) -> float:
        return float(2 * stdtr(self.df, -abs(self.t)))

    @property
    def interval(self) -> tuple[float, float]:
        margin = float(stdtrit(self.df, 0.975)) * self.error
        return self.estimate - margin, self.estimate + margin

    @property
    def d_kind(self) -> str:
        """`d_z` divides by the SD of the differences, `d_s` by the groups' pooled SD."""
        return "d_s" if self.test == "Welch" else "d_z"

    def log_bf10(self, scale: float = MEDIUM) -> float:
        """For two groups the Bayes factor assumes equal variances, as that of Rouder et al. (2009) does."""
        df = self.n - (2 if self.test == "Welch" else 1)
        return jzs_log_bf10(self.d * math.sqrt(self.n_effective), df, self.n_effective, scale)


def _sample(values: ArrayLike) -> Floats:
    sample = np.asarray(values, dtype=np.float64).ravel()
    if not np.isfinite(sample).all():
        raise InputError("A t-test got a missing or infinite value. Leave those people out first.")
    return sample


def _moments(sample: Floats, size: float) -> tuple[float, float]:
    """The mean and the variance. A variance that is only the rounding error of values of `size` is 0."""
    variance = float(sample.var(ddof=1)) if len(sample) > 1 else math.nan
    mean = float(sample.mean()) if len(sample) else math.nan
    return mean, 0.0 if variance <= (1e-12 * size) ** 2 else variance


def _against_zero(test: str, scores: Floats, size: float) -> TTest:
    n, (mean, variance) = len(scores), _moments(scores, size)
    if not variance > 0:
        return TTest(test, n, mean)
    return TTest(test, n, mean, math.sqrt(variance / n), n - 1, mean / math.sqrt(variance), n)


def one_sample(values: ArrayLike, against: ArrayLike = 0.0) -> TTest:
    """`against` is one test value, or one per person."""
    sample = _sample(values)
    return _against_zero("one-sample", sample - _sample(against), np.abs(sample).max(initial=0))


def paired(first: ArrayLike, second: ArrayLike, against: ArrayLike = 0.0) -> TTest:
    """First minus second, with the people in the same order in both."""
    a, b = _sample(first), _sample(second)
    if len(a) != len(b):
        raise InputError(f"A paired t-test needs two values per person, but got {len(a)} and {len(b)}.")
    return _against_zero("paired", a - b - _sample(against), np.abs(a).max(initial=0))


def welch(first: ArrayLike, second: ArrayLike) -> TTest:
    """First minus second, without assuming equal variances."""
    return welch_contrast([first, second], [1, -1])


def welch_contrast(groups: Sequence[ArrayLike], weights: Sequence[float]) -> TTest:
    """The weighted sum of the groups' means, with Satterthwaite's degrees of freedom.

    Its d takes the weights as scaled so that the positive ones sum to 1, which gives d_s for two groups.
    """
    samples, w = [_sample(group) for group in groups], np.array(weights, dtype=np.float64)
    size, n = np.abs(samples[0]).max(initial=0), np.array([len(sample) for sample in samples])
    means, variances = np.array([_moments(sample, size) for sample in samples]).T
    estimate, total = float(np.sum(w * means)), int(n.sum())
    if not variances.sum() > 0:
        return TTest("Welch", total, estimate)
    parts = w**2 * variances / n
    df = float(1 / np.sum((parts / parts.sum()) ** 2 / (n - 1)))
    pooled = math.sqrt(np.sum((n - 1) * variances) / (total - len(n)))
    d = estimate / float(w[w > 0].sum()) / pooled
    effective = float(n.prod()) / total if len(n) == 2 else math.nan
    return TTest("Welch", total, estimate, math.sqrt(parts.sum()), df, d, effective)


def jzs_log_bf10(t: float, df: float, n_effective: float, scale: float = MEDIUM) -> float:
    """The log Bayes factor of Rouder et al. (2009), equation 1, summed over a fine grid of log g."""
    if math.isnan(t):
        return math.nan
    step = 0.1
    log_g = np.arange(-8, 50 + math.log1p(t * t / scale**2), step)
    spread = 1 + n_effective * scale**2 * np.exp(log_g)
    likelihood = -np.log(spread) / 2 - (df + 1) / 2 * (
        np.log1p(t * t / (spread * df)) - math.log1p(t * t / df)
    )
    prior = -(math.log(2 * math.pi) + log_g + np.exp(-log_g)) / 2
    return float(logsumexp(likelihood + prior)) + math.log(step)


def holm(p: ArrayLike) -> Floats:
    """Holm's step-down correction. A missing p stays missing and does not count as a test."""
    raw = np.asarray(p, dtype=np.float64)
    order = np.argsort(raw)[: np.count_nonzero(~np.isnan(raw))]
    corrected = np.full(len(raw), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


@dataclass(frozen=True)
class NamedTest:
    contrast: str
    result: TTest
    family: str = ""
    """Holm's correction runs over the tests of one family."""
    measure: str = ""
    against: float = 0.0


def ttest_table(tests: Sequence[NamedTest], bayes_scale: float | None = MEDIUM) -> pd.DataFrame:
    """The tests as in ttests.csv. Without `bayes_scale` there are no Bayes factors."""
    p, families = np.array([test.result.p for test in tests]), np.array([test.family for test in tests])
    corrected = p.copy()
    for family in set(families):
        corrected[families == family] = holm(p[families == family])
    rows = []
    for test, raw, p_holm in zip(tests, p, corrected, strict=True):
        r = test.result
        log_bf = r.log_bf10(bayes_scale) if bayes_scale else math.nan
        bayes = math.inf if log_bf > 709 else math.exp(log_bf), log_bf / math.log(10)
        numbers = r.n, r.estimate, *r.interval, r.t, float(r.df), raw, p_holm, r.d, r.d_kind, *bayes
        rows.append((test.contrast, *numbers, r.test, test.family, test.measure, test.against))
    return pd.DataFrame(rows, columns=COLUMNS)
