"""What nvcc prints about itself. Builds parse this, so its form is NVIDIA's."""

from __future__ import annotations

import os
import re

from hipbuild import __version__
from hipbuild.nvcc import capability
from hipbuild.nvcc.request import Request
from hipbuild.toolkit.standin import Toolkit

# With one of these, gcc or clang prints its answer and reads no input.
_HOST_QUESTION = re.compile(
    r"-dump(version|fullversion|machine|specs)|--version|--?print-[\w=.+-]+|--help(=.*)?"
    r"|--target-help"
)


def for_host_compiler(request: Request) -> list[str]:
    """Return the command that answers a question such as `nvcc .c -Xcompiler -dumpversion`.

    nvcc demands an input, which need not exist.
    """
    is_asked = any(map(_HOST_QUESTION.fullmatch, request.host_flags)) or (
        "-v" in request.host_flags
        and request.sources
        and not any(os.path.exists(source.path) for source in request.sources)
    )
    if not is_asked or not request.link_items or request.dry_run:
        return []
    compiler = request.host_compiler or os.environ.get("NVCC_CCBIN") or "gcc"
    return [f"{compiler}/gcc" if os.path.isdir(compiler) else compiler, *request.host_flags]


def answer(toolkit: Toolkit, query: str) -> str:
    cuda = toolkit.settings.cuda
    if query in ("architectures", "codes"):
        prefix = "compute" if query == "architectures" else "sm"
        return "\n".join(f"{prefix}_{number}" for number in capability.known(cuda))
    version = toolkit.settings.cuda_version
    identity = (
        f"This is hipbuild's stand-in, which compiles for {', '.join(toolkit.settings.arch)} "
        "with ROCm."
    )
    if query == "help":
        from hipbuild.nvcc.options import OPTIONS

        accepted = (option for option in OPTIONS if option.long and not option.refusal)
        lines = (f"--{o.long}" + (f"  (-{o.short})" if o.short else "") for o in accepted)
        forms = [form for n in capability.known(cuda) for form in capability.variants(n, cuda)]
        values = [f"{kind}_{form}" for kind in ("compute", "lto", "sm") for form in forms]
        allowed = ",".join(
            f"'{value}'" for value in sorted([*values, "all", "all-major", "native"])
        )
        architectures = f"--gpu-architecture\n        Allowed values for this option:  {allowed}."
        usage = "Usage  : nvcc [options] <inputfile>"
        return "\n".join([identity, usage, "", *lines, "", architectures])
    # As many lines as nvcc prints, with no other number before the version: some builds count.
    return (
        "nvcc: NVIDIA (R) Cuda compiler driver\n"
        f"{identity}\n"
        "It is not NVIDIA's compiler.\n"
        f"Cuda compilation tools, release {version}, V{version}.0\n"
        f"Build cuda_{version}.r{version}/hipbuild_{__version__.replace('.', '_')}"
    )
