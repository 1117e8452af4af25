"""Compiling kernels. Importing this loads Numba, so only kernel modules do.

A cached kernel is recompiled when any file in its folder changes. Keep kernels that call each
other, and the constants that they use, in one folder, and do not let them recurse.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from blackjack.version import code_digest

Function = TypeVar("Function", bound=Callable[..., Any])


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Numba's own cache raises on a damaged file or a full disk. This one only loses time."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        # Numba watches only the function's own file, and would miss a change in what it calls.
        self._cache_file._source_stamp = code_digest(Path(function.__code__.co_filename).parent)

    def load_overload(self, sig: object, target_context: object) -> object:
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def kernel(**options: object) -> Callable[[Function], Function]:
    """Compile on first call, without the GIL, and cache on disk where that is possible."""

    def decorate(function: Function) -> Function:
        compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
        with suppress(RuntimeError, OSError):  # no folder is writable
            compiled._cache = _ForgivingCache(function)
        return cast(Function, compiled)

    return decorate
