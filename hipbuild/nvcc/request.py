"""What one nvcc command line asks for."""

from __future__ import annotations

import os
from typing import NamedTuple

LANGUAGES = {
    ".cu": "cu",
    ".hip": "hip",
    ".c": "c",
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++", ".C", ".cp", ".CPP"), "c++"),
}


class SourceFile(NamedTuple):
    path: str
    language: str

    @property
    def has_device_code(self) -> bool:
        return self.language in ("cu", "hip")


class Request(NamedTuple):
    mode: str = "link"
    query: str = ""
    sources: tuple[SourceFile, ...] = ()
    output: str = ""
    output_folder: str = ""

    dependencies: str = ""
    depfile: str = ""
    depfile_target: str = ""
    phony_targets: bool = False

    macros: tuple[str, ...] = ()
    quote_dirs: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    system_dirs: tuple[str, ...] = ()
    pre_includes: tuple[str, ...] = ()

    host_compiler: str = ""
    host_flags: tuple[str, ...] = ()
    standard: str = ""

    device_flags: tuple[str, ...] = ()
    precise_division: bool = True
    precise_root: bool = True
    relocatable: bool = False
    per_thread_stream: bool = False
    warp: str = ""
    no_toolkit: bool = False
    any_host_compiler: bool = False

    # Sources, objects, libraries and linker options, in the order given.
    link_items: tuple[str, ...] = ()
    library_dirs: tuple[str, ...] = ()
    link_kind: str = ""
    no_device_link: bool = False
    archiver: str = "ar"
    run_arguments: tuple[str, ...] = ()

    verbose: bool = False
    dry_run: bool = False

    def output_for(self, source: SourceFile, suffix: str) -> str:
        """Return where the result of compiling one source goes."""
        stem = os.path.splitext(os.path.basename(source.path))[0]
        return self.placed(self.output or stem + suffix)

    def placed(self, name: str) -> str:
        return os.path.join(self.output_folder, name)
