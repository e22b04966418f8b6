"""Arithmetic that the compiler can vectorise."""

import math
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from semicat.arrays import Floats
from semicat.models.kernels.compiling import inlined, reordered


@intrinsic
def _bits(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(signature.return_type))

    return (numba.int64 if value == numba.float64 else numba.float64)(value), generate


@intrinsic
def _polynomial(_: Any, x: Any, coefficients: Any) -> Any:
    """Lowest power first. Terms are combined in pairs (Estrin's scheme), so few steps wait on others."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        power, fused = arguments[0], ["contract"]
        terms = [builder.extract_value(arguments[1], index) for index in range(coefficients.count)]
        while len(terms) > 1:
            pairs = zip(terms[::2], terms[1::2], strict=False)
            sums = [
                builder.fadd(low, builder.fmul(high, power, flags=fused), flags=fused) for low, high in pairs
            ]
            terms, power = sums + terms[2 * len(sums) :], builder.fmul(power, power)
        return terms[0]

    return numba.float64(numba.float64, coefficients), generate


_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(11))
_LOG_SERIES = tuple(2 / n for n in range(1, 16, 2))
_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2.0**52
_SQRT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))


@inlined
def exp(x: float) -> float:
    """e^x for x up to 709, to a relative 1e-12; zero below -708. Unlike `math.exp`, it vectorises."""
    rounded = x * (1 / _LOG_2) + _ROUNDER  # its low bits hold the nearest whole power of two
    rest = x - (rounded - _ROUNDER) * _LOG_2
    value = _polynomial(rest, _EXP_SERIES) * _bits((_bits(rounded) + 1023) << 52)
    return 0.0 if x < -708.0 else value


@inlined
def log(x: float) -> float:
    """The logarithm of a positive normal number, to 1e-13. Unlike `math.log`, it vectorises."""
    power = (_bits(x) - _SQRT_HALF) >> 52
    mantissa = _bits(_bits(x) - (power << 52))
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    return np.int32(power) * _LOG_2 + ratio * _polynomial(ratio * ratio, _LOG_SERIES)


@reordered
def dot(first: Floats, second: Floats, count: int) -> float:
    """The sum of the first `count` products."""
    total = 0.0
    for i in range(count):
        total += first[i] * second[i]
    return total


@reordered
def add_up(values: Floats) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@inlined
def normalise(values: Floats, count: int) -> float:
    """Make the first `count` values sum to one, and return what they summed to."""
    total = 0.0
    for k in range(count):
        total += values[k]
    for k in range(count):
        values[k] /= total
    return total
