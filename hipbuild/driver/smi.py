"""nvidia-smi, as far as builds use it: to ask which compute capability to compile for."""

from __future__ import annotations

from collections.abc import Sequence

from hipbuild.errors import HipBuildError
from hipbuild.toolkit.standin import Toolkit


def main(toolkit: Toolkit, arguments: Sequence[str]) -> int:
    settings = toolkit.settings
    name = f"AMD {settings.arch[0]} (hipbuild stand-in)"
    known = {"compute_cap": str(settings.capability), "name": name, "gpu_name": name}
    known |= {"index": "0", "count": "1"}
    words = " ".join(arguments).replace("=", " ").split()
    options = dict(zip(words, [*words[1:], ""], strict=False))
    if "--query-gpu" not in options:
        print(f"GPU 0: {name}")
        if not {"-L", "--list-gpus"} & options.keys():
            print(f"CUDA Version: {settings.cuda_version}")
        return 0
    fields = options["--query-gpu"].split(",")
    if unknown := [field for field in fields if field not in known]:
        raise HipBuildError(
            f"the stand-in for nvidia-smi cannot report {unknown[0]}",
            f"It knows {', '.join(known)}. For the state of an AMD GPU, use amd-smi.",
        )
    if "noheader" not in options.get("--format", ""):
        print(", ".join(fields))
    print(", ".join(known[field] for field in fields))
    return 0
