"""What an object is looked up by, and how its record is spelled so that others can share it."""

from __future__ import annotations

import os
import re

from hipbuild import files
from hipbuild.compiler import commands, flags, own_code, portable
from hipbuild.compiler.plan import Plan
from hipbuild.record import facts
from hipbuild.record.facts import Present, Record

_SEARCHED = ("PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "LD_PRELOAD")
_WITH_PATH = re.compile(r"(?!-f\w+-prefix-map=)(?:-[\w-]*=?)?(/.*)", re.DOTALL)


def of_source(plan: Plan) -> str:
    """Stand for the command and the translated files, alike in any temporary folder.

    The compiler and all that it reads besides, the toolkit's headers too, are in the record.
    """
    request, settings, places = plan.request, plan.toolkit.settings, commands.passing_folders(plan)
    command, here = commands.reading(plan), f"-fdebug-prefix-map={plan.cwd}=."
    unwanted = {here, *commands.path_maps(plan)}
    words = [*(word for word in command if word not in unwanted), *plan.closure.files]
    if here not in command and any(re.match(r"-g(?!0|pu)", word) for word in command):
        words.append(plan.cwd)
    # A record cannot tell which of its two spellings led the compiler to such a folder.
    relative, absolute = _named_folders(plan)
    words += sorted(relative.keys() & absolute.keys())
    return files.digest(
        own_code.digest(plan.toolkit.cache, plan.toolkit.version),
        [portable.spelling(word, places) for word in (*words, *commands.agreement(plan))],
        [file.digest for file in plan.closure.files.values()],
        (settings.cuda_version, settings.compute_capability, settings.matrix_cores),
        (request.coherent_loads, request.coherent_stores, request.most_registers),
        flags.uses_openmp(request) and flags.host_compiler(request),
    )


def of_object(plan: Plan, name: str) -> str:
    # Relocatable code is linked by its key, so like files in two folders must not share one.
    words = [name, plan.cwd] if plan.request.relocatable else [name]
    places = commands.passing_folders(plan)
    return files.digest(of_source(plan), [portable.spelling(word, places) for word in words])


def as_given(plan: Plan, observed: Record) -> Record:
    """Make sure that another copy of the project checks its own files, and not this one's."""
    relative, absolute = _named_folders(plan)
    respelled = observed.moved(relative | absolute)
    if plan.kind.is_translated:
        return respelled  # The overlay made every path absolute.
    if respelled.facts == observed.facts:
        return observed
    # Something that the command does not show, such as a wrapper, has worked these paths out.
    return observed.plus(Present(plan.toolkit.cache).of([facts.FOLDER]))


def with_own_files(plan: Plan, observed: Record) -> Record:
    """Complete the record of a compiler that read translations in place of the originals."""
    originals = plan.closure.store.stamps(plan.closure.files)
    return as_given(plan, observed).plus(Present(plan.toolkit.cache).of_files(originals))


def names_its_folder(plan: Plan, code: bytes) -> bool:
    """Whether an object spells the current folder, other than in a path that the command has."""
    here = os.fsencode(plan.cwd)
    named = tuple(
        path for path in map(os.fsencode, _named_folders(plan)[1]) if path.startswith(here)
    )
    return any(not code.startswith(named, m.start()) for m in re.finditer(re.escape(here), code))


def moves(plan: Plan) -> tuple[dict[str, str], dict[str, str]]:
    """Return how to respell folders in what is kept for other builds, and in what was kept."""
    back = {f"<{name}>": path for path, name in commands.passing_folders(plan).items()}
    return {path: name for name, path in back.items()}, back


def _named_folders(plan: Plan) -> tuple[dict[str, str], dict[str, str]]:
    """Return how the command spells its folders, for the relative and for the absolute ones."""
    toolkit = plan.toolkit
    folders = [os.path.dirname(plan.source.path) or ".", *(path for _, path in plan.folders)]
    folders += (folder.path for folder in plan.closure.search.folders)
    folders += (m[1] for word in commands.options(plan) if (m := _WITH_PATH.fullmatch(word)))
    folders += *toolkit.compiler.system_folders, str(toolkit.rocm.root), str(toolkit.root)
    relative = {os.path.abspath(path): path for path in folders if not os.path.isabs(path)}
    folders += (path for name in _SEARCHED for path in os.environ.get(name, "").split(":"))
    absolute = {path: path for path in map(os.path.normpath, filter(os.path.isabs, folders))}
    return {plan.cwd: "."} | relative, absolute
