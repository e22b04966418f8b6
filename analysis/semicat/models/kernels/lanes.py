"""Sixteen single-precision numbers that a kernel treats as one, in the processor's vector registers.

They take `+ - * /` and comparisons, with each other and with numbers. A comparison gives 1 or 0 in each lane.
The compiler's own vectoriser pays for each loop with checks and a trip through memory, which is most of the
cost of a loop over a few dozen particles.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from semicat.models.kernels.compiling import inlined

WIDTH = 16
Lanes: TypeAlias = Any
Singles: TypeAlias = np.ndarray[Any, np.dtype[np.float32]]

_FLOATS, _INTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)
_LANES = [ir.IntType(32)(lane) for lane in range(WIDTH)]
_FUSED = ["contract"]


class _LanesType(numba.types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_TYPE = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """A number among them fills all lanes."""

    def filled(kind: Any, value: Any) -> Any:
        first = builder.insert_element(
            _FLOATS(None), context.cast(builder, value, kind, numba.float32), _LANES[0]
        )
        return builder.shuffle_vector(first, first, _INTS(None))

    return [v if kind == _TYPE else filled(kind, v) for kind, v in zip(kinds, values, strict=True)]


def _lane_by_lane(function: Any, count: int, build: Callable[..., Any]) -> None:
    """Teach numba `function` of `count` arguments, of which at least one is lanes."""

    def typed(*kinds: Any) -> Any:
        return _TYPE if _TYPE in kinds else None

    def lowered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, *_vectors(context, builder, signature.args, values))

    type_callable(function)(lambda _: (lambda a, b: typed(a, b)) if count == 2 else lambda a: typed(a))
    for kinds in [
        (_TYPE,) * count,
        *[(_TYPE, numba.types.Number), (numba.types.Number, _TYPE)] * (count - 1),
    ]:
        lower_builtin(function, *kinds)(lowered)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=_FUSED)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(sign, a, b), _FLOATS)


def _extreme(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _form in (_name, f"i{_name}"):
        _lane_by_lane(getattr(operator, _form), 2, _arithmetic(_instruction))
for _name, _sign in {"lt": "<", "le": "<=", "eq": "=="}.items():
    _lane_by_lane(getattr(operator, _name), 2, _comparison(_sign))


def _intrinsic(result: Any, kinds: Any, build: Callable[..., Any]) -> Any:
    """The typing and the code of an operation whose arguments all become lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, *_vectors(context, builder, signature.args, values))

    return result(*kinds), generate


@intrinsic
def filled(_: Any, number: Any) -> Any:
    return _intrinsic(_TYPE, [number], lambda _, lanes: lanes)


@intrinsic
def numbered(_: Any) -> Any:
    """0, 1, 2, ..."""
    return _intrinsic(_TYPE, [], lambda _: _FLOATS([float(lane) for lane in range(WIDTH)]))


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return _intrinsic(_TYPE, [a, b], _extreme(">"))


@intrinsic
def smaller(_: Any, a: Any, b: Any) -> Any:
    return _intrinsic(_TYPE, [a, b], _extreme("<"))


@intrinsic
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    def build(builder: Any, condition: Any, *either: Any) -> Any:
        return builder.select(builder.fcmp_ordered("!=", condition, _FLOATS(None)), *either)

    return _intrinsic(_TYPE, [condition, yes, no], build)


@intrinsic
def whole_part(_: Any, lanes: Any) -> Any:
    return _intrinsic(_TYPE, [lanes], lambda builder, v: builder.sitofp(builder.fptosi(v, _INTS), _FLOATS))


def _folding(combine: Callable[..., Any]) -> Callable[..., Any]:
    """In halves, so that the order is the same on every processor."""

    def build(builder: Any, lanes: Any) -> Any:
        for half in (WIDTH >> step for step in range(1, WIDTH.bit_length())):
            other = builder.shuffle_vector(lanes, lanes, _INTS([lane ^ half for lane in range(WIDTH)]))
            lanes = combine(builder, lanes, other)
        return builder.fpext(builder.extract_element(lanes, _LANES[0]), ir.DoubleType())

    return build


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    return _intrinsic(numba.float64, [lanes], _folding(_arithmetic("fadd")))


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    return _intrinsic(numba.float64, [lanes], _folding(_extreme(">")))


def _in_memory(result: Any, kinds: Any, build: Callable[..., Any]) -> Any:
    """The same for an operation on a flat `Singles`, a place in it, and lanes. No place is checked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (array, place, *others), data = signature.args, values[0]
        start = context.make_array(array)(context, builder, data).data
        start = builder.gep(start, [context.cast(builder, values[1], place, numba.int64)])
        found = build(builder, start, *_vectors(context, builder, others, values[2:]))
        return context.get_dummy_value() if result == numba.none else found

    return (result(*kinds), generate) if kinds[0] == numba.float32[::1] else None


@intrinsic
def load(_: Any, array: Any, place: Any) -> Any:
    def build(builder: Any, start: Any) -> Any:
        return builder.load(builder.bitcast(start, _FLOATS.as_pointer()), align=4)

    return _in_memory(_TYPE, [array, place], build)


@intrinsic
def store(_: Any, array: Any, place: Any, lanes: Any) -> Any:
    def build(builder: Any, start: Any, lanes: Any) -> Any:
        return builder.store(lanes, builder.bitcast(start, _FLOATS.as_pointer()), align=4)

    return _in_memory(numba.none, [array, place, lanes], build)


@intrinsic
def _power_of_two(_: Any, whole: Any) -> Any:
    """For `whole` from -126 to 127."""

    def build(builder: Any, whole: Any) -> Any:
        biased = builder.bitcast(builder.fadd(whole, _FLOATS([2.0**23 + 127] * WIDTH)), _INTS)
        return builder.bitcast(builder.shl(biased, _INTS([23] * WIDTH)), _FLOATS)

    return _intrinsic(_TYPE, [whole], build)


@intrinsic
def _nearest_power(_: Any, positive: Any) -> Any:
    """The whole number nearest to the logarithm to base 2."""

    def build(builder: Any, positive: Any) -> Any:
        root = _INTS([int(np.float32(math.sqrt(0.5)).view(np.int32))] * WIDTH)
        above = builder.sub(builder.bitcast(positive, _INTS), root)
        return builder.sitofp(builder.ashr(above, _INTS([23] * WIDTH)), _FLOATS)

    return _intrinsic(_TYPE, [positive], build)


_ROUNDER = 1.5 * 2.0**23
_EXP2 = (1.00000008, 0.69314719, 0.24022107, 0.05550357, 0.00967603, 0.00133909)
_LOG2 = (2.88539042, 0.96158833, 0.59578072)
"""Polynomials near the minimax ones: of 2^r for r within 1/2, and of log2((1 + r) / (1 - r)) / r in r^2."""


@inlined
def exp2(x: Lanes) -> Lanes:
    """2^x for x from -126 to 127, to a relative 1e-6."""
    whole = (x + _ROUNDER) - _ROUNDER
    r, c = x - whole, _EXP2
    square = r * r
    return (c[0] + c[1] * r + square * (c[2] + c[3] * r + square * (c[4] + c[5] * r))) * _power_of_two(whole)


@inlined
def _log2(power: Lanes, rest: Lanes) -> Lanes:
    """Of 2^power (1 + rest)."""
    ratio = rest / (rest + 2)
    square = ratio * ratio
    return power + ratio * (_LOG2[0] + square * (_LOG2[1] + square * _LOG2[2]))


@inlined
def log2(x: Lanes) -> Lanes:
    """For x from 1e-37 to 1e37, to a relative 1e-6."""
    power = _nearest_power(x)
    return _log2(power, x * _power_of_two(0 - power) - 1)


@inlined
def log2_of_one_plus(x: Lanes) -> Lanes:
    """As accurate however small x is."""
    power = _nearest_power(1 + x)
    scale = _power_of_two(0 - power)
    return _log2(power, x * scale + (scale - 1))
