"""One source file, with everything decided about how to compile it."""

from __future__ import annotations

import copy
import dataclasses
import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from hipbuild import files
from hipbuild.analysis import widths
from hipbuild.compiler import flags, host_clang, openmp, portable, pytorch
from hipbuild.nvcc import capability
from hipbuild.nvcc.request import Request, SourceFile
from hipbuild.nvcc.route import asked, without_switches
from hipbuild.record.facts import Present, Record
from hipbuild.rocm import targets
from hipbuild.settings import Settings
from hipbuild.shadow import search
from hipbuild.shadow.closure import Closure
from hipbuild.shadow.search import Folder, SearchPath
from hipbuild.shadow.store import Store
from hipbuild.toolkit.standin import Toolkit
from hipbuild.translate.rules import Feature

# ROCm's forms of these can be read only in HIP mode, even by a file with no device code.
_NEED_HIP_MODE = (b"thrust/", b"cub/")


class Unit:
    def __init__(
        self, toolkit: Toolkit, request: Request, source: SourceFile, store: Store | None = None
    ) -> None:
        self.toolkit = toolkit
        self._asked = request
        self.source = source
        #: Its paths are relative to this.
        self.folder = os.getcwd()
        #: Until it is, the route is the one that the file asks for, and warps have 32 lanes.
        self.is_settled = bool(request.route)
        with_torch = bool(pytorch.include_folder(request))
        request = request._replace(route=asked(request, toolkit.settings, with_torch))
        if request.route != "port" and source.language != "hip" and not request.no_toolkit:
            request = without_switches(request)
        self.request = request = pytorch.adapt(toolkit, request, source)
        #: Pairs of an option, such as -I, and a folder.
        self.folders = self._folders()
        store = store or toolkit.store()
        hides_amd = self.is_cuda and request.route != "port"
        read = partial(store.hiding_amd, with_torch=with_torch) if hides_amd else None
        self.closure = Closure(store, self._search_path(), toolkit.settings.exclude, read)
        for name in request.pre_includes:
            self.closure.add_pre_include(name)
        self.closure.add_source(source.path)
        needs_hip = not self._asked.no_toolkit and any(
            name.startswith(_NEED_HIP_MODE) for name in self.closure.foreign_names
        )
        # A host compiler shows a file no macro of AMD's but torch's, and only clang can hide those.
        must_hide = (
            hides_amd and source.language == "c++" and (needs_hip or with_torch) and self.knows_amd
        )
        self.is_translated = source.language == "cu" or must_hide
        self.in_hip_mode = source.has_device_code or (
            source.language == "c++" and (needs_hip or must_hide)
        )
        self.by_host_clang = not self.in_hip_mode and host_clang.suits(
            request, source, self.closure
        )

    def on(self, route: str, warp: str = "cuda") -> Unit:
        """Return the file with its route and warp mode settled."""
        request = self._asked._replace(route=route, warp=warp)
        if route != self.request.route:
            return Unit(self.toolkit, request, self.source, self.closure.store)
        unit = copy.copy(self)
        unit._asked, unit.request = request, self.request._replace(warp=warp)
        unit.is_settled = True
        vars(unit).pop("macros", None)
        return unit

    @cached_property
    def settings(self) -> Settings:
        """The toolkit's, with the route that was taken and the capability that was called for."""
        settings = self.toolkit.settings
        number = settings.cuda_arch_macro
        if settings.compute_capability == "auto":
            number = capability.claimed(self.request, number)
        route = "port" if self.request.route == "port" else "cuda"
        version = f"{number // 100}.{number // 10 % 10}"
        return dataclasses.replace(settings, route=route, compute_capability=version)

    def with_named_compiler(self) -> Unit:
        request = self._asked._replace(any_host_compiler=False)
        return Unit(self.toolkit, request, self.source, self.closure.store)

    @cached_property
    def options(self) -> list[str]:
        """The compiler and its options, less macros and paths."""
        if self.by_host_clang:
            return host_clang.options(self.toolkit, self.request)
        if not self.in_hip_mode:
            return flags.for_host(self.request, self.source.language)
        options = flags.for_clang(self.toolkit, self.request, self.source.language == "cu")
        if flags.uses_openmp(self.request):
            options += openmp.options(self.toolkit)
        return options if self.source.has_device_code else [*options, "--cuda-host-only"]

    @cached_property
    def macros(self) -> list[str]:
        macros = flags.macros(self.request)
        if not self.is_cuda:
            return macros
        is_native = self.request.warp == "native"
        macros.append(f"-DHIPBUILD_WARP_NATIVE={int(is_native)}")
        macros.append(f"-DHIPBUILD_PORT={int(self.request.route == 'port')}")
        if self.request.route == "port" and not self.in_hip_mode:
            macros.insert(0, "-D__HIP_PLATFORM_AMD__=1")
        if is_native and not self._has_wide_waves:
            macros.append("-DHIPBUILD_HOST_WAVE_SIZE=32")
        if self.settings.capability != self.toolkit.settings.capability:
            macros.append(f"-DHIPBUILD_COMPUTE_CAPABILITY={self.settings.cuda_arch_macro}")
        return macros

    @property
    def _has_wide_waves(self) -> bool:
        return any(targets.wave_size(arch) == 64 for arch in self.toolkit.settings.arch)

    def agreement(self) -> list[str]:
        """Return the options with which the object tells the others how it was built."""
        route, facts = self.request.route, []
        if self.uses_warps and self.source.language == "cu" and self._has_wide_waves:
            facts.append(f"-DHIPBUILD_HAS_WARPS={64 if self.request.warp == 'native' else 32}")
        headers = (file for path, file in self.closure.files.items() if path != self.source.path)
        if route != "cuda" and any(header.knows_amd for header in headers):
            facts.append(f"-DHIPBUILD_HAS_BRANCHES={1 + (route == 'port')}")
        if self.settings.capability != self.toolkit.settings.capability:
            facts.append("-DHIPBUILD_CLAIMS_CAPABILITY")
        header = f"{self.toolkit.include}/hipbuild/agreement.h"
        return [*facts, "-include", header] if facts and self.is_cuda else []

    @property
    def knows_amd(self) -> bool:
        """Whether the route can make a difference to the file."""
        return any(file.knows_amd for file in self.closure.files.values())

    @property
    def uses_warps(self) -> bool:
        return any(finding.code == widths.CODE for _, finding in self.closure.findings())

    @property
    def is_cuda(self) -> bool:
        """Whether the file gets the toolkit. A .hip file is compiled as hipcc would compile it."""
        return self.source.language != "hip" and not self.request.no_toolkit

    @property
    def language(self) -> str:
        return "hip" if self.in_hip_mode else self.source.language

    @property
    def prelude(self) -> list[str]:
        if not self.is_cuda:
            return []
        name = "prelude.h" if self.source.has_device_code else "host_prelude.h"
        return [f"{self.toolkit.include}/hipbuild/{name}"]

    def command(self, prelude: Sequence[str] | None = None) -> list[str]:
        """Return the command that reads the file, without an action or an output."""
        pre_includes = [*(self.prelude if prelude is None else prelude)]
        own = self.closure.files.values() if self.source.has_device_code else ()
        of_ptx = []
        if any(Feature.PTX in file.features for file in own):
            pre_includes.append(f"{self.toolkit.include}/hipbuild/ptx.h")
            if not any(Feature.ARRIVAL in file.features for file in own):
                of_ptx.append("-DHIPBUILD_PTX_NO_ARRIVE")
        return [
            *self.options,
            *self.macros,
            *of_ptx,
            *flatten(self.folders),
            *flatten(("-include", name) for name in (*pre_includes, *self.request.pre_includes)),
            *self.path_maps,
            *("-x", self.language, _as_operand(self.source.path)),
        ]

    @cached_property
    def path_maps(self) -> list[str]:
        """Options that keep the toolkit's path and pip's temporary ones out of the object."""
        names = self._places.items()
        return [f"-ffile-prefix-map={path}={name}" for path, name in names if "=" not in path]

    def digest(self) -> str:
        """Stand for the command and the project's files, alike in any temporary folder."""
        has_debug_info = any(re.match(r"-g(?!0|pu)", option) for option in self.options)
        here = f"-fdebug-prefix-map={os.getcwd()}=."
        words = [word for word in self.command() if word != here and word not in self.path_maps]
        words += self.closure.files
        if has_debug_info and here not in self.options:
            words.append(os.getcwd())
        # A record cannot tell which of its two spellings led the compiler to such a folder.
        relative, absolute = self._named_folders
        words += sorted(relative.keys() & absolute.keys())
        return files.digest(
            self.toolkit.digest,
            [portable.spelling(word, self._places) for word in words],
            [file.digest for file in self.closure.files.values()],
            self.agreement()[:-1],
            (self.request.coherent_loads, self.request.coherent_stores),
            flags.uses_openmp(self.request) and flags.host_compiler(self.request),
        )

    def as_given(self, observed: Record) -> Record:
        """The overlay makes every path absolute, but another project must check its own files."""
        relative, absolute = self._named_folders
        return observed.moved(relative | absolute) if self.is_translated else observed

    def with_own_files(self, observed: Record) -> Record:
        """Complete the record of a compiler that read translations in place of the originals."""
        originals = self.closure.store.stamps(self.closure.files)
        return self.as_given(observed).plus(Present(self.toolkit.cache).of_files(originals))

    @cached_property
    def _named_folders(self) -> tuple[dict[str, str], dict[str, str]]:
        """How the command spells its folders, for the relative and for the absolute ones."""
        toolkit = self.toolkit
        folders = [os.path.dirname(self.source.path) or ".", *(path for _, path in self.folders)]
        folders += *toolkit.compiler.system_folders, str(toolkit.rocm.root), str(toolkit.root)
        relative = {os.path.abspath(path): path for path in folders if not os.path.isabs(path)}
        absolute = {path: path for path in map(os.path.normpath, filter(os.path.isabs, folders))}
        return relative if os.getcwd() in absolute else {os.getcwd(): "."} | relative, absolute

    @property
    def places(self) -> dict[str, str]:
        """Folders that are elsewhere in another build of the same object, with lasting names."""
        return {path: name for name, path in self.places_back.items()}

    @property
    def places_back(self) -> dict[str, str]:
        return {f"<{name}>": path for path, name in self._places.items()}

    def portable_output(self, output: str) -> str:
        return portable.spelling(output, self._places)

    @cached_property
    def _places(self) -> dict[str, str]:
        paths = [os.getcwd(), self.source.path, *(folder for _, folder in self.folders)]
        return {**portable.temporary_folders(paths), str(self.toolkit.root): "cuda"}

    def _folders(self) -> list[tuple[str, str]]:
        request, toolkit = self.request, self.toolkit
        own = [str(toolkit.include)] if self.is_cuda else []
        if not toolkit.rocm.is_system and not request.no_toolkit:
            own.append(str(toolkit.rocm.include))
        return [
            *(("-iquote", folder) for folder in request.quote_dirs),
            *(("-I", folder) for folder in self._usable(request.include_dirs)),
            *(("-isystem", folder) for folder in (*own, *self._usable(request.system_dirs))),
        ]

    def _usable(self, folders: Iterable[str]) -> list[str]:
        """Leave out the folders whose headers would hide the toolkit's."""
        standard = {str(self.toolkit.rocm.include.resolve()), "/usr/include"}
        return [
            folder
            for folder in dict.fromkeys(folders)
            if os.path.realpath(folder) not in standard
            and not search.is_nvidia_toolkit(folder)
            and not os.path.exists(os.path.join(folder, "hipbuild", "prelude.h"))
        ]

    def _search_path(self) -> SearchPath:
        toolkit = self.toolkit
        ours = (
            str(toolkit.include),
            *([] if toolkit.rocm.is_system else [str(toolkit.rocm.include)]),
        )

        def of(option: str, variable: str = "") -> list[Folder]:
            paths = [path for kind, path in self.folders if kind == option]
            paths += filter(None, os.environ.get(variable, "").split(":"))
            return [
                Folder(path, path.startswith(ours) or search.is_foreign(path)) for path in paths
            ]

        system = of(
            "-isystem", "C_INCLUDE_PATH" if self.source.language == "c" else "CPLUS_INCLUDE_PATH"
        )
        system += [
            Folder(path, True) for path in self.toolkit.compiler.system_folders if _is_private(path)
        ]
        # A folder given both ways keeps only its place among the system's.
        system_paths = {os.path.realpath(folder.path) for folder in system}
        plain = [f for f in of("-I", "CPATH") if os.path.realpath(f.path) not in system_paths]
        return SearchPath(of("-iquote"), plain + system)


def flatten(pairs: Iterable[tuple[str, str]]) -> list[str]:
    return [word for pair in pairs for word in pair]


def _is_private(folder: str) -> bool:
    """Whether a folder that clang searches by default holds only a compiler's own headers."""
    return "/c++/" in folder or "/clang/" in folder


def _as_operand(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path
