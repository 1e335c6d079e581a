"""The scorer of the chunker and the parser: hashed features and one quantised hidden layer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba.core.base import BaseContext
from numba.core.types import Type, int64, void
from numba.core.typing import Signature
from numba.extending import intrinsic

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.numeric.prefetch import prefetch_item

HIDDEN_SIZE = 32
_SLOT_BITS = 21
SLOT_COUNT = 1 << _SLOT_BITS
MAX_FEATURES = (1 << 16) - 1
_TEMPLATE_SHIFT = 40
_FIBONACCI_MULTIPLIER = 0x9E3779B97F4A7C15


class Network(NamedTuple):
    rows: Array  # (SLOT_COUNT,) uint16 row of `vectors` for each hash slot; 0 if unseen
    vectors: Array  # (features + 1, HIDDEN_SIZE) int8; row 0 is zero
    scale: float  # the score that equals a logit of 1


@inline_kernel
def hash_feature(template: int, value: int) -> int:
    """Return the hash slot of a feature `template` with the given `value`."""
    key = np.uint64(value) + np.uint64(template << _TEMPLATE_SHIFT)
    return int(key * np.uint64(_FIBONACCI_MULTIPLIER) >> np.uint64(64 - _SLOT_BITS))


@intrinsic  # type: ignore[untyped-decorator]
def hash_features(
    _: object, first_template: Type, values: Type, slots: Type
) -> tuple[Signature, Callable[..., None]]:
    """Set `slots[i] = hash_feature(first_template + i, values[i])` for a tuple of integers.

    The loop is unrolled; numba would index the tuple through a jump table.
    """

    def store_slot(index: int, first_template: int, value: int, slots: Array) -> None:
        slots[index] = hash_feature(first_template + index, value)

    def generate_code(
        context: BaseContext, builder: ir.IRBuilder, _: Signature, arguments: list[ir.Value]
    ) -> None:
        for index, value_type in enumerate(values):
            value = builder.extract_value(arguments[1], index)
            context.compile_internal(
                builder,
                store_slot,
                void(int64, int64, value_type, slots),
                [context.get_constant(int64, index), arguments[0], value, arguments[2]],
            )

    return void(int64, values, slots), generate_code


@intrinsic  # type: ignore[untyped-decorator]
def add_row(
    _: object, total: Type, matrix: Type, row: Type
) -> tuple[Signature, Callable[..., None]]:
    """Compute `total += matrix[row]` as one SIMD addition; numba would emit 32 scalar ones."""

    def generate_code(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, arguments: list[ir.Value]
    ) -> None:
        def get_pointer(index: int) -> ir.Value:
            array = signature.args[index]
            data = context.make_array(array)(context, builder, arguments[index]).data
            vector_type = ir.VectorType(context.get_data_type(array.dtype), HIDDEN_SIZE)
            return builder.bitcast(data, vector_type.as_pointer())

        augend = builder.load(get_pointer(0), align=1)
        addend = builder.load(builder.gep(get_pointer(1), [arguments[2]]), align=1)
        result = builder.add(augend, builder.sext(addend, augend.type))
        builder.store(result, get_pointer(0), align=1)

    return void(total, matrix, int64), generate_code


@inline_kernel
def prefetch_slots(network: Network, slots: Array) -> None:
    for slot in slots:
        prefetch_item(network.rows, slot)


@inline_kernel
def look_up_rows(network: Network, slots: Array) -> None:
    """Replace each of `slots` by its row, and start loading that vector.

    Both tables exceed the cache. Their misses overlap if there are many `slots`.
    """
    for index in range(len(slots)):
        slots[index] = row = network.rows[slots[index]]
        prefetch_item(network.vectors, row * HIDDEN_SIZE)


@inline_kernel
def add_features(network: Network, rows: Array, hidden: Array) -> None:
    """Add the vector of each of `rows` to the int16 array `hidden`."""
    for row in rows:
        add_row(hidden, network.vectors, row)


@inline_kernel
def compute_score(hidden: Array) -> int:
    """Return sum(ReLU(hidden[:16])) - sum(ReLU(hidden[16:]))."""
    total, half = 0, len(hidden) // 2
    for unit in range(half):
        total += max(hidden[unit], 0) - max(hidden[half + unit], 0)
    return total


def assign_rows(slots: Array) -> Array:
    """Return the `Network.rows` array that numbers `slots` from 1."""
    rows = np.zeros(SLOT_COUNT, np.uint16)
    rows[slots] = np.arange(1, len(slots) + 1)
    return rows
