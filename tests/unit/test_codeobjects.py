"""Reading offload bundles, whole and damaged."""

import struct
import zlib

import msgpack
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from hipbuild import HipBuildError, codeobjects
from hipbuild.codeobjects import Kernel


def code_object(name):
    kernel = {".name": name, ".wavefront_size": 64, ".vgpr_count": 7, ".vgpr_spill_count": 2}
    metadata = msgpack.packb({"amdhsa.kernels": [kernel]})
    note = struct.pack("<3I8s", 7, len(metadata), 32, b"AMDGPU") + metadata + bytes(3)
    header = struct.pack(
        "<16sHHI3QI6H", b"\x7fELF\2\1\1", 3, 224, 1, 0, 64, 0, 0, 64, 56, 1, 64, 0, 0
    )
    return header + struct.pack("<2I6Q", 4, 4, 120, 0, 0, len(note), len(note), 4) + note


def bundle(target, name):
    label, image = b"hipv4-amdgcn-amd-amdhsa--" + target, code_object(name)
    table = struct.pack("<4Q", 1, 56 + len(label), len(image), len(label))
    return b"__CLANG_OFFLOAD_BUNDLE__" + table + label + image


PLAIN = bundle(b"gfx942", "k")
FORMS = [
    PLAIN,
    struct.pack("<4sHHI8x", b"CCOB", 1, 0, len(PLAIN)) + zlib.compress(PLAIN),
    struct.pack("<4sHH4xI8x", b"CCOB", 2, 1, len(PLAIN)) + zstandard.compress(PLAIN),
    struct.pack("<4sHH8xQ8x", b"CCOB", 3, 1, len(PLAIN)) + zstandard.compress(PLAIN),
]


@pytest.mark.parametrize("form", FORMS, ids=["plain", "v1", "v2", "v3"])
def test_every_bundle_in_a_file_is_read(form):
    assert codeobjects.read(b"host" + form + bytes(9) + bundle(b"gfx90a:xnack-", "j")) == {
        "gfx90a:xnack-": [Kernel("j", 64, 7, 0, 0, 0, 2, 0)],
        "gfx942": [Kernel("k", 64, 7, 0, 0, 0, 2, 0)],
    }


def test_the_magic_word_alone_is_not_code():
    assert codeobjects.read(b"__CLANG_OFFLOAD_BUNDLE__\0amdgcn-amd-amdhsa--gfx942") == {}


@pytest.mark.parametrize(
    "data",
    [PLAIN[:-20], PLAIN.replace(b"AMDGPU\0\0", b"AMDGPU!!")],
    ids=["truncated", "unterminated name of a note"],
)
def test_a_damaged_file_is_named(data):
    with pytest.raises(HipBuildError, match=r"a\.so: error: .* damaged"):
        codeobjects.read(data, "a.so")


@given(
    st.sampled_from(FORMS), st.dictionaries(st.integers(0, 300), st.integers(0, 255), max_size=6)
)
def test_damage_gives_a_result_or_a_message(form, changes):
    data = bytearray(form)
    for offset, value in changes.items():
        data[offset % len(data)] = value
    try:
        assert all(target.startswith("gfx") for target in codeobjects.read(bytes(data)))
    except HipBuildError as error:
        assert "damaged" in error.cause
