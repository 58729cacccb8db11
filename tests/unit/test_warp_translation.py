import pytest

from hipbuild import translators
from hipbuild.analysis import widths
from hipbuild.analysis.widths import Says
from hipbuild.settings import Settings
from hipbuild.translate import vendor
from hipbuild.translate.lexer import Source

TRANSLATOR = translators.for_build(Settings())


def translate(text):
    return TRANSLATOR.translate(text.encode()).text.decode()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int warpSize = p.warpSize;", "int hipbuild_warpSize = p.hipbuild_warpSize;"),
        ("__shfl_up(v, __ballot(p))", "hipbuild_shfl_up(v, hipbuild_ballot(p))"),
        ("#if __AMDGCN_WAVEFRONT_SIZE == 64", "#if HIPBUILD_WARP_SIZE == 64"),
        (
            "#include <cub/cub.cuh>\nnamespace cub {",
            "#include <cub/cub.cuh>\nnamespace HIPBUILD_CUB {",
        ),
    ],
)
def test_names_that_follow_the_wave_are_replaced(text, expected):
    assert translate(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "info.warpSize()",
        "&hipDeviceProp_t::warpSize",
        "#define SHFL(kind) __shfl ## kind",
        "#include <cub/cub.cuh>\nnamespace mine { namespace cub {} }",
    ],
)
def test_names_of_other_things_are_kept(text):
    assert translate(text) == text


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("#define WARP_SIZE 32", {Says.NARROW}),
        ("constexpr int threads_per_warp{32};", {Says.NARROW}),
        ("int lane = rank & (32 - 1);", {Says.NARROW}),
        ("for (int o = 16; o; o /= 2) x += __shfl_xor(x, o);", {Says.NARROW, Says.USES_WARPS}),
        ("constexpr int kWarpSize = 64;", {Says.PERHAPS_WIDE, Says.USES_WARPS}),
        ("int get_warp_size() { return 64; }", {Says.PERHAPS_WIDE}),
        ("x = __shfl_xor(x, step, 64);", {Says.PERHAPS_WIDE, Says.USES_WARPS}),
        ("#define FULL_MASK 0xffffffffffffffffULL", {Says.ADAPTS}),
        ("int block = 64, warps = WARP_SIZE * 64;", set()),
    ],
)
def test_signs_of_a_width(text, says):
    assert {sign.says for _, sign in widths.find(Source(text.encode()))} == says


@pytest.mark.parametrize(
    "test",
    [
        "#ifdef __HIP_PLATFORM_AMD__",
        "#if defined __HIPCC__ || \\\r\n  HIP_VERSION > 5",
        "#define ON_CDNA (__gfx90a__ + __GFX9__)",
        "#if __has_include(<hip/hip_runtime.h>)",
        "#if __has_builtin(__builtin_amdgcn_readlane)",
        "#ifndef HIPBUILD_WARP_SIZE",
    ],
)
def test_what_would_show_amd_is_hidden(test):
    hidden = vendor.hide(test.encode())
    assert hidden != test.encode()
    assert hidden.replace(b"HIPBUILD_HIDDEN_", b"") == test.encode()
    assert not vendor.is_mentioned(hidden)


def test_only_directives_are_changed_and_a_switch_only_on_request():
    text = b'#include <hip/hip_runtime.h> // __HIP__\nputs("__HIP__");\n#if USE_ROCM\n'
    assert vendor.hide(text) == text
    assert vendor.hide(text, ["USE_ROCM"]) == text.replace(b"USE_", b"HIPBUILD_HIDDEN_USE_")


def test_a_projects_switches():
    names = "USE_ROCM GGML_USE_HIP HAVE_HIP ROCM_ENABLED NO_HIP DISABLE_ROCM USE_AMD SHIP USE_CHIP"
    assert list(filter(vendor.is_switch, names.split())) == names.split()[:4]
