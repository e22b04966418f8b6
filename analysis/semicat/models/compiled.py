"""How the trial loops are compiled, and arithmetic that the compiler can vectorise."""

import hashlib
import inspect
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic, is_jitted, register_jitable

from semicat.arrays import Floats
from semicat.compiling import Function, compiled_once

UNLABELED = -1
PROBE = -2
"""The label of a stimulus that is judged but not learned, and during which no time passes."""
TIE = 1e-10
"""Probabilities this close count as equal, so that rounding never picks a hard label."""


def _sources(module: dict[str, Any], found: set[str]) -> set[str]:
    """The files of a module and of the helpers, kernels and named tuples that it imports, at any depth."""
    if module["__file__"] not in found:
        found.add(module["__file__"])
        for value in list(module.values()):
            ours = inspect.isfunction(value) and hasattr(value, "compiled")
            if ours or is_jitted(value) or (inspect.isclass(value) and hasattr(value, "_fields")):
                _sources(vars(sys.modules[value.__module__]), found)
    return found


def kernel(function: Function) -> Function:
    """A compiled entry point that releases the GIL and is cached on disk.

    numba notices edits to the function's own file only. It names cache files after `__qualname__`,
    so that name is given a digest of every file whose helpers are compiled into the kernel.
    """
    code = sorted(Path(path).read_bytes() for path in _sources(function.__globals__, {__file__}))
    function.__qualname__ += "_" + hashlib.sha256(b"".join(code)).hexdigest()[:12]
    return compiled_once(function)


def _callable_from_kernels(**options: object) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        vars(function)["compiled"] = True
        return register_jitable(error_model="numpy", no_cfunc_wrapper=True, **options)(function)

    return register


inlined = _callable_from_kernels(_nrt=False, fastmath=False, forceinline=True)
"""A helper that is compiled into its caller, where constant sizes unroll its loops."""
helper = _callable_from_kernels(_nrt=False, fastmath=False, forceinline=False)
"""A helper with enough work of its own to be worth a call."""
allocating = _callable_from_kernels(_nrt=True, fastmath=False, forceinline=False)
"""A helper that makes or returns arrays. The others count no references, so they must do neither."""
_reordered = _callable_from_kernels(_nrt=False, fastmath={"reassoc", "contract"}, forceinline=True)


@intrinsic
def use_widest_vectors(_: Any) -> Any:
    """Call it first in each function whose loops are long and full of arithmetic, inlined or not.

    On Intel processors LLVM otherwise uses half of each 512-bit register. llvmlite has no name for this
    attribute, so it is added past the check of names. Other processors ignore it.
    """

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')
        return context.get_dummy_value()

    return numba.none(), generate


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


@_reordered
def dot(first: Floats, second: Floats, count: int) -> float:
    """The sum of the first `count` products."""
    total = 0.0
    for i in range(count):
        total += first[i] * second[i]
    return total


@_reordered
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


@inlined
def credit(shares: Floats, prediction: Floats, label: int, w: float, hard: bool, categories: int) -> None:
    """How much a trial adds to each category: its label, or `w` times the prediction.

    With `hard`, the prediction is replaced by its likeliest category; ties share equally.
    """
    if label >= 0:
        for k in range(categories):
            shares[k] = 1.0 if k == label else 0.0
        return
    if hard:
        best = 0.0
        for k in range(categories):
            best = max(best, prediction[k])
        for k in range(categories):
            shares[k] = 1.0 if prediction[k] >= best - TIE else 0.0
        normalise(shares, categories)
    for k in range(categories):
        shares[k] = w * (shares[k] if hard else prediction[k])
