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


def _polynomial(builder: Any, power: Any, series: tuple[float, ...]) -> Any:
    """Terms are combined in pairs (Estrin's scheme), so few steps wait on others."""
    terms, fused = [power.type([c] * WIDTH) for c in series], ["contract"]
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        sums = [builder.fadd(a, builder.fmul(b, power, flags=fused), flags=fused) for a, b in pairs]
        terms, power = sums + terms[2 * len(sums) :], builder.fmul(power, power)
    return terms[0]


@intrinsic
def _logarithm_series(_: Any, x: Any) -> Any:
    return operation([x], lambda builder, v: _polynomial(builder, v, _LOGARITHM[x.number.bitwidth]))


def _format(lanes: Any) -> tuple[Any, Any]:
    """NumPy's facts on the numbers in `lanes`, and LLVM's type for their bits."""
    return np.finfo(lanes.number.name), ir.VectorType(ir.IntType(lanes.number.bitwidth), WIDTH)


@intrinsic
def exp2(_: Any, x: Any) -> Any:
    """In single precision, x must lie between -125 and 126."""

    def build(builder: Any, v: Any) -> Any:
        facts, bits = _format(x)
        large = v.type([1.5 * 2.0**facts.nmant] * WIDTH)
        rounded = builder.fadd(v, large)  # its low bits hold the nearest whole number
        power = _polynomial(builder, builder.fsub(v, builder.fsub(rounded, large)), _POWER[facts.bits])
        exponent = builder.shl(builder.bitcast(rounded, bits), bits([facts.nmant] * WIDTH))
        return builder.bitcast(builder.add(builder.bitcast(power, bits), exponent), v.type)

    return operation([x], build)


def _exponent(builder: Any, v: Any, lanes: Any) -> Any:
    """The whole number nearest to the logarithm, in the bits of a float's exponent."""
    facts, bits = _format(lanes)
    edge = builder.bitcast(v.type([math.sqrt(0.5)] * WIDTH), bits)
    return builder.and_(builder.sub(builder.bitcast(v, bits), edge), bits([-(2**facts.nmant)] * WIDTH))


@intrinsic
def _nearest_power(_: Any, positive: Any) -> Any:
    def build(builder: Any, v: Any) -> Any:
        facts, bits = _format(positive)
        whole = builder.ashr(_exponent(builder, v, positive), bits([facts.nmant] * WIDTH))
        return builder.sitofp(builder.trunc(whole, ir.VectorType(ir.IntType(32), WIDTH)), v.type)

    return operation([positive], build)


@intrinsic
def _scale(_: Any, positive: Any) -> Any:
    """1 / 2^`_nearest_power`."""

    def build(builder: Any, v: Any) -> Any:
        one = builder.bitcast(v.type([1.0] * WIDTH), _format(positive)[1])
        return builder.bitcast(builder.sub(one, _exponent(builder, v, positive)), v.type)

    return operation([positive], build)


@inlined
def _log2(power: Lanes, rest: Lanes) -> Lanes:
    """Of 2^power (1 + rest)."""
    ratio = rest / (rest + 2)
    return power + ratio * _logarithm_series(ratio * ratio)


@inlined
def log2(x: Lanes) -> Lanes:
    """In single precision, x must lie between 1e-37 and 1e37."""
    return _log2(_nearest_power(x), x * _scale(x) - 1)


@inlined
def log2_of_one_plus(x: Lanes) -> Lanes:
    """As accurate however small x is."""
    scale = _scale(1 + x)
    return _log2(_nearest_power(1 + x), x * scale + (scale - 1))
