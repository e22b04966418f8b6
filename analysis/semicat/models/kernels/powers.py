"""Powers and logarithms of lanes, to base 2: to a relative 1e-6 in single precision and 1e-13 in double."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from semicat.models.kernels.compiling import inlined
from semicat.models.kernels.lanes import WIDTH, Lanes, operation

_POWER = {
    32: (1.00000008, 0.69314719, 0.24022107, 0.05550357, 0.00967603, 0.00133909),
    64: tuple(math.log(2) ** n / math.factorial(n) for n in range(12)),
}
"""2^r for r within 1/2, as a polynomial in r. The shorter ones lie near the minimax polynomials."""
_LOGARITHM = {
    32: (2.88539042, 0.96158833, 0.59578072),
    64: tuple(2 / n / math.log(2) for n in range(1, 16, 2)),
}
"""log2((1 + r) / (1 - r)) / r for r within 0.18, as a polynomial in r^2."""


def _polynomial(x: Any, series: dict[int, tuple[float, ...]]) -> Any:
    """Terms are combined in pairs (Estrin's scheme), so few steps wait on others."""

    def build(builder: Any, power: Any) -> Any:
        terms, fused = [power.type([c] * WIDTH) for c in series[x.number.bitwidth]], ["contract"]
        while len(terms) > 1:
            pairs = zip(terms[::2], terms[1::2], strict=False)
            sums = [builder.fadd(a, builder.fmul(b, power, flags=fused), flags=fused) for a, b in pairs]
            terms, power = sums + terms[2 * len(sums) :], builder.fmul(power, power)
        return terms[0]

    return operation([x], build)


@intrinsic
def _power_series(_: Any, x: Any) -> Any:
    return _polynomial(x, _POWER)


@intrinsic
def _logarithm_series(_: Any, x: Any) -> Any:
    return _polynomial(x, _LOGARITHM)


def _format(lanes: Any) -> tuple[Any, Any]:
    """NumPy's facts on the numbers in `lanes`, and LLVM's type for their bits."""
    return np.finfo(lanes.number.name), ir.VectorType(ir.IntType(lanes.number.bitwidth), WIDTH)


@intrinsic
def _rounded(_: Any, x: Any) -> Any:
    def build(builder: Any, v: Any) -> Any:
        large = v.type([1.5 * 2.0 ** _format(x)[0].nmant] * WIDTH)
        return builder.fsub(builder.fadd(v, large), large)

    return operation([x], build)


@intrinsic
def _two_to(_: Any, whole: Any) -> Any:
    def build(builder: Any, v: Any) -> Any:
        facts, bits = _format(whole)
        biased = builder.fadd(v, v.type([2.0**facts.nmant + facts.maxexp - 1] * WIDTH))
        return builder.bitcast(
            builder.shl(builder.bitcast(biased, bits), bits([facts.nmant] * WIDTH)), v.type
        )

    return operation([whole], build)


@intrinsic
def _nearest_power(_: Any, positive: Any) -> Any:
    """The whole number nearest to the logarithm."""

    def build(builder: Any, v: Any) -> Any:
        facts, bits = _format(positive)
        edge = builder.bitcast(v.type([math.sqrt(0.5)] * WIDTH), bits)
        above = builder.ashr(builder.sub(builder.bitcast(v, bits), edge), bits([facts.nmant] * WIDTH))
        return builder.sitofp(builder.trunc(above, ir.VectorType(ir.IntType(32), WIDTH)), v.type)

    return operation([positive], build)


@inlined
def exp2(x: Lanes) -> Lanes:
    """In single precision, x must lie between -126 and 127."""
    whole = _rounded(x)
    return _power_series(x - whole) * _two_to(whole)


@inlined
def _log2(power: Lanes, rest: Lanes) -> Lanes:
    """Of 2^power (1 + rest)."""
    ratio = rest / (rest + 2)
    return power + ratio * _logarithm_series(ratio * ratio)


@inlined
def log2(x: Lanes) -> Lanes:
    """In single precision, x must lie between 1e-37 and 1e37."""
    power = _nearest_power(x)
    return _log2(power, x * _two_to(0 - power) - 1)


@inlined
def log2_of_one_plus(x: Lanes) -> Lanes:
    """As accurate however small x is."""
    power = _nearest_power(1 + x)
    scale = _two_to(0 - power)
    return _log2(power, x * scale + (scale - 1))
