"""Which AMD GPUs to compile for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from hipbuild.errors import HipBuildError, did_you_mean

_TOPOLOGY = Path("/sys/class/kfd/kfd/topology/nodes")
_TARGET = re.compile(r"gfx[0-9][0-9a-z-]+(:(xnack|sramecc)[+-])*")
_EXAMPLE = "HIPBUILD_ARCH=gfx942 (MI300) or gfx1100 (RX 7900)"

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


def present(topology: Path = _TOPOLOGY) -> tuple[str, ...]:
    """Return the targets of this machine's GPUs, as the kernel driver reports them."""
    found = []
    for node in sorted(topology.glob("*/properties")):
        try:
            match = re.search(r"^gfx_target_version ([1-9]\d*)", node.read_text(), re.MULTILINE)
        except PermissionError:  # A container sees the nodes of GPUs that it was not given.
            continue
        if match:
            number = int(match[1])
            found.append(f"gfx{number // 10000}{number // 100 % 100:x}{number % 100:x}")
    return tuple(dict.fromkeys(found))


def resolve(requested: Sequence[str]) -> tuple[str, ...]:
    """Return the targets that the setting `arch` stands for."""
    targets: list[str] = []
    for name in requested or ["native"]:
        if name != "native":
            if not _TARGET.fullmatch(name):
                raise unknown(name, "an AMD GPU target")
            targets.append(name)
        elif gpus := present():
            targets += gpus
        else:
            asked = "the target is `native`" if requested else "no AMD GPU target is set"
            raise HipBuildError(
                f"{asked}, and no AMD GPU was found", f"Set one, for example {_EXAMPLE}."
            )
    return tuple(dict.fromkeys(targets))


def wave_size(target: str) -> int:
    """Return the lanes of a wave: 64 up to gfx9, and 32 from gfx10."""
    return 32 if re.match(r"gfx1\d", target) else 64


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
