"""The compiler's command for a plan."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hipbuild import files
from hipbuild.compiler import flags, host_clang, portable
from hipbuild.compiler.plan import Kind, Plan
from hipbuild.rocm import targets
from hipbuild.translate.rules import Feature


def reading(plan: Plan, in_place_of_prelude: Sequence[str] | None = None) -> list[str]:
    """Return the command that reads the file, without an action or an output."""
    first = list(prelude(plan) if in_place_of_prelude is None else in_place_of_prelude)
    own = plan.closure.files.values() if plan.source.has_device_code else ()
    of_ptx = []
    if any(Feature.PTX in file.features for file in own):
        first.append(f"{plan.toolkit.include}/hipbuild/ptx.h")
        if not any(Feature.ARRIVAL in file.features for file in own):
            of_ptx.append("-DHIPBUILD_PTX_NO_ARRIVE")
    path = plan.source.path
    return [
        *options(plan),
        *macros(plan),
        *of_ptx,
        *flatten(plan.folders),
        *flatten(("-include", name) for name in (*first, *plan.request.pre_includes)),
        *path_maps(plan),
        *("-x", "hip" if plan.kind.in_hip_mode else plan.source.language),
        f"./{path}" if path.startswith(("-", "@")) else path,
    ]


def options(plan: Plan) -> list[str]:
    """Return the compiler and its options, less macros and paths."""
    if plan.kind is Kind.HOST_BY_CLANG:
        return host_clang.options(plan.toolkit, plan.request)
    if plan.kind is Kind.HOST:
        return flags.for_host(plan.request, plan.source.language)
    words = flags.for_clang(plan.toolkit, plan.request, plan.kind is Kind.CUDA)
    return words if plan.source.has_device_code else [*words, "--cuda-host-only"]


def macros(plan: Plan) -> list[str]:
    request, words = plan.request, flags.macros(plan.request)
    if not plan.is_cuda:
        return words
    is_native = request.warp == "native"
    words.append(f"-DHIPBUILD_WARP_NATIVE={int(is_native)}")
    words.append(f"-DHIPBUILD_PORT={int(request.route == 'port')}")
    if request.route == "port" and not plan.kind.in_hip_mode:
        words.insert(0, "-D__HIP_PLATFORM_AMD__=1")
    if is_native and not _has_wide_waves(plan):
        words.append("-DHIPBUILD_HOST_WAVE_SIZE=32")
    if _claims_another_gpu(plan):
        words.append(f"-DHIPBUILD_COMPUTE_CAPABILITY={plan.claimed_arch}")
    return words


def agreement(plan: Plan) -> list[str]:
    """Return the options with which the object tells the others how it was built."""
    request, facts = plan.request, []
    if plan.kind is Kind.CUDA and plan.uses_warps and _has_wide_waves(plan):
        facts.append(f"-DHIPBUILD_HAS_WARPS={64 if request.warp == 'native' else 32}")
    headers = (file for path, file in plan.closure.files.items() if path != plan.source.path)
    if request.route != "cuda" and any(header.knows_amd for header in headers):
        facts.append(f"-DHIPBUILD_HAS_BRANCHES={1 + (request.route == 'port')}")
    if _claims_another_gpu(plan):
        facts.append("-DHIPBUILD_CLAIMS_CAPABILITY")
    header = f"{plan.toolkit.include}/hipbuild/agreement.h"
    # A component gives its own answers among the macros.
    answers = facts or any(macro.startswith("-DHIPBUILD_HAS_") for macro in request.macros)
    return [*facts, "-include", header] if answers and plan.is_cuda else []


def prelude(plan: Plan) -> list[str]:
    name = "prelude.h" if plan.source.has_device_code else "host_prelude.h"
    return [f"{plan.toolkit.include}/hipbuild/{name}"] if plan.is_cuda else []


def path_maps(plan: Plan) -> list[str]:
    """Return the options that keep the toolkit's path and temporary ones out of the object."""
    places = passing_folders(plan).items()
    return [f"-ffile-prefix-map={path}={name}" for path, name in places if "=" not in path]


def passing_folders(plan: Plan) -> dict[str, str]:
    """Return the folders that are elsewhere in another build of the object, with lasting names."""
    paths = [plan.cwd, plan.source.path, *(folder for _, folder in plan.folders)]
    toolkit, cache = str(plan.toolkit.root), str(plan.toolkit.cache.root)
    # A component's generated headers move with the cache, and with each version of hipbuild.
    by_area = {
        folder.removeprefix(f"{cache}/").partition("/")[0]: folder
        for _, folder in plan.folders
        if folder.startswith(f"{cache}/") and not files.is_under(folder, toolkit)
    }
    generated = {folder: area for area, folder in by_area.items()}
    return {**portable.temporary_folders(paths), **generated, toolkit: "cuda"}


def flatten(pairs: Iterable[tuple[str, str]]) -> list[str]:
    return [word for pair in pairs for word in pair]


def _has_wide_waves(plan: Plan) -> bool:
    return any(targets.wave_size(arch) == 64 for arch in plan.toolkit.settings.arch)


def _claims_another_gpu(plan: Plan) -> bool:
    return plan.claimed_arch != plan.toolkit.settings.cuda_arch_macro
