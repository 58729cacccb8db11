"""What including a header means for a port."""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path

from hipbuild import toolkit
from hipbuild.toolkit import libraries
from hipbuild.toolkit.aliases import alias_headers
from hipbuild.toolkit.components import COMPONENTS, Component
from hipbuild.toolkit.forwarding import forwarding_headers

# Headers that come with NVIDIA's toolkit. Projects have files called cuda_*.h and cuda/*.h too.
_NVIDIA = re.compile(
    r"(?:cub|cooperative_groups|crt|nvtx3|thrust/system/cuda)/.*|(?:cuda|nv)/[\w/]+"
    r"|cuda_(?:fp4|fp6|occupancy|stdint|awbarrier_helpers|pipeline_helpers)\.h(?:pp)?"
    r"|cuda_(?:egl|vdpau|d3d\d+)_interop\.h|cuda(?:E?GL|VDPAU|D3D\d+)(?:Typedefs)?\.h"
    r"|nv(?:vm|JitLink|PTXCompiler|Fatbin|_decode|perf_\w+)\.h|nvfunctional"
)
_GUARD = "Put the code that uses it under #ifndef USE_ROCM and define that, or do without it."


@functools.cache
def _provided() -> dict[str, str]:
    """Return the stand-in toolkit's headers, with the text of those that are generated."""
    folder = Path(toolkit.__file__).with_name("include")
    written = (str(path.relative_to(folder)) for path in folder.rglob("*"))
    # Which headers there are does not depend on the ROCm, so none is given.
    return dict.fromkeys(written, "") | alias_headers(Path(os.devnull)) | forwarding_headers()


def absent(header: str) -> str | None:
    """Say what to do about a header of NVIDIA's that a build will not find."""
    if remedy := libraries.missing_header(header):
        return remedy
    return _GUARD if _NVIDIA.fullmatch(header) and header not in _provided() else None


def unusable(header: str) -> str | None:
    """Say what to do about a header that is absent, or that holds only an #error."""
    text = _provided().get(header, "") if _NVIDIA.fullmatch(header) else ""
    if refusal := re.match(r'#error ".*?: (.*)"', text):
        return f"{refusal[1][0].upper()}{refusal[1][1:]}."
    return absent(header)


def component(header: str) -> Component | None:
    return next((one for one in COMPONENTS if header.startswith(one.used_by)), None)
