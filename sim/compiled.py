"""How Python functions become machine code, and where that code is cached."""

import hashlib
import inspect
import re
import tempfile
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import binding
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic, overload_method
from numba.types import BaseNamedTuple, UniTuple

# LLVM would copy the body of every loop up to eight times. That doubles the time to compile, and
# gains these kernels nothing.
binding.set_option("", "-unroll-runtime=false")

Class = TypeVar("Class", bound=type)
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing. That lets reference counting go, which would otherwise cost an atomic
# operation for every array of a game's state at every call.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INNER_OPTIONS = {**_OPTIONS, "forceinline": True, "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parent.parent


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    folder = cache_folder()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        if folder:
            dispatcher._cache = _QuickCache(function)
        return cast(Function, dispatcher)
    finally:
        numba.config.CACHE_DIR = usual


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """numba's own cache imports its whole compiler before loading, which is a quarter of the time
    of a short command. Finished machine code needs only the runtime."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def bound_to(compiled: Function, *arguments: Any) -> Function:
    """A kernel's machine code for arguments like these, and only for those. Calling it skips
    working out their types, which takes longer than a small network does."""
    dispatcher: Any = compiled
    return cast(Function, dispatcher.compile(tuple(map(numba.typeof, arguments))))


def inline(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_INNER_OPTIONS)(function))


def unrolled(function: Callable[..., Result]) -> Callable[..., tuple[Result, ...]]:
    """Compile a function to be mapped, with no loop, over a tuple given as its first argument.
    The tuples then stay in registers."""
    compiled = inline(function)

    def for_each(typing: Any, items: Any, *shared: Any) -> Any:
        kind = numba.typeof(compiled)
        one = kind.get_call_type(typing, (items.dtype, *map(numba.types.unliteral, shared)), {})
        results = UniTuple(one.return_type, len(items))

        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            each, rest = (cgutils.unpack_tuple(builder, value) for value in values)
            call = context.get_function(kind, one)
            return context.make_tuple(builder, results, [call(builder, [i, *rest]) for i in each])

        return results(items, numba.types.StarArgTuple.from_types(one.args[1:])), emit

    return cast(Callable[..., tuple[Result, ...]], intrinsic(for_each))


def compiled_protocol(protocol: Class) -> Class:
    """Let kernels call the protocol's methods on any NamedTuple that defines them.

    The tuple's class picks the method while compiling, so one kernel serves many games.
    """
    for name, declared in inspect.getmembers(protocol, inspect.isfunction):
        if not name.startswith("_"):
            _dispatch_by_class(name, declared)
    return protocol


def _dispatch_by_class(name: str, declared: Callable[..., Any]) -> None:
    @wraps(declared)
    def find(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, None)

    overload_method(BaseNamedTuple, name, strict=False, jit_options=_INNER_OPTIONS)(find)


@cache
def cache_folder() -> str:
    """A writable folder named after the kernels' source and place, or "" if there is none.

    numba itself would not notice a change to a callee or a constant in another file.
    """
    sources = [*_PACKAGE.glob("sim/**/*.py"), *_PACKAGE.glob("agents/**/*.py")]
    texts = {path: path.read_bytes() for path in sources}
    compiled = {path for path, text in texts.items() if re.search(rb"sim\.(compiled|lane)", text)}
    imported = {
        _PACKAGE.joinpath(*module.decode().split(".")).with_suffix(".py")
        for path in compiled
        for module in re.findall(rb"from evofield\.(sim[\w.]+) import", texts[path])
    }
    digest = hashlib.sha256(b"".join(texts.get(path, b"") for path in sorted(compiled | imported)))
    digest.update(bytes(_PACKAGE))  # numba shares nothing between installs, so neither may we
    folder = platformdirs.user_cache_path("evofield") / "kernels" / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return ""
    return str(folder)
