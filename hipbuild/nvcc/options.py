"""Every option of nvcc: translated, dropped as meaningless for AMD GPUs, or refused by name."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Takes(Enum):
    NOTHING = "nothing"
    VALUE = "one value"
    LIST = "values separated by commas"
    WORDS = "another program's options, separated by commas or spaces"


class Option(NamedTuple):
    """One row. It is refused if it has a `refusal`, and dropped if it has no `field`.

    Otherwise it sets that field of the request, or extends it, with `result`. In those texts `{}`
    stands for the option's value, and a dictionary chooses among the values that are allowed.

    NVRTC takes some of the same options. `at_run_time` is then the one word that hipRTC gets, in
    the same notation, with the value last. It is empty to drop the option.
    """

    long: str
    short: str
    takes: Takes = Takes.NOTHING
    field: str = ""
    result: str | bool | dict[str, str | bool] = "{}"
    refusal: str = ""
    at_run_time: str | dict[str, str] | None = None


_, VALUE, LIST, WORDS = Takes

_CONTRACT = "-Xarch_device -ffp-contract="
_STANDARDS = ("c++03", "c++11", "c++14", "c++17", "c++20", "c++23")
_STREAMS: dict[str, str | bool] = {"legacy": False, "null": False, "per-thread": True}
_NO_PTX = "AMD GPUs cannot load it. Use -fatbin, whose output cuModuleLoad accepts here."


def _either(true: str | bool, false: str | bool) -> dict[str, str | bool]:
    return {"true": true, "false": false}


def _only(value: str, flag: str) -> dict[str, str]:
    """For a switch whose other value is hipRTC's default."""
    return {"true": "", "false": "", value: flag}


_TRANSLATED = [
    # Phases
    Option("compile", "c", _, "mode", "compile"),
    Option("device-c", "dc", _, "mode", "compile-relocatable"),
    Option("device-w", "dw", _, "mode", "compile"),
    Option("device-link", "dlink", _, "mode", "device-link"),
    Option("link", "link", _, "mode", "link"),
    Option("lib", "lib", _, "mode", "archive"),
    Option("run", "run", _, "mode", "run"),
    Option("cubin", "cubin", _, "mode", "device-code"),
    Option("fatbin", "fatbin", _, "mode", "device-code"),
    Option("preprocess", "E", _, "mode", "preprocess"),
    Option("generate-dependencies", "M", _, "mode", "dependencies"),
    Option("generate-nonsystem-dependencies", "MM", _, "mode", "own-dependencies"),
    Option("help", "h", _, "query", "help"),
    Option("version", "V", _, "query", "version"),
    Option("list-gpu-arch", "arch-ls", _, "query", "architectures"),
    Option("list-gpu-code", "code-ls", _, "query", "codes"),
    # Files
    Option("output-file", "o", VALUE, "output"),
    Option("output-directory", "odir", VALUE, "output_folder"),
    Option("x", "x", VALUE, "language", {name: name for name in ("c", "c++", "cu", "hip")}),
    Option("options-file", "optf", LIST, "options_file"),
    Option("generate-dependencies-with-compile", "MD", _, "dependencies", "all"),
    Option("generate-nonsystem-dependencies-with-compile", "MMD", _, "dependencies", "own"),
    Option("dependency-output", "MF", VALUE, "depfile"),
    Option("dependency-target-name", "MT", VALUE, "depfile_target"),
    Option("generate-dependency-targets", "MP", _, "phony_targets", True),
    # The preprocessor
    Option("define-macro", "D", LIST, "macros", "-D{}", at_run_time="-D{}"),
    Option("undefine-macro", "U", LIST, "macros", "-U{}", at_run_time="-U{}"),
    Option("include-path", "I", LIST, "include_dirs", at_run_time="-I{}"),
    Option("system-include", "isystem", LIST, "system_dirs"),
    Option("pre-include", "include", LIST, "pre_includes", at_run_time="-include{}"),
    # Host code
    Option("compiler-bindir", "ccbin", VALUE, "host_compiler"),
    Option("compiler-options", "Xcompiler", WORDS, "host_flags"),
    Option(
        "std", "std", VALUE, "standard", {name: name for name in _STANDARDS}, at_run_time="-std={}"
    ),
    Option("optimize", "O", VALUE, "host_flags", "-O{}"),
    Option("debug", "g", _, "host_flags", "-g"),
    Option("profile", "pg", _, "host_flags", "-pg"),
    Option("no-exceptions", "noeh", _, "host_flags", "-fno-exceptions"),
    Option("ftemplate-depth", "ftemplate-depth", VALUE, "host_flags", "-ftemplate-depth={}"),
    Option("disable-warnings", "w", _, "host_flags", "-w", at_run_time="-w"),
    Option("Wno-deprecated-declarations", "", _, "host_flags", "-Wno-deprecated-declarations"),
    Option("machine", "m", VALUE, "host_flags", {"64": "-m64"}),
    # Device code
    Option(
        "device-debug",
        "G",
        _,
        "device_flags",
        "-Xarch_device -g -DHIPBUILD_CUDACC_DEBUG",
        at_run_time="",
    ),
    Option(
        "generate-line-info",
        "lineinfo",
        _,
        "device_flags",
        "-Xarch_device -gline-tables-only",
        at_run_time="",
    ),
    Option("use_fast_math", "use_fast_math", _, "fast_math", True, at_run_time=""),
    Option(
        "ftz",
        "ftz",
        VALUE,
        "flush_denormals",
        _either(True, False),
        at_run_time=_only("true", "-fgpu-flush-denormals-to-zero"),
    ),
    Option("prec-div", "prec-div", VALUE, "precise_division", _either(True, False), at_run_time=""),
    Option("prec-sqrt", "prec-sqrt", VALUE, "precise_root", _either(True, False), at_run_time=""),
    Option(
        "fmad",
        "fmad",
        VALUE,
        "device_flags",
        _either(f"{_CONTRACT}fast-honor-pragmas", f"{_CONTRACT}off"),
        at_run_time=_only("false", "-ffp-contract=off"),
    ),
    Option(
        "resource-usage", "res-usage", _, "device_flags", "-Rpass-analysis=kernel-resource-usage"
    ),
    Option("ptxas-options", "Xptxas", WORDS, "assembler_flags", at_run_time=""),
    Option(
        "maxrregcount", "maxrregcount", VALUE, "assembler_flags", "-maxrregcount={}", at_run_time=""
    ),
    # hipRTC compiles for the current device.
    Option("gpu-architecture", "arch", VALUE, "architectures", "arch={}", at_run_time=""),
    Option("gpu-code", "code", VALUE, "architectures", "code={}"),
    Option("generate-code", "gencode", VALUE, "generated_code"),
    Option(
        "relocatable-device-code",
        "rdc",
        VALUE,
        "relocatable",
        _either(True, False),
        at_run_time=_only("true", "-fgpu-rdc"),
    ),
    Option("default-stream", "default-stream", VALUE, "per_thread_stream", _STREAMS),
    # Linking
    Option("library", "l", LIST, "link_items", "-l{}"),
    Option("library-path", "L", LIST, "library_dirs"),
    Option("linker-options", "Xlinker", WORDS, "linker_flags"),
    Option("shared", "shared", _, "link_kind", "-shared"),
    Option("relocatable-link", "r", _, "link_kind", "-r"),
    Option("host-relocatable-link", "", _, "link_kind", "-r"),
    Option("no-device-link", "nodlink", _, "no_device_link", True),
    Option("archiver-binary", "arbin", VALUE, "archiver"),
    Option("run-args", "run-args", WORDS, "run_arguments"),
    # The driver
    Option("verbose", "v", _, "verbose", True),
    Option("dryrun", "dryrun", _, "dry_run", True),
    Option(
        "forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", _, "forward", True
    ),
    Option("forward-unknown-to-host-linker", "forward-unknown-to-host-linker", _, "forward", True),
    Option("forward-unknown-opts", "forward-unknown-opts", _, "forward", True),
    # hipcc's own, which a project's ROCm branch passes in nvcc's place
    Option("", "fgpu-rdc", _, "relocatable", True),
    Option("", "fno-gpu-rdc", _, "relocatable", False),
    Option("", "mllvm", VALUE, "device_flags", "-mllvm {}"),
    Option("", "Xclang", VALUE, "device_flags", "-Xclang {}"),
    Option("", "Xarch_host", VALUE, "device_flags", "-Xarch_host {}"),
    Option("", "Xarch_device", VALUE, "device_flags", "-Xarch_device {}"),
    Option("offload-compress", "", _, "device_flags", "--offload-compress"),
    Option(
        "gpu-max-threads-per-block", "", VALUE, "device_flags", "--gpu-max-threads-per-block={}"
    ),
    # What hipbuild's front ends know about a whole extension
    Option("hipbuild-route", "", VALUE, "route", {name: name for name in ("cuda", "port", "back")}),
    Option("hipbuild-warp", "", VALUE, "warp", {"cuda": "cuda", "native": "native"}),
    Option("hipbuild-record", "", VALUE, "record"),
    Option("hipbuild-only", "", VALUE, "only"),
    Option("hipbuild-macro", "", VALUE, "macros"),
    Option("hipbuild-include", "", VALUE, "include_dirs"),
    Option("hipbuild-no-toolkit", "", _, "no_toolkit", True),
    Option("hipbuild-any-host-compiler", "", _, "any_host_compiler", True),
]

# Written `long/short`, or as one word if the two are the same. A star marks NVRTC's too.
_DROPPED = {
    Takes.NOTHING: """
        allow-unsupported-compiler use-local-env force-cl-env-setup objdir-as-tempdir/objtemp
        dlink-time-opt/dlto lto gen-opt-lto no-host-device-initializer-list/nohdinitlist
        no-host-device-move-forward/nohdmoveforward expt-relaxed-constexpr extended-lambda
        expt-extended-lambda m64 dont-use-profile/noprof keep save-temps no-align-double
        *extra-device-vectorization keep-device-functions source-in-ptx/src-in-ptx *restrict
        Wreorder Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this
        Wno-deprecated-gpu-targets extensible-whole-program/ewp no-compress
        display-error-number/err-no no-display-error-number/no-err-no relocatable-ptx/reloc-ptx
        augment-host-linker-script/aug-hls jobserver fdevice-syntax-only hip-link/
        """,
    Takes.VALUE: """
        offload-arch/ amdgpu-target/
        cudart cudadevrt libdevice-directory/ldir target-directory/target-dir
        optimization-info/opt-info Ofast-compile/Ofc *dopt ftemplate-backtrace-limit
        archive-options/Xarchive nvlink-options/Xnvlink
        fatbin-options/Xfatbin cudafe-options/Xcudafe cicc-options/Xcicc
        static-global-template-stub device-entity-has-hidden-visibility split-compile
        split-compile-extended fdevice-time-trace keep-dir time input-drive-prefix/idp
        dependency-drive-prefix/ddp drive-prefix/dp entries/e Werror *diag-error
        *diag-suppress *diag-warn host-linker-script/hls brief-diagnostics/brief-diag
        jump-table-density/jtd device-stack-protector compress-mode frandom-seed threads/t
        """,
}

_REFUSED = [
    Option("ptx", "ptx", refusal=f"It writes PTX, and {_NO_PTX}"),
    Option("ltoir", "ltoir", refusal=f"It writes NVIDIA's IR, and {_NO_PTX}"),
    Option("optix-ir", "optix-ir", refusal="OptiX runs only on NVIDIA GPUs."),
    Option("cuda", "cuda", refusal="hipcc makes no host-only C++ file. Compile with -c."),
    Option("clean-targets", "clean", refusal="Delete the output files yourself."),
    Option("qpp-config", "qpp-config", VALUE, refusal="ROCm does not run on QNX."),
    Option("compile-as-tools-patch", "astoolspatch", refusal="It is for NVIDIA's own tools."),
    Option("sanitize", "sanitize", VALUE, refusal="It is for NVIDIA's Compute Sanitizer."),
]

# NVRTC has these and nvcc does not.
ONLY_AT_RUN_TIME = [
    Option("device-as-default-execution-space", "default-device", at_run_time=""),
    Option("device-int128", "device-int128", at_run_time=""),
]


def _dropped(word: str, takes: Takes) -> Option:
    names = word.lstrip("*").split("/")
    return Option(names[0], names[-1], takes, at_run_time="" if word[0] == "*" else None)


OPTIONS = [
    *_TRANSLATED,
    *(_dropped(word, takes) for takes, words in _DROPPED.items() for word in words.split()),
    *_REFUSED,
]
BY_SPELLING = {
    dashes + name: option
    for option in OPTIONS
    for dashes, name in (("--", option.long), ("-", option.short))
    if name
}
