"""The record that describes a component. Every field but the first may be left out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hipbuild.cache import Cache
from hipbuild.nvcc.request import Request, SourceFile
from hipbuild.rocm.installation import Installation
from hipbuild.settings import Settings
from hipbuild.translate.rules import Rule


class Table(NamedTuple):
    """A table of API names: `names.tsv`, or `names_SUFFIX.tsv` in the component's folder."""

    suffix: str = ""
    #: Patterns of ROCm's headers that declare its names.
    rocm_headers: tuple[str, ...] = ()
    #: A pattern of the statuses that can be spelled out, as cudaGetErrorName does.
    statuses: str = ""
    #: Without any, a build has no need to read the table.
    has_renames: bool = True


class OptIn(NamedTuple):
    """A macro with which a user accepts ROCm's functions where they give other results."""

    macro: str
    #: Why a name whose treatment is `differs` is refused without it.
    refusal: str
    #: Names of ROCm's that are not used even with it.
    unused: tuple[str, ...] = ()


class Opened(NamedTuple):
    """How to build the library that a program opens by name, with the folder's `symbols.cpp`."""

    #: Headers, between spaces, with the suffix of the table whose functions they declare. With
    #: none, ROCm's library has CUDA's symbols itself.
    units: Mapping[str, str] = {}
    #: What follows `.so.`, if `so_numbers` does not say.
    number: str = ""
    #: A pattern of the symbols that have the same parameters as their `_v2`.
    unchanged: str = ""
    #: A pattern of those that cannot be served with NVIDIA's layout of a struct.
    withheld: str = ""
    #: Whether its functions launch kernels.
    has_kernels: bool = False


class Part(NamedTuple):
    """Headers that a framework's main ones include, and that few files use."""

    headers: tuple[str, ...]
    #: A pattern of the code that is likely to need them.
    mentions: bytes
    #: Whether they give a file without device code overloads of functions that it has anyway.
    serves_host: bool = False


class Abridging(NamedTuple):
    """What a precompiled header may leave out of a framework's headers."""

    #: A pattern of the headers for which that pays.
    entry_points: str
    #: The headers from which lines of `#include` are taken out.
    lists: tuple[str, ...]
    #: Each is left out only together with those before it.
    parts: tuple[Part, ...]
    #: Patterns of the headers of single functions, of a name that one declares, and of a call.
    functions: str
    declaration: bytes
    call: bytes
    #: A pattern of the code that reaches those headers by other names.
    needs_all: bytes


class Surroundings(NamedTuple):
    cache: Cache
    rocm: Installation
    #: Stands for hipbuild's own code.
    version: str


class Reads(NamedTuple):
    """What a source file may read, in any branch."""

    source: str
    #: The paths of the project's files, and of the toolkit's borrowed ones.
    own: Sequence[str]
    borrowed: Sequence[str]
    #: The names of all other headers, whether or not they exist.
    others: Sequence[str]
    toolkit: Path
    settings: Settings


class Component(NamedTuple):
    #: As its users know it, and what AMD has in its place.
    title: str
    counterpart: str = ""
    #: Whether there is no stand-in for it. `counterpart` is then only the nearest.
    is_absent: bool = False
    #: How the names of the headers start that show its use.
    headers: tuple[str, ...] = ()

    # Installing and linking

    #: The packages of ROCm's that it needs, in AMD's repositories and in Debian.
    packages: tuple[str, str] | None = None
    #: For one that is installed apart from the compiler, a header that shows its presence.
    probe: str = ""
    #: ROCm's link name, and CUDA's names for it. ROCm has no archives, so static ones count too.
    rocm_library: str = ""
    links: tuple[str, ...] = ()
    #: Names that builds link without calling them, so that an empty archive serves.
    empty_links: tuple[str, ...] = ()
    is_always_linked: bool = False
    #: What follows `.so.` in each major version of CUDA, if not that version. Empty for none.
    so_numbers: Mapping[int, str] = {}
    #: A pattern of how its symbols start, if not with its first link name or with ROCm's.
    symbols: str = ""
    #: Functions that any use of it begins with. They are how a plain linker can tell such a use.
    entry_points: tuple[str, ...] = ()
    #: A pattern of the link names that programs open while they run.
    opened_as: str = ""
    opened: Opened | None = None

    # The toolkit's headers, beside those in the component's `include` folder

    tables: tuple[Table, ...] = ()
    #: What a function without a counterpart returns.
    not_supported: str = ""
    opt_in: OptIn | None = None
    #: Small headers, between spaces, by the one that holds what they declare.
    forwards: Mapping[str, str] = {}
    #: Is given ROCm's include folder, and returns more headers by their paths.
    generate: Callable[[Path], Mapping[str, str]] | None = None
    #: Returns files that are no headers, by their paths in the toolkit: a text, or a link's target.
    other_files: Callable[[Settings, Installation], Mapping[str, str | Path]] | None = None

    #: Folders of the toolkit that are links into a dependency, with their paths in site-packages.
    #: They hold CUDA source, which is translated like a project's.
    borrowed: Mapping[str, str] = {}
    #: That dependency's name.
    distribution: str = ""

    # Translation, beside the tables

    renames: Mapping[bytes, bytes] = {}
    rules: Mapping[bytes, Rule] = {}
    #: Macros that its rules write, with what each means unless one of its headers redefines it.
    spellings: Mapping[str, str] = {}
    #: The macro in which it gives CUDA's version.
    version_macro: str = ""
    #: Its macros by which code could tell that it is compiled for AMD.
    amd_macros: tuple[str, ...] = ()
    #: For source that is to do without the toolkit: CUDA's headers, between spaces, by ROCm's.
    exported_headers: Mapping[str, str] = {}
    exported_names: Mapping[str, str] = {}

    # Compiling with its own headers

    #: Files by which its include folder is known, whose headers are then not translated.
    marks: tuple[str, ...] = ()
    #: Whether a folder holds a project's own copy. Even with -isystem, that comes first.
    is_own_copy: Callable[[str], bool] | None = None
    #: A folder inside that one, or inside NVIDIA's, which is also put on the search path.
    inner_folder: str = ""
    #: How its paths start in the system's folders, where they are not translated either.
    installed_as: tuple[str, ...] = ()
    #: How its headers start if they are translated, but not edited along with a project.
    unedited: tuple[str, ...] = ()
    #: How the headers start that even a file without device code can read only in HIP mode.
    need_hip_mode: tuple[str, ...] = ()
    #: Patterns of headers, with what each costs to read. The prelude of a .cu file costs 1.
    costs: Mapping[str, float] = {}
    #: A pattern of the headers whose order cannot matter.
    any_order: str = ""
    abridging: Abridging | None = None
    #: A pattern of the headers that clang reads much faster than g++.
    prefer_clang: str = ""
    #: For a framework, which makes a port of any file that has its first mark on the search path.
    #: It is given that folder, and returns the request with all that the framework needs.
    adapt: Callable[[Request, SourceFile, str, Surroundings], Request] | None = None
    #: Returns the request with what a file needs, going by what it reads.
    provide: Callable[[Request, Reads], Request] | None = None
    #: Switches for AMD that a framework's headers need, even where the user's files must not.
    needed_switches: tuple[str, ...] = ()

    #: The name of its folder, which is filled in when it is found.
    name: str = ""

    @property
    def package(self) -> str:
        assert self.packages
        return "{} (AMD's repositories) or {} (Debian, Ubuntu)".format(*self.packages)

    @property
    def link_name(self) -> str:
        return (*self.links, *self.empty_links)[0]

    @property
    def folder(self) -> Path:
        return Path(__file__).with_name(self.name)

    @property
    def remedy(self) -> str:
        """What to do about one that is absent."""
        return (
            f"{self.title} exists only for NVIDIA GPUs. "
            f"Build without it, or port its calls to {self.counterpart}."
        )


def with_static(name: str) -> tuple[str, str]:
    return name, f"{name}_static"


def generated_header(lines: Iterable[str]) -> str:
    start = ["// Generated by hipbuild.", "#pragma once", "#pragma GCC system_header"]
    return "\n".join([*start, *lines, ""])
