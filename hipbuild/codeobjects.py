"""Reading the AMD GPU code inside libraries, programs, objects and wheels."""

from __future__ import annotations

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
import zstandard
from elftools.common.exceptions import ELFError
from elftools.construct import ConstructError
from elftools.elf.elffile import ELFFile

from hipbuild.errors import HipBuildError

MAX_UNPACKED_SIZE = 4 * 1024**3
ONLY_CALLS = "calls GPU libraries, has no kernels"

_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
# A plain bundle, whose count of entries is small; or a compressed one, with version and method.
_BUNDLE = re.compile(rb"%s[\x01-\xff]\0{7}|CCOB[\1-\3]\0[\0\1]\0" % _MAGIC)
# In an object for a later device link, each target's bitcode is a section with such a name.
_RELOCATABLE = re.compile(rb"%ship-amdgcn-amd-amdhsa-[a-z]{0,9}-?(gfx[\w:+-]{1,60})\0" % _MAGIC)
_COMPRESSED_HEADERS = {1: "<8x I 8x", 2: "<8x 4x I 8x", 3: "<8x 8x Q 8x"}
_BINARY = (b"\x7fELF", b"!<arch>\n", _MAGIC[:8], b"CCOB")
_METADATA_NOTE = 32
# What the compiler adds by itself, such as __hipRegisterFatBinary, starts with underscores.
_GPU_FUNCTION = re.compile(r"(?:hip|nccl)[A-Z]|(?:hip|roc)(?:blas|fft|rand|solver|sparse|rtc)")
_DAMAGE = (
    ELFError,
    ConstructError,
    zstandard.ZstdError,
    zlib.error,
    struct.error,
    msgpack.UnpackException,
    zipfile.BadZipFile,
    # What parsers raise on numbers and structures that make no sense.
    ArithmeticError,
    AssertionError,
    AttributeError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
)


class Kernel(NamedTuple):
    name: str
    wave_size: int
    vector_registers: int
    scalar_registers: int
    shared_bytes: int
    scratch_bytes: int
    vector_spills: int
    scalar_spills: int


_KERNEL_KEYS = (
    ".wavefront_size",
    ".vgpr_count",
    ".sgpr_count",
    ".group_segment_fixed_size",
    ".private_segment_fixed_size",
    ".vgpr_spill_count",
    ".sgpr_spill_count",
)

# The kernels of each target.
DeviceCode = dict[str, list[Kernel]]


class Survey(NamedTuple):
    #: The device code of each binary that has any.
    code: dict[str, DeviceCode]
    #: Those with a kernel, or with code whose kernels are known only after a device link.
    targets: list[str]
    #: Where there is no such target, the functions of GPU libraries that are called.
    calls: list[str]
    #: The shared libraries that are linked.
    needs: Sequence[str] = ()


def read_file(path: Path) -> dict[str, DeviceCode]:
    """Return the device code of a binary, or of each binary in a wheel that has any."""
    return survey(path).code


def survey(path: Path) -> Survey:
    found: dict[str, DeviceCode] = {}
    targets: set[str] = set()
    needs: set[str] = set()
    for name, data, place in _binaries_in(path):
        needs.update(_needs(data))
        if code := read(data, place):
            found[name] = code
            targets.update(target for target, kernels in code.items() if kernels)
            targets.update(target.decode() for target in _RELOCATABLE.findall(data))
    hosts = () if targets else _binaries_in(path)
    calls = {name for _, data, _ in hosts for name in _imports(data) if _GPU_FUNCTION.match(name)}
    return Survey(found, sorted(targets), sorted(calls), sorted(needs))


def _binaries_in(path: Path) -> Iterator[tuple[str, bytes, str]]:
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(_BINARY):
        yield path.name, path.read_bytes(), str(path)
        return
    if not start.startswith(b"PK"):
        raise HipBuildError(
            "this is not a library, a program, an object or a wheel", place=str(path)
        )
    try:
        with zipfile.ZipFile(path) as wheel:
            yield from ((name, data, f"{path}/{name}") for name, data in binaries(wheel))
    except _DAMAGE as error:
        raise HipBuildError(f"this wheel is damaged: {error}", place=str(path)) from None


def _imports(data: bytes) -> list[str]:
    try:
        elf = ELFFile(io.BytesIO(data))
        tables = elf.iter_sections("SHT_SYMTAB" if elf["e_type"] == "ET_REL" else "SHT_DYNSYM")
        symbols = (symbol for table in tables for symbol in table.iter_symbols())
        return [symbol.name for symbol in symbols if symbol["st_shndx"] == "SHN_UNDEF"]
    except _DAMAGE:
        return []


def _needs(data: bytes) -> list[str]:
    try:
        tables = ELFFile(io.BytesIO(data)).iter_sections("SHT_DYNAMIC")
        return [tag.needed for table in tables for tag in table.iter_tags("DT_NEEDED")]
    except _DAMAGE:
        return []


def binaries(wheel: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    for member in wheel.infolist():
        with wheel.open(member) as file:
            if file.peek(8).startswith(_BINARY):  # type: ignore[attr-defined]
                _check_size(member.file_size)
                yield member.filename, file.read()


def read(data: bytes, place: str = "") -> DeviceCode:
    code: DeviceCode = {target.decode(): [] for target in _RELOCATABLE.findall(data)}
    try:
        for target, image in images(data):
            code.setdefault(target, []).extend(_kernels(image))
    except _DAMAGE as error:
        cause = f"the GPU code in this file is damaged ({error or type(error).__name__})"
        raise HipBuildError(cause, "Build it again.", place=place) from None
    return {target: sorted(set(kernels)) for target, kernels in sorted(code.items())}


def images(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield each code object with its target. A linked file has a bundle for every source."""
    view, offset = memoryview(data), 0
    while match := _BUNDLE.search(data, offset):
        bundle = view[match.start() :]
        is_compressed = match[0].startswith(b"CCOB")
        if is_compressed:
            bundle = memoryview(_decompress(bundle))
        entries = list(_entries(bundle))
        for name, start, end in entries:
            if "amdgcn" in name:
                yield name[name.index("gfx") :], bytes(bundle[start:end])
        ends = [] if is_compressed else [match.start() + end for _, _, end in entries]
        offset = max([match.end(), *ends])


def _entries(bundle: memoryview) -> Iterator[tuple[str, int, int]]:
    (count,) = struct.unpack_from("<B", bundle, len(_MAGIC))
    offset = len(_MAGIC) + 8
    for _ in range(count):
        start, size, length = struct.unpack_from("<3Q", bundle, offset)
        offset += 24 + length
        if start + size > len(bundle) or length > 256:
            raise ValueError("it ends too early")
        yield str(bundle[offset - length : offset], "ascii"), start, start + size


def _decompress(bundle: memoryview) -> bytes:
    version, method = struct.unpack_from("<4x HH", bundle)
    layout = _COMPRESSED_HEADERS[version]
    (size,) = struct.unpack_from(layout, bundle)
    _check_size(size)
    body = bundle[struct.calcsize(layout) :]
    if method == 0:
        return zlib.decompressobj().decompress(body, size or 1)
    return bytes(zstandard.ZstdDecompressor().stream_reader(body).read(size))


def _check_size(size: int) -> None:
    if size > MAX_UNPACKED_SIZE:
        raise ValueError(f"a part unpacks to more than {MAX_UNPACKED_SIZE >> 30} GiB")


def _kernels(image: bytes) -> Iterator[Kernel]:
    if not image.startswith(b"\x7fELF"):
        return
    for segment in ELFFile(io.BytesIO(image)).iter_segments("PT_NOTE"):
        for note in segment.iter_notes():
            if note["n_name"] == "AMDGPU" and note["n_type"] == _METADATA_NOTE:
                metadata: dict[str, Any] = msgpack.unpackb(note["n_descdata"])
                for kernel in metadata.get("amdhsa.kernels", ()):
                    numbers = (int(kernel.get(key, 0)) for key in _KERNEL_KEYS)
                    yield Kernel(str(kernel[".name"]), *numbers)
