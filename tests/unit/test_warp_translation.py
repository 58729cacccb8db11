import pytest

from hipbuild.settings import Settings
from hipbuild.translate import warp_mode
from hipbuild.translate.engine import Translator

TRANSLATOR = Translator.for_build(Settings())
SHUFFLE_32 = "x = __shfl_down_sync(0xffffffff, x, 1);\n"


def translate(text):
    return TRANSLATOR.translate(text.encode()).text.decode()


def decide(*files, macros=()):
    findings = [
        (f"{number}.cu", finding)
        for number, text in enumerate(files, 1)
        for finding in TRANSLATOR.translate(text.encode()).findings
    ]
    return warp_mode.decide(findings, macros)


def port(condition, taken=64, otherwise=32):
    return f"{condition}\n#define WARP_SIZE {taken}\n#else\n#define WARP_SIZE {otherwise}\n#endif\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int warpSize = p.warpSize;", "int hipbuild_warpSize = p.hipbuild_warpSize;"),
        ("__shfl_up(v, __ballot(p))", "hipbuild_shfl_up(v, hipbuild_ballot(p))"),
        ("#if __AMDGCN_WAVEFRONT_SIZE == 64", "#if HIPBUILD_WARP_SIZE == 64"),
        ("#include <cub/cub.cuh>\nnamespace cub {", "#include <cub/cub.cuh>\nnamespace hipcub {"),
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
        '#include "../util_type.cuh"\nnamespace cub {',
    ],
)
def test_names_of_other_things_are_kept(text):
    assert translate(text) == text


def test_code_without_warps_needs_no_reason():
    assert decide("#ifdef USE_ROCM\nint n = 64;\n#endif\n") == ("cuda", "", None)


@pytest.mark.parametrize(
    "text",
    [
        SHUFFLE_32,
        "x = __shfl(x, warpSize - 1);",
        "#ifdef USE_ROCM\n#define SHFL(x) __shfl(x, 0)\n#endif\n",
        "// WARP_SIZE = 64, C10_WARP_SIZE\n" + SHUFFLE_32,
        port("#if 0"),
        port("#ifdef __HIP_PLATFORM_NVIDIA__"),
        port("#ifdef USE_HIP"),
        port("#ifndef __HIPCC__"),
    ],
)
def test_cuda_code_keeps_32_lanes(text):
    decision = decide(text, macros={"USE_ROCM"})
    assert (decision.mode, decision.mixture) == ("cuda", None)
    assert decision.reason.startswith("1.cu:")


@pytest.mark.parametrize(
    "text",
    [
        "int lane = threadIdx.x % C10_WARP_SIZE;",
        "constexpr int lanes = __AMDGCN_WAVEFRONT_SIZE;",
        "x = __shfl_sync(0xffffffffffffffffULL, x, 0);",
        "#if defined(__GFX9__)\n  return 64;\n#else\n  return 32;\n#endif\n",
        port("#ifdef USE_ROCM"),
        port("#ifdef USE_ROCM").replace("\n", "\r\n"),
        port("#ifndef USE_ROCM", 32, 64),
        port("#if defined(__HIPCC__) || defined(OTHER)"),
        port("#if defined(USE_ROCM) && defined(__GFX9__)"),
        port("#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIPCC__)", 32, 64),
        "#ifndef MY_HIP_H\n" + port("#ifdef __HIP__") + "#endif\n",
        "#ifdef __HIPCC__\n#define MY_HIP\n#endif\n" + port("#ifdef MY_HIP"),
        f"#ifdef USE_ROCM\nconstexpr int kWarpSize = 64;\n#else\n{SHUFFLE_32}#endif\n",
    ],
)
def test_a_port_to_64_lanes_gets_the_wave(text):
    decision = decide(text, macros={"USE_ROCM"})
    assert (decision.mode, decision.mixture) == ("native", None)


def test_a_port_that_is_switched_off_counts_for_nothing():
    assert decide(port("#ifdef USE_ROCM")) == ("cuda", "1.cu:4 has a warp size of 32", None)


@pytest.mark.parametrize(
    ("other", "mode"),
    [
        ("#define FULL_MASK 0xffffffffffffffffULL", "cuda"),
        (port("#ifdef OTHER_VENDOR"), "cuda"),
        (port("#ifdef __HIP_PLATFORM_AMD__"), "native"),
        ("int lanes = C10_WARP_SIZE;", "native"),
    ],
)
def test_a_mixture_names_both_places(other, mode):
    decision = decide("int lane = threadIdx.x & 31;\nx = __shfl(x, lane);", other)
    assert decision.mode == mode
    assert {sign.path for sign in decision.mixture} == {"1.cu", "2.cu"}
