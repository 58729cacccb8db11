"""Which AMD GPUs to compile for, and what each can do."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from hipbuild.errors import HipBuildError, did_you_mean

_TOPOLOGY = Path("/sys/class/kfd/kfd/topology/nodes")
_RENDER_NODES = Path("/dev/dri")
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
_TARGET = re.compile(r"gfx[0-9][0-9a-z-]+(:(xnack|sramecc)[+-])*")
_EXAMPLE = "HIPBUILD_ARCH=gfx942 (MI300) or gfx1100 (RX 7900)"


class MatrixCores(IntEnum):
    NONE = 0
    CDNA2 = 1
    CDNA3 = 2
    RDNA3 = 3
    RDNA4 = 4


ON_ALL_CORES = {"f16", "bf16", "s8", "e4m3", "e5m2"}
#: The types of PTX that hipbuild multiplies on them.
MATRIX_TYPES: dict[MatrixCores, set[str]] = {
    MatrixCores.NONE: set(),
    **dict.fromkeys((MatrixCores.CDNA2, MatrixCores.CDNA3), ON_ALL_CORES | {"tf32", "f64"}),
    **dict.fromkeys((MatrixCores.RDNA3, MatrixCores.RDNA4), ON_ALL_CORES | {"u8"}),
}


class Family(NamedTuple):
    """What some GPUs have in common. Headers get each field as `HIPBUILD_GPU_FIELD`.

    The defaults ask for no optional instruction, so they serve a GPU that is in no row.
    """

    wave_size: int = 32
    #: The bytes that one block may have.
    shared_memory: int = 64 * 1024
    has_textures: bool = True
    #: The order of magnitude by which float is faster than double. It goes by generation alone.
    double_slowdown: int = 32
    #: Of the real-time clock.
    nanoseconds_per_tick: int = 10
    #: Whether the counter that the compiler reads for cycles can be a register of 20 bits.
    has_short_cycle_counter: bool = False
    has_memtime: bool = False
    #: From float to bfloat16, in one instruction.
    has_bf16_conversion: bool = False
    #: Atomic addition to pairs of half and of bfloat16.
    has_packed_atomics: bool = False
    #: Conversions to the 8-bit formats that NVIDIA uses.
    has_ocp_fp8: bool = False
    has_mixed_sign_dot: bool = False
    #: Whether an instruction must wait for earlier results with s_waitcnt_depctr, and not s_nop.
    needs_dependency_wait: bool = False
    matrix_cores: MatrixCores = MatrixCores.NONE


USUAL = Family()
_GCN = Family(wave_size=64, has_memtime=True)
_GFX9 = _GCN._replace(double_slowdown=2)
_VEGA = _GFX9._replace(nanoseconds_per_tick=40)
_CDNA3 = _GFX9._replace(has_textures=False, matrix_cores=MatrixCores.CDNA3)
_GFX11 = Family(has_short_cycle_counter=True, has_mixed_sign_dot=True, needs_dependency_wait=True)
_GFX12 = Family(has_packed_atomics=True, has_ocp_fp8=True, has_mixed_sign_dot=True)

#: A processor has the row that names it, or else that of its generation, or else `USUAL`.
FAMILIES: dict[tuple[str, ...] | tuple[int, ...], Family] = {
    ("gfx900", "gfx906", "gfx908"): _VEGA,
    ("gfx90a",): _VEGA._replace(matrix_cores=MatrixCores.CDNA2),
    ("gfx940", "gfx941", "gfx9-4-generic"): _CDNA3,
    ("gfx942",): _CDNA3._replace(has_packed_atomics=True),
    ("gfx950",): _CDNA3._replace(
        shared_memory=160 * 1024,
        has_bf16_conversion=True,
        has_packed_atomics=True,
        has_ocp_fp8=True,
    ),
    # Later members of these two generations have other matrix instructions.
    (*(f"gfx11{kind}{step}" for kind in "05" for step in "0123"), "gfx11-generic"): _GFX11._replace(
        matrix_cores=MatrixCores.RDNA3
    ),
    ("gfx1200", "gfx1201", "gfx12-generic"): _GFX12._replace(matrix_cores=MatrixCores.RDNA4),
    (6, 7, 8): _GCN,
    (9,): _GFX9,
    (10,): Family(has_short_cycle_counter=True, has_memtime=True),
    (11,): _GFX11,
    (12,): _GFX12,
}
_FAMILY_OF = {member: row for members, row in FAMILIES.items() for member in members}

# The processors that run each generic target's code.
_GENERIC = {
    "gfx9-generic": "gfx90[02469c]",
    "gfx9-4-generic": "gfx94[012]|gfx950",
    "gfx10-1-generic": r"gfx101\d",
    "gfx10-3-generic": r"gfx103\d",
    "gfx11-generic": r"gfx11[05]\d",
    "gfx12-generic": r"gfx120\d",
}

#: Every ROCm knows it, so a compiler can be tried before a target is chosen.
KNOWN_TO_ALL = "gfx90a"
#: Stands for the GPUs whose waves are wider than CUDA's warps.
WIDE_EXAMPLE = "gfx942"

# Only for suggestions. The compiler decides what exists, so a new GPU needs no new hipbuild.
PRODUCTS = {
    "gfx906": "MI50",
    "gfx908": "MI100",
    "gfx90a": "MI250",
    "gfx942": "MI300",
    "gfx950": "MI350",
    "gfx1030": "RX 6800",
    "gfx1100": "RX 7900",
    "gfx1101": "RX 7800",
    "gfx1102": "RX 7600",
    "gfx1151": "Ryzen AI Max",
    "gfx1200": "RX 9060",
    "gfx1201": "RX 9070",
}


class Gpu(NamedTuple):
    hardware: str
    #: What ROCm's runtime takes it for, and so loads code for.
    target: str
    #: The variable that says so, if any.
    override: str


def gpus(topology: Path | None = None) -> list[Gpu]:
    """Return this machine's GPUs, as the kernel driver reports them and the runtime sees them."""
    nodes = []
    paths = (topology or _TOPOLOGY).glob("[0-9]*/properties")
    for path in sorted(paths, key=lambda path: int(path.parent.name)):
        try:
            pairs = re.findall(r"^(\w+) (\d+)", path.read_text(), re.MULTILINE)
        except PermissionError:  # A container sees the nodes of GPUs that it was not given.
            continue
        nodes.append({name: int(value) for name, value in pairs})
    # The runtime numbers the nodes that it can open, CPUs too. A container that was given no GPU
    # at all may still be building for this machine.
    given = [n for n in nodes if (_RENDER_NODES / f"renderD{n.get('drm_render_minor')}").exists()]
    nodes = [n for n in nodes if not given or n in given or not n.get("gfx_target_version")]
    found = []
    for index, node in enumerate(nodes):
        if number := node.get("gfx_target_version"):
            hardware = _name(number // 10000, number // 100 % 100, number % 100)
            override = next((v for v in (f"{OVERRIDE}_{index}", OVERRIDE) if v in os.environ), "")
            found.append(Gpu(hardware, overridden_by(override) if override else hardware, override))
    return found


def overridden_by(variable: str) -> str:
    """Return the target that one of the runtime's variables names."""
    value = os.environ[variable]
    if match := re.fullmatch(r"\.".join([r"\s*\+?([0-9]+)"] * 3), value):
        major, minor, stepping = map(int, match.groups())
        if major < 64 and max(minor, stepping) < 256:
            return _name(major, minor, stepping)
    raise HipBuildError(
        f"{variable} cannot be {value!r}; with that, ROCm's runtime finds no GPU",
        "Unset it, or give three numbers, such as 10.3.0 for gfx1030 or 9.0.10 for gfx90a.",
    )


def _name(major: int, minor: int, stepping: int) -> str:
    return f"gfx{major}{minor:x}{stepping:x}"


def present(topology: Path | None = None) -> tuple[str, ...]:
    """Return the targets that code must have to run on this machine's GPUs."""
    return tuple(dict.fromkeys(gpu.target for gpu in gpus(topology)))


def resolve(requested: Sequence[str]) -> tuple[str, ...]:
    """Return the targets that the setting `arch` stands for."""
    targets: list[str] = []
    for name in requested or ["native"]:
        if name != "native":
            if not _TARGET.fullmatch(name):
                raise unknown(name, "an AMD GPU target")
            targets.append(name)
        elif found := present():
            targets += found
        else:
            asked = "the target is `native`" if requested else "no AMD GPU target is set"
            raise HipBuildError(
                f"{asked}, and no AMD GPU was found", f"Set one, for example {_EXAMPLE}."
            )
    return tuple(dict.fromkeys(targets))


def family(target: str) -> Family:
    processor = target.partition(":")[0]
    # A name ends in a minor version and a stepping of one character each, or is a generic one.
    number = processor.partition("-")[0] if "-" in processor else processor[:-2]
    generation = int(number[3:]) if number[3:].isdecimal() else 0
    return _FAMILY_OF.get(processor) or _FAMILY_OF.get(generation, USUAL)


def spans(generic: str, processor: str) -> bool:
    return generic in _GENERIC and bool(re.fullmatch(_GENERIC[generic], processor))


def wave_size(target: str) -> int:
    return family(target).wave_size


def described(target: str) -> str:
    """Return a target with the product that it is sold as, if that is known."""
    product = PRODUCTS.get(target.partition(":")[0])
    return f"{target} ({product})" if product else target


def unknown(name: str, what: str) -> HipBuildError:
    """Describe a target that cannot be used; `what` is what it failed to be."""
    processor = name.partition(":")[0]
    if processor in PRODUCTS and processor == name:
        remedy = "It needs a newer ROCm. Set HIPBUILD_ROCM_PATH to one, or change HIPBUILD_ARCH."
    else:
        plain = processor.upper().replace(" ", "")
        sold_as = [gfx for gfx, sold in PRODUCTS.items() if plain.startswith(sold.replace(" ", ""))]
        hint = did_you_mean(sold_as[0] if sold_as else processor.lower(), PRODUCTS)
        remedy = f"{hint}Set, for example, {_EXAMPLE}."
    return HipBuildError(f"{name} is not {what}", remedy)
