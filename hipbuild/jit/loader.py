"""`load` and `load_inline`, with the arguments that torch gives them."""

from __future__ import annotations

import ctypes
import importlib.machinery
import importlib.util
import json
import os
import re
import shlex
import shutil
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any

from hipbuild import files, settings
from hipbuild.build import graph, means, products
from hipbuild.build.products import OUTPUT
from hipbuild.build.recipe import Recipe, source_file
from hipbuild.cache import Cache
from hipbuild.errors import HipBuildError
from hipbuild.shadow.closure import missing_source

StrPath = str | os.PathLike[str]
Flags = Sequence[str] | None

# The modules of this process, by name and then by library.
_imported: dict[str, dict[Path, ModuleType]] = {}


class Loader:
    """Builds plain modules. A subclass adds a framework's headers and libraries."""

    #: The header that `functions` needs, and those that inline sources start with.
    binding_header = "pybind11/pybind11.h"
    host_headers: tuple[str, ...] = ()
    device_headers: tuple[str, ...] = ()
    #: A C++ function that makes a bound function raise the framework's exceptions.
    error_wrapper = ""

    def load(
        self,
        name: str,
        sources: StrPath | Iterable[StrPath],
        extra_cflags: Flags = None,
        extra_cuda_cflags: Flags = None,
        extra_sycl_cflags: Flags = None,
        extra_ldflags: Flags = None,
        extra_include_paths: Iterable[StrPath] | None = None,
        build_directory: StrPath | None = None,
        verbose: bool = False,
        with_cuda: bool | None = None,
        with_sycl: bool | None = None,
        is_python_module: bool = True,
        is_standalone: bool = False,
        keep_intermediates: bool = True,
    ) -> Any:
        """Build source files unless the cache has the result, and return the imported module.

        Without `is_python_module`, load the library and return its path. With `is_standalone`,
        return the path of a program. `build_directory` gets a copy of what was built.
        """
        if not (name.isascii() and name.isidentifier()):
            raise HipBuildError(f"{name!r} cannot be a module's name", "Use a C identifier.")
        if with_sycl or extra_sycl_cflags:
            raise HipBuildError("hipbuild does not build SYCL", "Use torch's own builder.")
        if is_python_module and is_standalone:
            raise HipBuildError("a program is no module", "Pass is_python_module=False.")
        paths = [sources] if isinstance(sources, str | os.PathLike) else sources
        recipe = _plain_recipe(name, paths, is_standalone)
        recipe = recipe._replace(
            needs_gpu=recipe.needs_gpu or bool(with_cuda),
            include_dirs=[*map(os.path.abspath, extra_include_paths or ()), *recipe.include_dirs],
            cxx_flags=_words("extra_cflags", extra_cflags),
            nvcc_flags=_words("extra_cuda_cflags", extra_cuda_cflags),
            link_flags=_words("extra_ldflags", extra_ldflags),
        )
        with ExitStack() as stack:
            product = self._build(recipe, is_standalone, verbose, stack)
            if build_directory:
                files.update(Path(build_directory, product.name), product.read_bytes(), 0o777)
            if is_python_module:
                return _import(name, product)
            if not is_standalone:
                self._open_library(str(product))
            return str(product)

    def load_inline(
        self,
        name: str,
        cpp_sources: str | Sequence[str],
        cuda_sources: str | Sequence[str] | None = None,
        sycl_sources: str | Sequence[str] | None = None,
        functions: str | Sequence[str] | Mapping[str, str] | None = None,
        extra_cflags: Flags = None,
        extra_cuda_cflags: Flags = None,
        extra_sycl_cflags: Flags = None,
        extra_ldflags: Flags = None,
        extra_include_paths: Iterable[StrPath] | None = None,
        build_directory: StrPath | None = None,
        verbose: bool = False,
        with_cuda: bool | None = None,
        with_sycl: bool | None = None,
        is_python_module: bool = True,
        with_pytorch_error_handling: bool = True,
        keep_intermediates: bool = True,
        use_pch: bool = False,
        no_implicit_headers: bool = False,
    ) -> Any:
        """Like `load`, for source text.

        `functions` names those to bind, or maps them to docstrings; `cpp_sources` must declare
        them. Without it, the sources define the module, whose name is TORCH_EXTENSION_NAME.
        """
        host, device = _as_list(cpp_sources), _as_list(cuda_sources)
        host_headers, device_headers = self.host_headers, self.device_headers
        if functions is not None:
            host_headers = (self.binding_header,)
            host += _bindings(functions, self.error_wrapper if with_pytorch_error_handling else "")
        if no_implicit_headers:
            host_headers = device_headers = ()
        cache = Cache.open(settings.load())
        with cache.in_use():
            sources = [_save(cache, "main.cpp", host_headers, host)] if any(host) else []
            sources += [_save(cache, "cuda.cu", device_headers, device)] if any(device) else []
            return self.load(
                name,
                sources,
                extra_cflags,
                extra_cuda_cflags,
                extra_sycl_cflags,
                extra_ldflags,
                [*filter(None, [build_directory]), *(extra_include_paths or ())],
                build_directory,
                verbose,
                with_cuda,
                with_sycl or bool(sycl_sources),
                is_python_module,
            )

    def _build(self, recipe: Recipe, is_standalone: bool, verbose: bool, stack: ExitStack) -> Path:
        """`stack` keeps the product from being evicted until the caller has loaded it."""
        chosen = settings.load()
        chosen = self._for_gpu(chosen) if recipe.needs_gpu else chosen
        tools, runner = stack.enter_context(means.prepared(chosen, recipe.needs_gpu))
        edges = graph.edges([self._complete(recipe, is_standalone)], tools)
        return products.obtain(edges, runner, verbose)

    def _for_gpu(self, chosen: settings.Settings) -> settings.Settings:
        return chosen

    def _complete(self, recipe: Recipe, is_standalone: bool) -> Recipe:
        import pybind11

        return recipe._replace(
            macros=[f"-DTORCH_EXTENSION_NAME={recipe.name}"],
            include_dirs=[*recipe.include_dirs, pybind11.get_include()],
        )

    def _open_library(self, path: str) -> None:
        ctypes.CDLL(path)


def _plain_recipe(name: str, paths: Iterable[StrPath], is_standalone: bool) -> Recipe:
    sources = [source_file(name, path) for path in dict.fromkeys(map(os.path.abspath, paths))]
    if not sources:
        raise HipBuildError(f"{name} has no source")
    for source in sources:
        if not os.path.isfile(source.path):
            raise missing_source(source.path)
    c, cxx = (shlex.split(os.environ.get(v) or tool) for v, tool in (("CC", "cc"), ("CXX", "c++")))
    # With gcc's unique symbols, a reloaded module would share the earlier one's static variables.
    is_clang = "clang" in os.path.realpath(shutil.which(cxx[-1]) or "")
    separate = [] if is_clang else ["-fno-gnu-unique"]
    return Recipe(
        name=name,
        needs_gpu=any(source.has_device_code for source in sources),
        sources=sources,
        depends=[],
        folder=OUTPUT,
        output=f"{OUTPUT}/{name}{'' if is_standalone else '.so'}",
        macros=[],
        include_dirs=list(dict.fromkeys(map(sysconfig.get_path, ("include", "platinclude")))),
        compilers={"c": [*c, "-fPIC"], "c++": [*cxx, "-fPIC", *separate]},
        cxx_flags=[],
        nvcc_flags=[],
        dlink_flags=[],
        linker=cxx if is_standalone else [*cxx, "-shared"],
        extra_objects=[],
        library_dirs=[],
        link_flags=[],
    )


def _words(argument: str, flags: Flags) -> list[str]:
    """Split flags as torch's builder does by way of a shell, as in "-Xcompiler -fopenmp"."""
    if isinstance(flags, str):
        raise HipBuildError(f"{argument} must be a list of options", f"Write {flags.split()!r}.")
    words = []
    for flag in map(str, flags or ()):
        is_path = os.path.exists(re.sub(r"^-[IL]", "", flag))
        try:
            words += [flag] if is_path else shlex.split(flag)
        except ValueError as error:
            raise HipBuildError(f"cannot read {flag!r} in {argument}: {error}") from None
    return words


def _as_list(texts: str | Iterable[str] | None) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts or ())


def _bindings(functions: str | Sequence[str] | Mapping[str, str], wrapper: str) -> list[str]:
    docs = functions if isinstance(functions, Mapping) else {f: f for f in _as_list(functions)}
    lines = (
        f'  m.def("{name}", {wrapper}({name}), {json.dumps(doc, ensure_ascii=False)});'
        for name, doc in docs.items()
    )
    return ["PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {", *lines, "}"]


def _save(cache: Cache, name: str, headers: Sequence[str], texts: Sequence[str]) -> Path:
    lines = [*(f"#include <{header}>" for header in headers), *texts, ""]
    text = "\n".join(line.removeprefix("\ufeff") for line in lines).encode()
    path = cache.entry("inline", files.digest(name, text)) / name
    with files.locked(path.with_name("lock")):
        files.update(path, text)
    return path


def _import(name: str, library: Path) -> ModuleType:
    versions = _imported.setdefault(name, {})
    if library not in versions:
        # pybind11 answers a second import of one name with the first module.
        unique = f"version{len(versions) + 1}.{name}" if versions else name
        loader = importlib.machinery.ExtensionFileLoader(unique, str(library))
        spec = importlib.machinery.ModuleSpec(unique, loader, origin=str(library))
        spec.has_location = True
        module = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        module.__name__ = name
        versions[library] = module
    return versions[library]
