"""Headers that give CUDA's names their meaning in files that are not translated."""

from hipbuild.translate.names import build_names


def alias_headers() -> dict[str, str]:
    lines = [f"#define {cuda.decode()} {hip.decode()}\n" for cuda, hip in build_names().items()]
    return {
        "hipbuild/aliases/runtime.h": "#pragma once\n" + "".join(lines),
        "hipbuild/aliases/tags.h": "".join(line for line in lines if "_st " in line),
    }
