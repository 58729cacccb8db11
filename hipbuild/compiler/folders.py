"""Where a compilation looks for headers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from hipbuild import components, files
from hipbuild.nvcc.request import Request
from hipbuild.shadow import search
from hipbuild.shadow.search import Folder, SearchPath
from hipbuild.toolkit.standin import Toolkit


def named(toolkit: Toolkit, request: Request, is_cuda: bool) -> tuple[tuple[str, str], ...]:
    """Return the folders that the compiler is told of, each after its option."""
    own = [str(toolkit.include)] if is_cuda else []
    if not toolkit.rocm.is_system and not request.no_toolkit:
        own.append(str(toolkit.rocm.include))
    system = _usable(toolkit, request.system_dirs)
    tests = [one.is_own_copy for one in components.ALL if one.is_own_copy]
    copies = [folder for folder in system if any(test(folder) for test in tests)]
    return (
        *(("-iquote", folder) for folder in request.quote_dirs),
        *(("-I", folder) for folder in _usable(toolkit, request.include_dirs)),
        *(("-isystem", folder) for folder in dict.fromkeys((*copies, *own, *system))),
    )


def search_path(toolkit: Toolkit, folders: Sequence[tuple[str, str]], language: str) -> SearchPath:
    """Return the path as the compiler will have it, with the folders that it adds by itself."""
    ours = (str(toolkit.include), *([] if toolkit.rocm.is_system else [str(toolkit.rocm.include)]))

    def of(option: str, variable: str = "") -> list[Folder]:
        paths = [path for kind, path in folders if kind == option]
        paths += filter(None, os.environ.get(variable, "").split(":"))
        return [Folder(path, path.startswith(ours) or search.is_foreign(path)) for path in paths]

    system = of("-isystem", "C_INCLUDE_PATH" if language == "c" else "CPLUS_INCLUDE_PATH")
    system += [Folder(path, True) for path in toolkit.compiler.system_folders if _is_private(path)]
    # A folder given both ways keeps only its place among the system's.
    system_paths = {os.path.realpath(folder.path) for folder in system}
    plain = [f for f in of("-I", "CPATH") if os.path.realpath(f.path) not in system_paths]
    links = [f"{toolkit.root}/{name}" for name in components.BORROWED]
    real = {os.path.realpath(link) for link in links}
    # A build may reach the same headers by another link, or by their real path.
    given = (folder.path for folder in plain + system)
    links += (
        path for path in given if any(files.is_under(os.path.realpath(path), r) for r in real)
    )
    return SearchPath(of("-iquote"), plain + system, borrowed=links)


def _usable(toolkit: Toolkit, folders: Iterable[str]) -> list[str]:
    """Leave out the folders whose headers would hide the toolkit's."""
    standard = {str(toolkit.rocm.include.resolve()), "/usr/include"}
    return [
        folder
        for folder in dict.fromkeys(folders)
        if os.path.realpath(folder) not in standard
        and not search.is_nvidia_toolkit(folder)
        and not os.path.exists(os.path.join(folder, "hipbuild", "prelude.h"))
    ]


def _is_private(folder: str) -> bool:
    """Whether a folder that clang searches by default holds only a compiler's own headers."""
    return "/c++/" in folder or "/clang/" in folder
