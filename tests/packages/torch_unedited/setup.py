"""Written for torch's own builder and an NVIDIA GPU, with the probes that real packages use."""

import os
import subprocess

import static_helper  # noqa: F401
import torch
from setuptools import setup
from torch.utils.cpp_extension import CUDA_HOME, BuildExtension, CUDAExtension

assert torch.cuda.is_available()
assert os.environ["FORCE_CUDA"] == "1"
release = subprocess.check_output([f"{CUDA_HOME}/bin/nvcc", "-V"], text=True).split("release ")[1]
assert release.startswith(torch.version.cuda)
major, minor = torch.cuda.get_device_capability()


class Build(BuildExtension.with_options(use_ninja=False, no_python_abi_suffix=True)):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)

    def build_extensions(self):
        import dynamic_helper  # noqa: F401

        self.extensions[0].define_macros.append(("CAPABILITY", f"{major}{minor}"))
        super().build_extensions()


nvcc = ["-std=c++14", f"-gencode=arch=compute_{major}{minor},code=sm_{major}{minor}"]
setup(
    name="unedited",
    version="1.0",
    setup_requires=["dynamic-helper"],
    ext_modules=[
        CUDAExtension(
            "unedited",
            ["module.cpp", "kernel.cu"],
            extra_compile_args={"cxx": ["-std=c++14"], "nvcc": nvcc},
        )
    ],
    cmdclass={"build_ext": Build},
)
