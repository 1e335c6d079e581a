"""A kernel intrinsic that starts loading an array item into the CPU cache."""

from collections.abc import Callable

from llvmlite import ir
from numba.core.base import BaseContext
from numba.core.cgutils import get_or_insert_function
from numba.core.types import Type, int64, void
from numba.core.typing import Signature
from numba.extending import intrinsic

_READ, _MAX_LOCALITY, _DATA_CACHE = 0, 3, 1


@intrinsic  # type: ignore[untyped-decorator]
def prefetch_item(_: object, array: Type, index: Type) -> tuple[Signature, Callable[..., None]]:
    """Prefetch `array.flat[index]` of a contiguous `array`. It has no effect on results."""

    def generate_code(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, arguments: list[ir.Value]
    ) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        options = [ir.IntType(32)(value) for value in (_READ, _MAX_LOCALITY, _DATA_CACHE)]
        function_type = ir.FunctionType(ir.VoidType(), [address.type, *(o.type for o in options)])
        function = get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(function, [address, *options])

    return void(array, int64), generate_code
