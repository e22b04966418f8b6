"""Sixteen numbers that a kernel treats as one, in the processor's vector registers.

They take `+ - * /`, `<`, `<=` and `==`, with each other and with numbers. A comparison gives 1 or 0 in each
lane. Lanes have single precision unless they come from an array that has double, or meet such lanes.

The compiler's own vectoriser pays for each loop with checks and a trip through memory, which is most of the
cost of a loop over a few dozen particles or trials.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from semicat.models.kernels.compiling import allocating

WIDTH = 16
Lanes: TypeAlias = Any
Singles: TypeAlias = np.ndarray[Any, np.dtype[np.float32]]
Build = Callable[..., Any]
"""Writes an operation's code, given LLVM's builder and its arguments as vectors."""

_INTS = ir.VectorType(ir.IntType(32), WIDTH)
_LANES = [ir.IntType(32)(lane) for lane in range(WIDTH)]


class LanesType(numba.types.Type):
    def __init__(self, number: Any) -> None:
        self.number = number
        super().__init__(f"Lanes({number})")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.FloatType() if self.number == numba.float32 else ir.DoubleType(), WIDTH)


register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _widest(kinds: Sequence[Any]) -> LanesType:
    double = LanesType(numba.float64)
    return double if double in kinds else LanesType(numba.float32)


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _LANES[0])
    return builder.shuffle_vector(first, first, _INTS(None))


def _vectors(context: Any, builder: Any, kinds: Sequence[Any], values: Any, wanted: LanesType) -> list[Any]:
    """A number fills all lanes."""

    def converted(kind: Any, value: Any) -> Any:
        if isinstance(kind, LanesType):
            return value if kind == wanted else builder.fpext(value, wanted.vector)
        return _repeated(builder, context.cast(builder, value, kind, wanted.number))

    return list(map(converted, kinds, values))


def _lowered(build: Build) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, *_vectors(context, builder, signature.args, values, _widest(signature.args)))

    return generate


def operation(kinds: Sequence[Any], build: Build, result: Any = None) -> Any:
    """What numba's `intrinsic` needs. The result is lanes, unless its type is given."""
    return (result or _widest(kinds))(*kinds), _lowered(build)


def _teach(function: Any, build: Build) -> None:
    def typed(a: Any, b: Any) -> Any:
        return _widest([a, b]) if isinstance(a, LanesType) or isinstance(b, LanesType) else None

    type_callable(function)(lambda _: typed)
    for kinds in (LanesType, LanesType), (LanesType, numba.types.Number), (numba.types.Number, LanesType):
        lower_builtin(function, *kinds)(_lowered(build))


def _arithmetic(name: str) -> Build:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=["contract"])


def _comparison(sign: str) -> Build:
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(sign, a, b), a.type)


def _extreme(sign: str) -> Build:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _form in (_name, f"i{_name}"):
        _teach(getattr(operator, _form), _arithmetic(_instruction))
for _name, _sign in {"lt": "<", "le": "<=", "eq": "=="}.items():
    _teach(getattr(operator, _name), _comparison(_sign))


@intrinsic
def filled(_: Any, number: Any) -> Any:
    return operation([number], lambda _, lanes: lanes)


@intrinsic
def numbered(_: Any) -> Any:
    """0, 1, 2, ..."""
    return operation([], lambda _: _widest([]).vector([float(lane) for lane in range(WIDTH)]))


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return operation([a, b], _extreme(">"))


@intrinsic
def smaller(_: Any, a: Any, b: Any) -> Any:
    return operation([a, b], _extreme("<"))


@intrinsic
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    def build(builder: Any, condition: Any, *either: Any) -> Any:
        return builder.select(builder.fcmp_ordered("!=", condition, condition.type(None)), *either)

    return operation([condition, yes, no], build)


@intrinsic
def whole_part(_: Any, lanes: Any) -> Any:
    return operation([lanes], lambda builder, v: builder.sitofp(builder.fptosi(v, _INTS), v.type))


@intrinsic
def root(_: Any, lanes: Any) -> Any:
    def build(builder: Any, v: Any) -> Any:
        name, form = f"llvm.sqrt.v{WIDTH}f{lanes.number.bitwidth}", ir.FunctionType(v.type, [v.type])
        return builder.call(builder.module.declare_intrinsic(name, fnty=form), [v])

    return operation([lanes], build)


def _folded(lanes: LanesType, combine: Build) -> Any:
    """In halves, so that the order is the same on every processor."""

    def build(builder: Any, v: Any) -> Any:
        for half in (WIDTH >> step for step in range(1, WIDTH.bit_length())):
            v = combine(
                builder, v, builder.shuffle_vector(v, v, _INTS([lane ^ half for lane in range(WIDTH)]))
            )
        return builder.fpext(builder.extract_element(v, _LANES[0]), ir.DoubleType())

    return operation([lanes], build, numba.float64)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    return _folded(lanes, _arithmetic("fadd"))


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    return _folded(lanes, _extreme(">"))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of the lanes at a place in a flat, contiguous array. The place is not checked."""
    array, place = signature.args[:2]
    start = context.make_array(array)(context, builder, values[0]).data
    start = builder.gep(start, [context.cast(builder, values[1], place, numba.int64)])
    return builder.bitcast(start, LanesType(array.dtype).vector.as_pointer())


@intrinsic
def load(_: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (LanesType(array.dtype)(array, place), generate) if array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, place: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (vector,) = _vectors(context, builder, [lanes], values[2:], LanesType(array.dtype))
        builder.store(vector, _address(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return (numba.none(array, place, lanes), generate) if array.layout == "C" else None


def _addresses(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """For `gather` and `scatter`: each lane goes its own number of `steps`, `stride` long, from the place."""
    start = _address(context, builder, signature, values)
    start = builder.bitcast(start, LanesType(signature.args[0].dtype).vector.element.as_pointer())
    stride = _repeated(builder, builder.trunc(values[3], _INTS.element))
    beyond = builder.add(builder.mul(builder.fptosi(values[2], _INTS), stride), _INTS(list(range(WIDTH))))
    return [
        builder.gep(start, [builder.zext(builder.extract_element(beyond, lane), ir.IntType(64))])
        for lane in _LANES
    ]


@intrinsic
def gather(_: Any, array: Any, place: Any, steps: Any, stride: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = signature.return_type.vector(None)
        for lane, address in zip(_LANES, _addresses(context, builder, signature, values), strict=True):
            vector = builder.insert_element(vector, builder.load(address), lane)
        return vector

    return LanesType(array.dtype)(array, place, steps, numba.int64), generate


@intrinsic
def scatter(_: Any, array: Any, place: Any, steps: Any, stride: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for lane, address in zip(_LANES, _addresses(context, builder, signature, values), strict=True):
            builder.store(builder.extract_element(values[4], lane), address)
        return context.get_dummy_value()

    return numba.none(array, place, steps, numba.int64, lanes), generate


@allocating
def zeros(size: int, kind: Any) -> np.ndarray:
    """A flat array whose lanes do not straddle the processor's cache lines."""
    spacious = np.zeros(size + WIDTH, kind)
    return spacious[-(np.int64(spacious.ctypes.data) // spacious.itemsize) % WIDTH :][:size]
