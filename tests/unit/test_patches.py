"""Patches to ROCm's headers stay in their folder."""

import re
from collections import Counter
from pathlib import Path

import pytest

from hipbuild import components
from hipbuild.toolkit import headers, patches

FOLDER = Path(patches.__file__).parent
ROCMS = r"(?:hip(?!build)\w*|roc\w+|rccl|thrust)/"
PRIVATE = rf"__clang_|{ROCMS}(?:\w+/)*(?:\w*detail|backend|internal)/"
SIGNS = {
    "continues ROCm's header": r"#\s*include_next|#\s*include <hipbuild/rocm-include/",
    "reads a private header": rf"#\s*include <(?:{PRIVATE})",
    "takes an include guard": r"#\s*define\s+_*(?:HIP(?!BUILD)|ROC|THRUST|CLANG)\w*_H(?:PP)?_*$",
}
# This is the only header with HIP's qualifiers and nothing else, and it is read as it stands.
QUALIFIERS = "#include <hip/amd_detail/host_defines.h>"


def signs(name, text):
    text = text.replace(QUALIFIERS, "")
    found = [sign for sign, pattern in SIGNS.items() if re.search(pattern, text, re.MULTILINE)]
    for include in re.finditer(rf"#\s*include <{ROCMS}", text):
        defined = set(re.findall(r"#\s*define\s+(\w+)", text[: include.start()]))
        if defined & set(
            re.findall(r'#\s*(?:undef\s+|pragma pop_macro\(")(\w+)', text[include.end() :])
        ):
            found.append("reads a header under a macro")
    return found + ["shadows a private header"] * bool(re.match(PRIVATE, name))


def test_no_written_header_outside_the_folder_is_a_patch():
    outside = {name: path for name, path in headers.written().items() if FOLDER not in path.parents}
    found = {name: signs(name, path.read_text()) for name, path in outside.items()}
    assert {name: why for name, why in found.items() if why} == {}


def test_no_generated_header_is_a_patch(tmp_path):
    """One may put our headers in front of a public one of ROCm's, or give CUDA's path to any."""
    found = {
        name: signs(name, text.removesuffix(f"#include_next <{name}>\n"))
        for name, text in headers.generated(tmp_path).items()
        if text != f"#pragma once\n#include <{name.replace('/cuda/', '/hip/')}>\n"
    }
    assert {name: why for name, why in found.items() if why} == {}


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("__clang_hip_math.h", "continues ROCm's header"),
        ("thrust/system/hip/config.h", "continues ROCm's header"),
        ("hipbuild/cub/wave_wide.h", "reads a private header"),
        ("hipbuild/dialect/setup.h", "takes an include guard"),
        ("hipbuild/warp/setup.h", "reads a header under a macro"),
        ("hipbuild/api/hip_discardable.h", "reads a header under a macro"),
        ("hip/amd_detail/amd_hip_fp16.h", "shadows a private header"),
    ],
)
def test_each_kind_of_patch_is_noticed(name, sign):
    assert sign in signs(name, (FOLDER / "include" / name).read_text())


def test_no_header_hides_another_of_the_same_path(tmp_path):
    roots = {FOLDER, FOLDER.parent, *(one.folder for one in components.ALL)}
    folders = [root / "include" for root in roots]
    names = Counter(str(p.relative_to(f)) for f in folders for p in f.rglob("*") if p.is_file())
    names.update(headers.generated(tmp_path).keys())
    assert [name for name, count in names.items() if count > 1] == []
