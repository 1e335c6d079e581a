"""Decorators that compile functions with numba and cache the code outside the installation."""

from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import cast

import numba
from numba.core.caching import UserProvidedCacheLocator

from semmap_spark.storage.cache import get_cache_directory

_ROOT = Path(__file__).parents[1]
_SHARED_PACKAGES = "numeric", "schemas"  # any kernel may inline their functions and constants
_FAST_MATH = {"reassoc", "contract", "nsz"}


@cache
def hash_sources(package: str, root: Path = _ROOT) -> str:
    """Hash the modules that a kernel in `root`/`package` can inline, subpackages included.

    numba itself checks only the file that defines a kernel.
    """
    paths = {path for name in (package, *_SHARED_PACKAGES) for path in root.glob(f"{name}/**/*.py")}
    sources = b"".join(map(Path.read_bytes, sorted(paths)))
    return blake2b(sources + numba.__version__.encode(), digest_size=6).hexdigest()


class SourceCacheLocator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Key the cache on source content, so that installations at different paths share it."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        module = Path(py_file).relative_to(_ROOT)
        return f"kernels-{hash_sources(module.parts[0])}/{module.parent}"


def _compile_function[Function: Callable[..., object]](
    function: Function, **options: bool
) -> Function:
    config = vars(numba.config)
    overrides = {
        "CACHE_DIR": str(get_cache_directory()),
        "CACHE_LOCATOR_CLASSES": f"{__name__}.{SourceCacheLocator.__name__}",
    }
    original = {name: config[name] for name in overrides}
    config |= overrides
    try:
        jit = numba.njit(
            cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy", **options
        )
        return cast(Function, jit(function))
    finally:
        config |= original


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a function that Python calls or that allocates arrays."""
    return _compile_function(function)


def inline_kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a function that only kernels call. It must not allocate: it has no refcounting."""
    return _compile_function(
        function, _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
