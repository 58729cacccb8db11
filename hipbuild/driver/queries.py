"""What nvcc prints about itself. Builds parse this, so its form is NVIDIA's."""

from __future__ import annotations

from hipbuild import __version__
from hipbuild.toolkit.standin import Toolkit

_ARCHITECTURES = (50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90)


def answer(toolkit: Toolkit, query: str) -> str:
    if query in ("architectures", "codes"):
        prefix = "compute" if query == "architectures" else "sm"
        return "\n".join(f"{prefix}_{number}" for number in _ARCHITECTURES)
    version = toolkit.settings.cuda_version
    identity = (
        f"This is hipbuild's stand-in, which compiles for {', '.join(toolkit.settings.arch)} "
        "with ROCm."
    )
    if query == "help":
        from hipbuild.nvcc.options import OPTIONS

        accepted = (option for option in OPTIONS if option.long and not option.refusal)
        lines = (f"--{o.long}" + (f"  (-{o.short})" if o.short else "") for o in accepted)
        architectures = ",".join(f"'compute_{n}','sm_{n}'" for n in _ARCHITECTURES)
        usage = "Usage  : nvcc [options] <inputfile>"
        return "\n".join([identity, usage, "", *lines, "", f"Architectures: {architectures}"])
    # As many lines as nvcc prints, with no other number before the version: some builds count.
    return (
        "nvcc: NVIDIA (R) Cuda compiler driver\n"
        f"{identity}\n"
        "It is not NVIDIA's compiler.\n"
        f"Cuda compilation tools, release {version}, V{version}.0\n"
        f"Build cuda_{version}.r{version}/hipbuild_{__version__.replace('.', '_')}"
    )
