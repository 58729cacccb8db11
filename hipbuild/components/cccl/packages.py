"""The CMake packages of CCCL, where NVIDIA's toolkit has them."""

from __future__ import annotations

from pathlib import Path

from hipbuild.settings import Settings

_PACKAGES = ("cccl", "cub", "libcudacxx", "thrust")
# CCCL's files find its headers by a relative path, which has to start from where they really are.
_FORWARD = """\
get_filename_component(_hipbuild_cccl "${{CMAKE_CURRENT_LIST_DIR}}" REALPATH)
get_filename_component(_hipbuild_cccl "${{_hipbuild_cccl}}/../../../share/cccl" ABSOLUTE)
get_filename_component(_hipbuild_cccl "${{_hipbuild_cccl}}" REALPATH)
if(EXISTS "${{_hipbuild_cccl}}/lib/cmake/{name}")
  include("${{_hipbuild_cccl}}/lib/cmake/{name}")
else()
  set(PACKAGE_VERSION_UNSUITABLE TRUE)
endif()
"""


def files(settings: Settings) -> dict[str, str | Path]:
    """Return texts and links by their paths in the toolkit."""
    names = [f"{one}/{one}-config{part}.cmake" for one in _PACKAGES for part in ("", "-version")]
    found: dict[str, str | Path] = {f"lib64/cmake/{n}": _FORWARD.format(name=n) for n in names}
    if settings.cuda.major >= 13:
        found["include/cccl"] = Path("../share/cccl/include")
    return found
